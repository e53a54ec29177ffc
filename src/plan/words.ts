/** The words of a story, for telling what it is about. */

// Japanese has no spaces, but its nouns are runs of kanji or katakana.
const WORD = /\p{Script=Han}+|[\p{Script=Katakana}ー]+|[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Hangul}\d]+/gu;

const FILLER = wordSet(
  `a about after again all also an and another any are as at be because been before being between both but by can cannot
  could do does each either every for from given had has have he her his how i if in into is it its just like may me more
  most must my need no not of on once one only or other our out over per same shall she should so some such than that the
  their them then there these they this those through to under until up upon using via want was we were what when where
  whether which while who will with within without would you your able`,
);

/** In lower case and in order. `OrderItem` and `order_items` are two words each. */
export function wordsOf(text: string): string[] {
  const spaced = text.normalize("NFKC").replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return spaced.toLowerCase().match(WORD) ?? [];
}

/** A form that a noun shares with its plural. It is for comparing, and not always a word. */
export function singular(word: string): string {
  if (word === "people") return "person";
  if (word === "children") return "child";
  if (word.length < 4 || word === "news") return word;
  // "statuses" and "courses" look alike, so `se` is cut from plurals and singulars both.
  const stem = word.replace(/(?<!s)s$/, "");
  return stem.length < 4 ? stem : stem.replace(/ie$/, "y").replace(/(?<=[xzho]|ss)e$|(?<=[^s])se$/, "");
}

export function isFiller(word: string): boolean {
  return word.length < 2 || FILLER.has(singular(word));
}

/** The words of a list, as `singular` gives them. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/).map(singular));
}
