/** The things that several stories are about, and the rest are not. */
import { wordSet } from "../../plan/words.js";
import { groupBy, uniqueBy } from "../../text/collections.js";
import { capital, keyOf, tokensOf } from "./phrases.js";
import { kindOf } from "./verbs.js";
import { PARTS, type Wish } from "./wishes.js";

export interface Topic {
  readonly key: string;
  readonly label: string;
  readonly members: readonly Wish[];
  readonly score: number;
}

/** A wish names a thing. `place` is which of its phrases does, and `before` the word that leads into the name. */
interface Mention {
  readonly wish: Wish;
  readonly words: readonly string[];
  readonly key: string;
  readonly place: number;
  readonly before?: string;
}
type Mentions = readonly [Mention, ...Mention[]];

/** A larger group is a second backlog, and nobody can check it at a glance. */
const MOST = 14;

/** Nouns that stories on any subject use. */
const GENERIC = wordSet(`system site website web app application platform tool service page screen view interface ui
  feature function functionality option way ability thing item object entity element field value name title text word
  file document link button section area part place process step action activity change work use user people person
  member time date day week month year level state support control experience issue problem need request description
  metadata error message report resource material product project group point case question source end one other
  software device amount range format method model form help email module command component guidance management システム 画面 機能 データ`);

export function topicsOf(wishes: readonly Wish[]): Topic[] {
  const roles = new Set(wishes.flatMap(({ role }) => roleKeys(role)));
  const said = wishes.flatMap(({ phrases }) => [
    ...new Set(phrases.flatMap(({ words }) => words.map((it) => keyOf([it])))),
  ]);
  const spread = groupBy(said, (word) => word);
  const most = Math.min(MOST, Math.max(4, wishes.length / 3), wishes.length - 1);
  // The product's own name, or its main thing, sets no story apart.
  const isPlain = (word: string) => GENERIC.has(word) || PARTS.has(word) || (spread.get(word)?.length ?? 0) > most * 2;
  const named = [...groupBy(wishes.flatMap(mentionsIn), ({ key }) => key)].filter(([key, same]) => {
    const words = key.split(" ");
    const isRole = roles.has(key) || roles.has(words.at(-1) ?? "");
    return !isRole && !words.every(isPlain) && (words.length > 1 ? isName(same, isPlain) : isManaged(same));
  });
  const byHead = groupBy(named, ([key]) => key.split(" ")[1]);
  return (
    named
      .filter(([, same]) => same.length <= most)
      // If most centres are recycling centres, those are the group.
      .filter(([key, same]) => !byHead.get(key)?.some(([, narrower]) => narrower.length >= same.length * 0.7))
      .map(([key, same]) => ({
        key,
        label: labelOf(same),
        members: same.map(({ wish }) => wish),
        score: scoreOf(same),
      }))
  );
}

/** One request, made again and again with another ending: "export a chart to PDF", "… to Word". */
export function seriesOf(wishes: readonly Wish[]): Topic[] {
  const starts = wishes.flatMap((wish) => {
    const { verbs, object, means } = wish;
    // "Have a way to…" and "use the app to…" only lead up to the request.
    if (/^(?:have|use|know|be)$/.test(verbs[0] ?? "")) return [];
    const name = object?.join(" ") ?? "";
    const end = verbs.length === 1 && name !== "" && means.includes(name) ? means.indexOf(name) + name.length : 0;
    const link = end > 0 ? /^ (?:to|into|from|as|by|with|in|via)\b/.exec(means.slice(end))?.[0] : undefined;
    return link
      ? { wish, key: `${verbs[0]} ${keyOf(object ?? [])}${link}`, label: `${means.slice(0, end)}${link} …` }
      : [];
  });
  return [...groupBy(starts, ({ key }) => key)]
    .filter(([, same]) => same.length >= 3 && same.length <= MOST)
    .map(([key, same]) => ({ key, label: capital(same[0].label), members: same.map(({ wish }) => wish), score: 0.76 }));
}

/** One noun counts only as what the story acts on. A name of two words also counts in the next phrases. */
function mentionsIn(wish: Wish): Mention[] {
  const { topic, phrases } = wish;
  const pairs = phrases
    .slice(0, 3)
    .flatMap(({ words }, place) =>
      words
        .slice(1)
        .flatMap((_, i) => (isCutShort(words, i) ? [] : { words: words.slice(i, i + 2), place, before: words[i - 1] })),
    );
  const head = topic?.findLast((word) => !PARTS.has(keyOf([word])));
  const names = [...pairs, ...(head ? [{ words: [head], place: 0 }] : [])];
  return uniqueBy(
    names.map((name) => ({ wish, ...name, key: keyOf(name.words) })),
    ({ key }) => key,
  );
}

/** "Automatic animal" is no name, though "automatic animal detection" is. */
function isCutShort(words: readonly string[], at: number): boolean {
  return at + 2 < words.length && [at, at + 1].some((i) => /(?:ic|al|ive|ble|ous|ful)$/.test(words[i] ?? ""));
}

/** Two words make a topic if some story is first of all about them. Two stories are enough if both act on just that. */
function isName(same: Mentions, isPlain: (word: string) => boolean): boolean {
  if (same.length >= 3)
    return same.some(({ place }) => place === 0) && same.filter(({ place }) => place < 2).length >= 3;
  const isObject = ({ wish, key }: Mention) =>
    keyOf(wish.object?.slice(-2) ?? []) === key || keyOf(wish.topic ?? []) === key;
  return same.length === 2 && same.every(isObject) && !isPlain(same[0].key.split(" ")[0] ?? "");
}

/** One word makes a topic only as a thing that is asked for outright, or kept: made, changed, viewed or the like. */
function isManaged(same: Mentions): boolean {
  const isKept = ({ verbs, means }: Wish) =>
    /^an? /i.test(means) || verbs.some((verb) => kindOf(verb) || verb === "manage");
  const keeping = same.filter(({ wish }) => isKept(wish)).length;
  return same.length >= 3 && keeping >= Math.max(2, same.length / 2);
}

function roleKeys(role: string): string[] {
  const words = tokensOf(role.replace(/ (?:who|that|with|of|from|in|at) .*/is, ""));
  return [keyOf(words), keyOf(words.slice(-1)), keyOf(words.slice(-2))];
}

/** Higher for a thing that its stories act on, rather than mention, and for a group of a handy size. */
function scoreOf(same: Mentions): number {
  if (same.length === 2) return 0.6;
  const acting = same.filter(({ place }) => place === 0).length / same.length;
  return 0.5 + 0.25 * acting + 0.02 * Math.min(same.length, 6) + (same[0].words.length > 1 ? 0.03 : 0);
}

/** The spelling that most of the stories use, with a third word if nearly all have it: "log book page". */
function labelOf(same: Mentions): string {
  const commonest = (texts: readonly string[]) =>
    [...groupBy(texts, (it) => it.toLowerCase()).values()].sort((a, b) => b.length - a.length)[0] ?? [];
  const [name = ""] = commonest(same.map(({ words }) => words.join(" ")));
  const leads = commonest(same.flatMap(({ before }) => before ?? []));
  const label = leads.length >= same.length * 0.8 ? `${leads[0]} ${name}` : name;
  return capital(label);
}
