import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFault } from "../errors.js";
import { writeWhole } from "../log/atomic.js";
import { aspectOfAgent, type SwarmKind } from "../reduce/envelope.js";
import type { Source } from "../reduce/shapes.js";
import type { ReportContext } from "../report/context.js";
import { diffsReport } from "../report/diffs.js";
import { animaPage } from "../report/page.js";
import { taskReport } from "../report/task.js";
import { contextReport } from "../report/unified-context.js";
import { reviewReport } from "../report/unified-review.js";
import { totalOf } from "../run/ledger.js";
import { groupBy } from "../text/collections.js";
import { maskSecrets } from "../text/secrets.js";
import { sha256 } from "../text/strings.js";
import { keepEdits } from "./author/edits.js";
import type { Handoff } from "./handoff.js";
import type { Outcome } from "./jobs.js";
import type { Job } from "./scene.js";

export interface Published {
  /** As users see it. */
  readonly path: string;
  readonly type: string;
  readonly event: string;
}

const PAGE_FOLDERS = { explorer: "01_explorer", reviewer: "06_reviewer" };

/** Of one role. Beyond that, a file holds as many. */
const MAX_PAGES = 100;

/** Windows keeps these names for devices, whatever ending follows. */
const DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])$/;

const SCOPE = { name: "00_scope_manifest.json", type: "scope_manifest" };
const CONTEXT = { name: "02_context_unified.md", type: "unified_context" };

export function hasMapReport({ work, run }: Job): boolean {
  return [SCOPE, CONTEXT].every(({ name }) => existsSync(work.path("runs", run.id, name)));
}

interface Report {
  readonly name: string;
  readonly text: string;
  readonly parents: readonly string[];
  /** Absent for an anima's own page, which is no artifact of the run. */
  readonly type?: string;
}

/** Writes each report twice: in the run's own folder, where it stays, and at the top, where the latest is. */
export async function publish(job: Job, outcome: Outcome, gate: string | undefined): Promise<Published[]> {
  const { run, work } = job;
  run.signal.throwIfAborted();
  const reports = reportsOf(job, outcome, gate);
  const names = new Set(reports.map((report) => report.name));
  for (const { name, type } of outcome.authored?.reports ?? []) if (type !== "change") keepEdits(job, name);
  // The run's own copies come first, so that a disk too full for them leaves the top as it was.
  for (const folder of [work.path("runs", run.id), work.folder]) {
    for (const { name, text, type } of reports) writeWhole(join(folder, name), text, { durable: type !== undefined });
    if (outcome.explored) removePagesBut(folder, PAGE_FOLDERS.explorer, names);
    if (outcome.reviewed) removePagesBut(folder, PAGE_FOLDERS.reviewer, names);
  }
  const log = async ({ name, text, parents, type }: Report) => {
    const payload = { name, sha256: sha256(text) };
    const event = await run.note(`report/${name}`, "report.written", payload, { actor: "system", parents });
    return type === undefined ? [] : [{ path: work.shown(name), type, event }];
  };
  return (await Promise.all(reports.map(log))).flat();
}

function reportsOf(
  job: Job,
  { explored, mapped, reviewed, organized, asked, authored }: Outcome,
  gate: string | undefined,
): Report[] {
  const { run } = job;
  const reports: Report[] = [];
  const report = (name: string, type: string, text: string, parents: readonly string[]) =>
    reports.push({ name, type, text, parents });
  const base = { say: job.say, runId: run.id, date: run.state.started?.timestamp.slice(0, 10) ?? "" };

  const keyOf = ({ agent_id, anima, original_id }: Source) => JSON.stringify([agent_id, anima, original_id]);
  const findingOf = new Map(reviewed?.result.findings.flatMap((it) => it.sources.map((source) => [keyOf(source), it])));

  const swarm = (kind: SwarmKind, handoffs: readonly Handoff[]): ReportContext => {
    const pages = pageNames(PAGE_FOLDERS[kind], handoffs);
    const pageOf = (handoff: Handoff) => {
      const { agent_id, anima } = handoff.envelope;
      return animaPage(handoff, base, (original_id) => findingOf.get(keyOf({ agent_id, anima, original_id })));
    };
    for (const [name, own] of groupBy(handoffs, (handoff) => pages.get(handoff) ?? "")) {
      reports.push({ name, text: own.map(pageOf).join("\n"), parents: own.flatMap(({ events }) => events) });
    }
    const worked = new Set(handoffs.map(({ envelope }) => envelope.agent_id));
    const absent =
      handoffs.length > 0 ? job.team.roles.filter((role) => role.kind === kind && !worked.has(role.name)) : [];
    const notRun = absent.map((role) => ({ role: role.name, hasAnima: !job.team.unplayed.includes(role) }));
    return { ...base, pages, notRun };
  };

  if (explored) {
    const { result, scope, handoffs, event } = explored;
    const manifest = `${maskSecrets(JSON.stringify({ version: 1, ...scope }, null, 2))}\n`;
    if (scope) report(SCOPE.name, SCOPE.type, manifest, []);
    report(CONTEXT.name, CONTEXT.type, contextReport(result, scope, swarm("explorer", handoffs)), [event]);
  }
  if (mapped) {
    for (const { name, type } of [SCOPE, CONTEXT])
      report(name, type, readFileSync(job.work.path("runs", run.id, name), "utf8"), [mapped.event]);
  }
  for (const { name, type, text } of authored?.reports ?? []) report(name, type, text, authored?.events ?? []);
  if (reviewed) {
    const { result, scope, handoffs } = reviewed;
    report(
      "07_review_unified.md",
      "unified_review",
      reviewReport(result, scope, swarm("reviewer", handoffs)),
      gate ? [gate] : [],
    );
  }
  if (organized) {
    const { backlog, events, gaps } = organized;
    report("08_diffs.md", "diffs", diffsReport(backlog.diffs(), backlog.plan, gaps, base), events);
  }
  if (asked?.title !== undefined) {
    const usage = totalOf(run.state.ledger.rows.values());
    report(`tasks/${run.id}.md`, "task_report", taskReport(asked.title, asked.works, usage, base), asked.events);
  }
  return reports;
}

/**
 * `quality.md`; or `quality.carol.md` where animas share the role; or `quality.1-100.md` where they are so many that
 * nobody would open a file for each. Names from a config never make a path.
 */
function pageNames(folder: string, handoffs: readonly Handoff[]): Map<Handoff, string> {
  const safe = (name: string) => {
    const plain = name.replace(/[^\p{L}\p{N}_-]/gu, "_").slice(0, 30);
    return plain === name.toLowerCase() && !DEVICE.test(plain) ? plain : `${plain}-${sha256(name).slice(0, 6)}`;
  };
  const names = new Map<Handoff, string>();
  for (const [aspect, sharing] of groupBy(handoffs, ({ envelope }) => aspectOfAgent(envelope.agent_id))) {
    const ownPart = ({ envelope }: Handoff, i: number) => {
      if (sharing.length <= MAX_PAGES) return sharing.length > 1 ? `.${safe(envelope.anima ?? "")}` : "";
      const first = i - (i % MAX_PAGES);
      return `.${first + 1}-${Math.min(first + MAX_PAGES, sharing.length)}`;
    };
    const stem = `${folder}/${safe(aspect)}`;
    for (const [i, handoff] of sharing.entries()) {
      names.set(handoff, `${stem}${ownPart(handoff, i)}.md`);
    }
  }
  return names;
}

/** A page from an earlier chart would pass for a current one. */
function removePagesBut(top: string, folder: string, current: ReadonlySet<string>): void {
  const path = join(top, folder);
  try {
    for (const name of existsSync(path) ? readdirSync(path) : []) {
      if (name.endsWith(".md") && !current.has(`${folder}/${name}`)) rmSync(join(path, name), { force: true });
    }
  } catch (error) {
    throw writeFault(path, error);
  }
}
