/** Stories → nodes. */
import { isDeepStrictEqual } from "node:util";
import type { PlannedStory } from "../checks/organize/rule.js";
import { asStored } from "../log/event.js";
import { freeId, isDistinctiveId } from "../plan/keys.js";
import { tidy } from "../plan/loose.js";
import type { PlanNode } from "../plan/shapes.js";
import { FIRST_STATUS } from "../plan/status.js";
import type { Document } from "../spec/document.js";
import { uniqueBy } from "../text/collections.js";
import { maskSecrets } from "../text/secrets.js";
import { fold, oneLine, sha256 } from "../text/strings.js";
import type { Decision } from "./decision.js";
import { matchStories, type Reading } from "./match-stories.js";
import type { Cause, State, StoryLink } from "./state.js";

export function decideSync(state: State, documents: readonly Document[], cause: Cause): Decision<PlannedStory[]> {
  const read = uniqueBy(documents, (document) => document.path).flatMap(({ path, stories }) =>
    stories.map((story) => {
      const [title, text] = [tidy(maskSecrets(story.title)), tidy(maskSecrets(story.text))];
      return { path, story, now: asStored<Reading>({ path, story_id: story.id, title, text }) };
    }),
  );
  const readings = read.map(({ now }) => now);
  const paths = { read: new Set(documents.map((document) => document.path)), known: state.paths };
  const matches = matchStories(readings, [...state.links.values(), ...importedLinks(state)], paths);
  const ids = claimOwnIds(state, readings, matches);
  const taken = new Set([...state.nodes.keys(), ...ids.values()]);
  const tried = new Map<string, number>();

  const [nodes, links]: [PlanNode[], StoryLink[]] = [[], []];
  const result = read.map(({ path, story, now }) => {
    const last = matches.get(now);
    const node_id = last?.node_id ?? ids.get(now) ?? freeId(readableId(now), (id) => taken.has(id), tried);
    taken.add(node_id);
    const old = state.nodes.get(node_id);
    const criteria = story.criteria
      .map(({ id, text }) => oneLine(maskSecrets(id ? `${id}: ${text}` : text)))
      .filter(Boolean);
    const link = {
      node_id,
      ...now,
      ...(criteria.length > 0 && { criteria: asStored(criteria) }),
      follows: last?.follows ?? !old,
    };
    if (!isDeepStrictEqual(link, state.links.get(node_id))) links.push(link);
    const node = nodeOf(link, story.line, old, last);
    if (link.follows && !isDeepStrictEqual(node, old)) nodes.push(node);
    return { node_id, story, path };
  });
  const isNews = nodes.length + links.length > 0;
  return { events: isNews ? [{ ...cause, type: "stories.synced", payload: { nodes, links } }] : [], result };
}

/** A node imported with a `source`, as from another copy of the plan, already stands for its story. */
function importedLinks(state: State): StoryLink[] {
  return [...state.nodes.values()].flatMap(({ id, source, title, context }) =>
    source && !state.links.has(id)
      ? [{ node_id: id, path: source.path, story_id: source.story_id, title, text: context, follows: false }]
      : [],
  );
}

/** A new story takes its own id if that is free, or if the user imported this very story under it. */
function claimOwnIds(state: State, stories: readonly Reading[], matches: ReadonlyMap<Reading, StoryLink>) {
  const claimed = new Set([...state.links.keys(), ...Array.from(matches.values(), (link) => link.node_id)]);
  const ids = new Map<Reading, string>();
  for (const story of stories) {
    const id = story.story_id;
    if (matches.has(story) || id === null || claimed.has(id)) continue;
    const node = state.nodes.get(id);
    const isSame = node && [story.title, story.text].some((words) => fold(words) === fold(node.title));
    if (node ? !isSame : !isDistinctiveId(id)) continue;
    claimed.add(id);
    ids.set(story, id);
  }
  return ids;
}

/** A title, context or criteria that the user has changed since the last reading stay theirs. */
function nodeOf(link: StoryLink, line: number, old?: PlanNode, last?: StoryLink): PlanNode {
  const criteria = old && !isDeepStrictEqual(old.criteria, last?.criteria) ? old.criteria : link.criteria;
  return {
    id: link.node_id,
    title: old && old.title !== last?.title ? old.title : link.title,
    context: old && old.context !== last?.text ? old.context : link.text,
    status: old?.status ?? FIRST_STATUS,
    parent_id: old?.parent_id ?? null,
    ...(criteria && { criteria }),
    source: { path: link.path, line, story_id: link.story_id },
  };
}

/** `checkout-3` for "Requirement 3" of `specs/checkout/requirements.md`; `US-001-9f2c` for a second `US-001`. */
function readableId({ path, story_id: id, text }: Reading): string {
  const hash = sha256(`${path}\n${text}`).slice(0, 4);
  if (id !== null && isDistinctiveId(id)) return `${id}-${hash}`;
  const [file = "", folder] = path.split("/").reverse();
  const stem = file.replace(/(?<=.)\..*/, "");
  const isGeneric = /^(?:requirements?|spec|index|readme)$/i.test(stem) && folder && !/^docs?$/i.test(folder);
  const words = fold(isGeneric ? folder : stem).match(/\p{L}[\p{L}\p{N}]{0,15}/gu) ?? ["story"];
  return `${words.slice(0, 2).join("-")}-${fold(id ?? "").match(/\d{1,8}(?:\.\d{1,8}){0,3}/)?.[0] ?? hash}`;
}
