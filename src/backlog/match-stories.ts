/** Knows a story again after its document was edited, renumbered or moved. */
import { isDistinctiveId } from "../plan/keys.js";
import { isFiller, singular, wordsOf } from "../plan/words.js";
import { groupBy } from "../text/collections.js";
import { fold } from "../text/strings.js";
import type { StoryLink } from "./state.js";

/** A story as it reads now. */
export type Reading = Pick<StoryLink, "path" | "story_id" | "title" | "text">;

/** The share of their words that two texts need in common to be one story, edited. */
const ALIKE = 0.5;
/** A word in more stories than this singles none out, and following it would take quadratic time. */
const RARE = 20;

type Key = (story: Reading) => readonly (string | null)[];

const ownId = ({ story_id: id }: Reading) => (id !== null && isDistinctiveId(id) ? id : null);

/**
 * Pairs stories with links, by the surest sign first. `read` is the documents read now, `known` those ever read.
 * A serial such as "Requirement 2" is the weakest sign, since inserting a story shifts it.
 */
export function matchStories(
  stories: readonly Reading[],
  links: readonly StoryLink[],
  { read, known }: Record<"read" | "known", ReadonlySet<string>>,
): Map<Reading, StoryLink> {
  const matches = new Map<Reading, StoryLink>();
  const free = new Set(links);
  const waiting = new Set(stories);
  const pair = (story: Reading, link: StoryLink) => {
    matches.set(story, link);
    waiting.delete(story);
    free.delete(link);
  };
  const pairBy = (key: Key, from: Iterable<Reading> = waiting, to: Iterable<StoryLink> = free) => {
    // Reversed, so that `pop` hands out equals in their stored order.
    const candidates = groupBy([...to].reverse(), (link) => JSON.stringify(key(link)));
    for (const story of from) {
      const parts = key(story);
      const link = parts.includes(null) ? undefined : candidates.get(JSON.stringify(parts))?.pop();
      if (link) pair(story, link);
    }
  };
  // An id that a document repeats proves nothing by itself.
  const byId = groupBy(stories, (story) => JSON.stringify([story.path, story.story_id]));
  const soleOwners = () => [...byId.values()].flatMap(([story, twin]) => (!twin && waiting.has(story) ? [story] : []));
  const readNow = () => [...free].filter((link) => read.has(link.path));
  const pairAlike = (scope: Key) => {
    const candidates = groupBy(readNow(), (link) => JSON.stringify(scope(link)));
    const scoped = [...waiting].filter((story) => !scope(story).includes(null));
    for (const [key, edited] of groupBy(scoped, (story) => JSON.stringify(scope(story)))) {
      for (const [story, link] of alikePairs(edited, candidates.get(key) ?? [])) {
        if (waiting.has(story) && free.has(link)) pair(story, link);
      }
    }
  };

  pairBy((it) => [it.path, it.story_id ?? "", it.title, it.text]);
  pairBy((it) => [it.path, ownId(it), fold(it.text)]);
  pairBy((it) => [it.path, ownId(it), fold(it.title)]);
  pairAlike((it) => [it.path, ownId(it)]);
  pairBy((it) => [it.path, ownId(it)], soleOwners());
  pairBy((it) => [it.path, fold(it.text) || null]);
  // Moved to another document, or the document was renamed.
  const words: Key = (it) => [ownId(it) ?? "", fold(it.title), fold(it.text)];
  pairBy(words, waiting, readNow());
  pairBy(
    words,
    [...waiting].filter((story) => !known.has(story.path)),
  );
  // A story with an id of its own that nothing above has matched is a new one, however like an old one it reads.
  const unnamed = (it: Reading) => (ownId(it) === null ? it.path : null);
  pairAlike((it) => [unnamed(it)]);
  pairBy((it) => [unnamed(it), it.title === it.story_id ? null : fold(it.title)]);
  pairBy((it) => [it.path, it.story_id], soleOwners());
  return matches;
}

/** The pairs that read alike, likest first. */
function alikePairs(stories: readonly Reading[], links: readonly StoryLink[]): [Reading, StoryLink, number][] {
  if (links.length === 0) return [];
  const olds = links.map((link) => ({ link, terms: termsOf(link) }));
  const uses = olds.flatMap((old) => [...old.terms].map((term) => ({ term, old })));
  const byTerm = groupBy(uses, (use) => use.term);
  const pairs = stories.flatMap((story) => {
    const terms = [...termsOf(story)];
    const rare = terms.map((term) => byTerm.get(term) ?? []).filter((found) => found.length <= RARE);
    return [...new Set(rare.flat().map((use) => use.old))].flatMap((old): [Reading, StoryLink, number][] => {
      const shared = terms.filter((term) => old.terms.has(term)).length;
      const likeness = shared / (terms.length + old.terms.size - shared);
      return likeness >= ALIKE ? [[story, old.link, likeness]] : [];
    });
  });
  return pairs.sort((a, b) => b[2] - a[2]);
}

function termsOf({ text }: Reading): Set<string> {
  const words = wordsOf(text).filter((word) => /\d/.test(word) || !isFiller(word));
  return new Set(words.map(singular));
}
