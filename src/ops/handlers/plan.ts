import { resolve } from "node:path";
import { Backlog } from "../../backlog/backlog.js";
import type { Edit } from "../../backlog/decide-edit.js";
import { InputError } from "../../errors.js";
import type { ExportFormat } from "../../plan/export/names.js";
import type { Leniency } from "../../plan/formats/assemble.js";
import { quote } from "../../plan/loose.js";
import { readinessOf } from "../../plan/readiness.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { readText } from "../../text/file.js";
import { andMore } from "../../text/locale.js";
import { listSome } from "../../text/strings.js";

export function openBacklog(invocation: Invocation) {
  const project = openProject(invocation);
  return { ...project, backlog: Backlog.of(project) };
}

export function show(invocation: Invocation) {
  const { plan } = openBacklog(invocation).backlog;
  return { ...plan, ...readinessOf(plan) };
}

export async function importFile(invocation: Invocation, { file, lenient }: { file: string; lenient?: boolean }) {
  const { root, work, backlog, warn, say } = openBacklog(invocation);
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
    listSome([...names.values()], 5, andMore(say)),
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
  const { backlog, say } = openBacklog(invocation);
  const { exportPlan } = await import("../../plan/export/index.js");
  const { plan } = backlog;
  return { ...plan, format, text: exportPlan(plan, format, say) };
}

export async function add(invocation: Invocation, fields: Edit & { id?: string }) {
  const { work, backlog } = openBacklog(invocation);
  const added = await backlog.add(fields);
  work.prepare();
  return added;
}

export function set(invocation: Invocation, { id, ...edit }: Edit & { id: string }) {
  const { backlog, say } = openBacklog(invocation);
  if (Object.values(edit).some((value) => value !== undefined)) return backlog.set(id, edit);
  throw new InputError(
    "usage",
    say(
      "Give a status, as in `animaworks plan set ID done`, or an option. `animaworks plan set --help` lists them.",
      "`animaworks plan set ID done` のようにステータスか、オプションを指定してください。一覧は `animaworks plan set --help` にあります。",
    ),
  );
}
