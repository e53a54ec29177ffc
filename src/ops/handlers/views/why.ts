import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { walk } from "../../../log/lineage.js";
import type { Verification } from "../../../log/read.js";
import type { StoryNode } from "../../../report/why.js";
import type { Named } from "../../../run/named.js";
import type { Invocation } from "../../../swarm/project.js";
import { groupBy } from "../../../text/collections.js";
import type { WhyGraph } from "../../view-shapes.js";
import { Recent } from "../served/recent.js";
import { type Shelf, shelfOf } from "../served/shelf.js";
import { readAside } from "./aside.js";
import { currentReview } from "./current-review.js";
import { stampOf } from "./kept.js";

const PLAN = "plan";
/** More boxes than this cannot be read. Any of them leads on to its own neighbours. */
const MAX_EACH_WAY = 20;

type Graph = z.infer<typeof WhyGraph>;

const graphs = new Recent<Promise<Graph>>(32);
const verifications = new Recent<Promise<Verification>>(32);

/** A failure is not kept, so that asking again tries again. */
function kept<Value>(among: Recent<Promise<Value>>, key: string, make: () => Promise<Value>): Promise<Value> {
  const value = among.get(key, make);
  value.catch(() => among.delete(key));
  return value;
}

function logOf(shelf: Shelf, source: string): string {
  return source === PLAN ? shelf.work.planLog : shelf.work.runLog(shelf.find(source));
}

/** Tracing reads whole logs, so its answer is kept until one of them changes. */
export function whyGraph(invocation: Invocation, input: { id: string; source?: string }): Promise<Graph> {
  const { id } = input;
  // A finding's id means the review that is on show, though a newer run may have judged a draft.
  const source = input.source ?? (/^(?:p\d|u)-\d+$/i.test(id) ? currentReview(invocation).review?.run_id : undefined);
  const shelf = shelfOf(invocation);
  const { work } = shelf;
  const plan = existsSync(work.planLog) ? [PLAN] : [];
  const runs = source === undefined ? work.runIds().reverse() : source === PLAN ? [] : [shelf.find(source)];
  const searched = [...runs, ...plan];
  const paths = searched.map((it) => logOf(shelf, it));
  return kept(graphs, id + stampOf(...paths), async () => {
    const target =
      (source !== undefined && runs[0] && indexed(shelf, runs[0], id)) || (await readAside("find", paths, id));
    const own = searched[paths.indexOf(target.path)] ?? PLAN;
    const run = own === PLAN ? work.runIds().filter((it) => it === target.event.run_id) : [own];
    const logs = [...run, ...plan].map((it) => logOf(shelf, it));
    const { story, omitted } = await readAside("story", logs, target.event);
    const near = nearest(story, target.event.id);
    const isInPlan = (event: string) => !run.some((it) => shelf.index(it).places.has(event));
    return {
      event_id: target.event.id,
      sources: [...run, ...([...near].some(isInPlan) ? plan : [])],
      nodes: withoutShortcuts(story.filter((node) => near.has(node.id))).map(boxOf),
      omitted: omitted + story.length - near.size,
    };
  });
}

function indexed(shelf: Shelf, run: string, id: string): Named | undefined {
  const index = shelf.index(run);
  const place = index.places.get(index.findings.get(id) ?? id);
  const [event] = place === undefined ? [] : index.page(place, 1);
  return event && { event, path: index.path };
}

function nearest(story: readonly StoryNode[], target: string): Set<string> {
  const parents = new Map(story.map((node) => [node.id, node.parents]));
  const links = story.flatMap(({ id, parents }) => parents.map((parent) => ({ id, parent })));
  const children = groupBy(links, (it) => it.parent);
  const up = walk([target], (id) => parents.get(id) ?? []).found;
  const down = walk([target], (id) => children.get(id)?.map((it) => it.id) ?? []).found;
  return new Set([target, ...up.slice(0, MAX_EACH_WAY), ...down.slice(0, MAX_EACH_WAY)]);
}

/** A link that a longer way already implies tells nothing more, and tangles the drawing. */
function withoutShortcuts(nodes: readonly StoryNode[]): StoryNode[] {
  const all = new Map(nodes.map(({ id, parents }) => [id, parents]));
  const parentsOf = (id: string) => [...new Set(all.get(id))].filter((it) => all.has(it));
  return nodes.map((node) => {
    const implied = new Set(parentsOf(node.id).flatMap((parent) => walk([parent], parentsOf).found));
    return { ...node, parents: parentsOf(node.id).filter((it) => !implied.has(it)) };
  });
}

function boxOf({ id, type, label, details, parents }: StoryNode) {
  const [, kind = type, text = label] = /^([\w. ]{1,40}): (.*)$/s.exec(label) ?? [];
  return { id, kind, text, details, parents };
}

/** As `verify`, done again only if the log, its head or one of its large fields has changed. */
export function chainState(invocation: Invocation, { source }: { source: string }): Promise<Verification> {
  const path = logOf(shelfOf(invocation), source);
  return kept(verifications, stampOf(path, `${path}.head`, ...blobsBeside(path)), () =>
    readAside("verify", [path], null),
  );
}

function blobsBeside(log: string): string[] {
  const folder = join(dirname(log), "blobs");
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}
