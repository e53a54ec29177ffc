import { resolve } from "node:path";
import { Backlog } from "../../backlog/backlog.js";
import type { Edit } from "../../backlog/decide-edit.js";
import { InputError } from "../../errors.js";
import { matchId } from "../../log/ids.js";
import type { ExportFormat } from "../../plan/export/names.js";
import type { Leniency } from "../../plan/formats/assemble.js";
import { quote } from "../../plan/loose.js";
import { readinessOf } from "../../plan/readiness.js";
import { withPreviews } from "../../report/preview.js";
import { Run } from "../../run/run.js";
import { surveyRuns } from "../../run/survey.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { readText } from "../../text/file.js";
import { sayIn } from "../../text/locale.js";
import { listSome } from "../../text/strings.js";
import type { Decided } from "../plan-table.js";

export function open(invocation: Invocation) {
  const project = openProject(invocation);
  return { ...project, backlog: Backlog.of(project), say: sayIn(project.settings.locale) };
}

export function show(invocation: Invocation) {
  const { plan } = open(invocation).backlog;
  return { ...plan, ...readinessOf(plan) };
}

export async function importFile(invocation: Invocation, { file, lenient }: { file: string; lenient?: boolean }) {
  const { root, work, backlog, warn, say } = open(invocation);
  const { parsePlan } = await import("../../plan/import.js");
  const skipped = { link: new Map<string, string>(), status: new Map<string, string>() };
  const leniency: Leniency = {
    known: new Set(backlog.plan.nodes.map((node) => node.id)),
    skip: (what, place, name) => skipped[what].set(name, skipped[what].get(name) ?? `${quote(name)} (${place})`),
  };
  const given = parsePlan(readText(resolve(root, file), file), file, lenient ? leniency : undefined);
  const counts = await backlog.importPlan(given);
  work.prepare();
  const [links, statuses] = [skipped.link, skipped.status].map((names) =>
    listSome([...names.values()], 5, (n) => say(` and ${n} more`, ` ほか ${n} 件`)),
  );
  const warnings = [
    links &&
      say(`Left out the links to unknown nodes: ${links}.`, `存在しないノードへのリンクを省きました: ${links}。`),
    statuses &&
      say(
        `Read unknown statuses as CAPTURED: ${statuses}.`,
        `不明なステータスを CAPTURED として読みました: ${statuses}。`,
      ),
  ].flatMap((warning) => warning || []);
  for (const warning of warnings) warn(warning);
  return { ...counts, ...backlog.plan, warnings };
}

export async function exportText(invocation: Invocation, { format }: { format: ExportFormat }) {
  const { backlog, say } = open(invocation);
  const { exportPlan } = await import("../../plan/export/index.js");
  const { plan } = backlog;
  return { ...plan, format, text: exportPlan(plan, format, say) };
}

export async function add(invocation: Invocation, fields: Edit & { id?: string }) {
  const { work, backlog } = open(invocation);
  const added = await backlog.add(fields);
  work.prepare();
  return added;
}

export function set(invocation: Invocation, { id, ...edit }: Edit & { id: string }) {
  const { backlog, say } = open(invocation);
  if (Object.values(edit).some((value) => value !== undefined)) return backlog.set(id, edit);
  throw new InputError(
    "usage",
    say(
      "Give a status, as in `animaworks plan set ID done`, or an option. `animaworks plan set --help` lists them.",
      "`animaworks plan set ID done` のようにステータスか、オプションを指定してください。一覧は `animaworks plan set --help` にあります。",
    ),
  );
}

export async function undo(invocation: Invocation, { ids, comment }: { ids: string[]; comment?: string }) {
  const { backlog, warn, say } = open(invocation);
  if (ids.length === 0) {
    throw new InputError(
      "usage",
      say(
        "Name the diff to undo. `animaworks diffs --all` lists them.",
        "取り消す Diff を指定してください。一覧は `animaworks diffs --all` で確認できます。",
      ),
    );
  }
  const outcome = await backlog.undo(ids, { comment });
  for (const warning of outcome.warnings) warn(warning);
  return outcome;
}

export function diffs(invocation: Invocation, { all }: { all?: boolean }) {
  const { backlog, say } = open(invocation);
  const listed = backlog.diffs().filter((diff) => all || diff.status === "pending");
  return { diffs: withPreviews(listed, backlog.plan, say) };
}

interface Decision {
  readonly ids: readonly string[];
  readonly all?: boolean;
  readonly option?: string;
  readonly comment?: string;
}

export const approve = (invocation: Invocation, decision: Decision) => decide(invocation, decision, true);
export const reject = (invocation: Invocation, decision: Decision) => decide(invocation, decision, false);

/** An id names a diff of the plan or a run's approval request. `all` means diffs: a question needs its own answer. */
async function decide(
  invocation: Invocation,
  { ids, all, option, comment }: Decision,
  approved: boolean,
): Promise<Decided> {
  if (Boolean(all) === ids.length > 0) {
    throw new InputError(
      "usage",
      "Name the ids to decide, or give --all, but not both. `animaworks diffs` lists them.",
    );
  }
  const { work, backlog, warn } = open(invocation);
  const asked = surveyRuns(work, () => {}).flatMap(({ id: run, state }) =>
    [...state.approvals.values()].map((request) => ({ run, ...request })),
  );
  const runOf = new Map(asked.map(({ id, run }) => [id, run]));
  for (const { id, description } of all ? asked.filter(({ state }) => state === "pending") : []) {
    warn(`--all decides only diffs. Name ${id} to answer: ${description}`);
  }
  const known = [...runOf.keys(), ...backlog.diffs().map((diff) => diff.diff_id)];
  const named = ids.map((prefix) => matchId(prefix, known, "diff or approval request") ?? prefix);
  const diffIds = named.filter((id) => !runOf.has(id));
  const { diffs, warnings } =
    all || diffIds.length > 0
      ? await backlog[approved ? "approve" : "reject"](all ? "all" : diffIds, { comment })
      : { diffs: [], warnings: [] };
  for (const warning of warnings) warn(warning);

  const requests: Decided["requests"] = [];
  for (const id of new Set(named)) {
    const run_id = runOf.get(id);
    if (run_id === undefined) continue;
    const state = approved ? "approved" : "rejected";
    // The same bare decision again changes nothing, as with a diff. Any other would contradict the log.
    if (option === undefined && comment === undefined && asked.some((it) => it.id === id && it.state === state)) {
      warn(`${id} is ${state} already.`);
      continue;
    }
    await new Run(work, run_id, warn).send({
      type: "resolve_approval",
      request_id: id,
      approved,
      option,
      comment,
      actor: "user",
    });
    requests.push({ id, run_id, state });
  }
  return { diffs, requests, warnings };
}
