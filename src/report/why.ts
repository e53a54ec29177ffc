import * as z from "zod";
import type { LogEvent } from "../log/event.js";
import { Diff } from "../plan/shapes.js";
import { Finding } from "../reduce/shapes.js";
import type { Causes } from "../run/causes.js";
import { groupBy } from "../text/collections.js";
import { count } from "../text/locale.js";
import { clip, listSome } from "../text/strings.js";
import { summaryOf } from "./events.js";
import { flowchart } from "./mermaid.js";
import { drawTree } from "./terminal/tree.js";

/** An event in the story of a `why`. */
export const StoryNode = z.object({
  id: z.string(),
  type: z.string(),
  label: z.string(),
  details: z.array(z.string()),
  parents: z.array(z.string()),
});
export type StoryNode = z.infer<typeof StoryNode>;

const WORDS = new Map([
  ["run.started", "goal"],
  ["task.created", "task"],
  ["task.completed", "done"],
  ["step.completed", ""],
  ["llm.response", "model call"],
  ["reduce.merged", "merge"],
  ["reduce.settled", "final merge"],
  ["decision.recorded", "ruling"],
  ["finding.recorded", "finding"],
  ["gate.decided", "gate"],
  ["report.written", "report"],
  ["draft.begun", "start"],
  ["interview.held", "interview"],
  ["requirement.created", "question"],
  ["requirement.approved", "answer"],
  ["requirement.rejected", "declined"],
  ["map.planned", "story map"],
  ["draft.written", "written"],
  ["story.written", "story"],
  ["draft.sent_back", "sent back"],
  ["draft.promoted", "promoted"],
  ["diffs.transformed", "transform"],
  ["diff.proposed", "diff"],
  ["diff.applied", "diff approved"],
  ["diff.rejected", "diff rejected"],
  ["diff.undone", "diff undone"],
  ["result.recorded", "result"],
]);

const MAX_EVIDENCE = 5;
const Cited = Finding.pick({ evidence: true });

/** Tells the causes in the order in which they worked: goal, task, rule or model call, evidence, merge, ruling, gate. */
export function storyOf({ lineage: { event_id: targetId }, events, cited }: Causes): StoryNode[] {
  const byId = new Map(events.map((event) => [event.id, event]));
  // A request says nothing that its response does not.
  const isHidden = (id: string) => byId.get(id)?.type === "llm.request" && id !== targetId;
  const story = new Map<string, StoryNode>();
  let lastMerge: string[] = [];
  for (const event of events.filter(({ id }) => !isHidden(id))) {
    const { id, type } = event;
    const parents = event.parents
      .flatMap((parent) => (isHidden(parent) ? (byId.get(parent)?.parents ?? []) : parent))
      .filter((parent) => byId.has(parent) && !isHidden(parent));
    if (type === "reduce.merged") lastMerge = [id];
    // The aggregator rules on what was merged, though its task is logged under the goal like any other.
    if (type === "decision.recorded" && parents.length === 0) parents.push(...lastMerge);
    const citing = Cited.safeParse(
      type === "task.completed" ? event.payload.result : type === "story.written" && event.payload,
    ).data;
    story.set(id, { id, type, label: labelOf(event), details: citing ? evidenceOf(citing) : [], parents });
  }
  for (const id of [targetId, ...cited]) {
    const [event, node] = [byId.get(id), story.get(id)];
    if (!event || !node) continue;
    const finding = Finding.safeParse(event.payload.finding).data;
    const maker = story.get(event.parents[0] ?? "");
    (maker && !maker.type.startsWith("reduce.") ? maker : node).details.push(...(finding ? evidenceOf(finding) : []));
    node.details.push(...[Diff.safeParse(event.payload.diff).data?.reason ?? finding?.note ?? []].flat());
  }
  return withCitedFirst([...story.values()], cited);
}

function evidenceOf({ evidence }: z.infer<typeof Cited>): string[] {
  const lines = evidence.map(({ path, line, quote }) => `evidence: ${path}:${line} "${clip(quote, 100)}"`);
  const more = lines.length - MAX_EVIDENCE;
  return more > 0 ? [...lines.slice(0, MAX_EVIDENCE), `and ${count(more, "more place")}`] : lines;
}

/** The organizer had the findings in hand before they were logged, so they go ahead of its task. */
function withCitedFirst(story: StoryNode[], cited: readonly string[]): StoryNode[] {
  const findings = story.filter(({ id }) => cited.includes(id));
  const task = story.findLast(({ type }) => type === "task.created");
  if (!task || findings.length === 0) return story;
  task.parents.push(...cited);
  return story.flatMap((node) => (node === task ? [...findings, task] : findings.includes(node) ? [] : node));
}

function labelOf(event: LogEvent): string {
  const { type, actor, payload } = event;
  const finding = Finding.safeParse(payload.finding).data;
  const finders = [...new Set(finding?.sources.map((source) => source.anima ?? source.agent_id))];
  const by = finding
    ? ` (${finding.rule}, by ${listSome(finders, 3)})`
    : ["system", "user"].includes(actor)
      ? ""
      : ` (${type === "task.created" ? "from " : ""}${actor})`;
  return [WORDS.get(type) ?? type, summaryOf(event)].filter(Boolean).join(": ") + by;
}

/** Each event hangs under the latest of its causes, and says so if other branches end in it too. */
export function storyTree(targetId: string, story: readonly StoryNode[]): string[] {
  const order = new Map(story.map((node, i) => [node.id, i]));
  const latest = ({ id, parents }: StoryNode) =>
    parents.reduce((best, parent) => {
      const at = order.get(parent) ?? -1;
      return at < (order.get(id) ?? 0) ? Math.max(best, at) : best;
    }, -1);
  const children = groupBy(story, latest);
  const childrenOf = (id: string) => children.get(order.get(id) ?? -2) ?? [];
  // A branch ends in the first event that follows from it.
  const endsIn = new Map<string, string>();
  for (const { id, parents } of story) {
    for (const parent of parents) if (childrenOf(parent).length === 0 && !endsIn.has(parent)) endsIn.set(parent, id);
  }
  return drawTree(
    children.get(-1) ?? [],
    (node) => childrenOf(node.id),
    ({ id, label, details, parents }) => {
      const joined = parents.filter((parent) => endsIn.get(parent) === id).length;
      const also = joined > 0 ? [`(also from ${count(joined, "other branch", "other branches")})`] : [];
      return [id === targetId ? `▶ ${label}` : label, ...details, ...also];
    },
  );
}

export function storyMermaid(targetId: string, story: readonly StoryNode[]): string[] {
  return flowchart(
    story.map(({ id, label, details, parents }) => ({ id, lines: [label, ...details], parents })),
    targetId,
  );
}
