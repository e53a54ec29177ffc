/** Which entities a story is about. */
import { singular, wordsOf } from "../../plan/words.js";
import type { Fact } from "../../reduce/shapes.js";
import type { Story } from "../../spec/document.js";
import { groupBy, uniqueBy } from "../../text/collections.js";

const ROLES = [
  /\bas (?:an?|the) .{0,120}?(?=,|\bI\b|\bwe\b|$)/i,
  /^as .{0,120}?(?=,|\bI\b|\bwe\b)/i,
  /(?:^|(?<=[。:：]))[^。:：]{0,40}?として(?=[、,\s]|私|.{0,200}(?:たい|欲しい|ほしい))/,
  // Whoever acts in a title or a "shall" sentence is a role too: "User can delete a comment".
  /^(?:an? |the )?(?:[\w-]{1,20} )?[\w-]{1,20} (?=can\b|cannot\b)/i,
  /\b(?:allows?|lets?|enables?|when|if) (?:an? |the )?users?\b/gi,
  // Not a role, but no mention of an entity called Like either.
  /(?<=\bwould|['’]d) like\b/gi,
];
const PURPOSE = /\bso that\b|,? so (?=I\b|we\b)|\bin order to\b|\bbecause\b|なぜなら|そうすれば|それにより/i;
const UNSPACED = /[\p{Script=Han}\p{Script=Katakana}]/u;

interface Entity {
  readonly fact: Fact;
  readonly words: readonly string[];
}

/** Gives the entities that a story's title or wish names, the one that it is mainly about first. */
export function subjectFinder(facts: readonly Fact[]): (story: Story) => Fact[] {
  const named = facts.map((fact) => ({ fact, words: stemsOf(fact.key) })).filter(({ words }) => words.length > 0);
  // Longest first, so that "order item" is an OrderItem and not an Order.
  const entities = uniqueBy(named, ({ words }) => words.join(" ")).sort((a, b) => b.words.length - a.words.length);
  const byFirstWord = groupBy(entities, ({ words }) => words[0]);
  const mentions = (text: string) => mentionsIn(stemsOf(text), byFirstWord);
  return (story) => {
    const [title, [wish, purpose]] = [clausesOf(story.title)[0], clausesOf(story.text)];
    const scores = new Map<Fact, number>();
    const score = (fact: Fact, points: number) => scores.set(fact, (scores.get(fact) ?? 0) + points);
    // A title that is only the start of the text says nothing new.
    const isHeading = !story.text.startsWith(story.title.replace(/…$/, ""));
    for (const fact of new Set(isHeading ? mentions(title) : [])) score(fact, 3);
    // The first one named is what is acted on: "add a comment to an article".
    for (const [i, fact] of [...new Set(mentions(wish))].entries()) score(fact, i === 0 ? 3.5 : 2);
    // The purpose and the criteria name much in passing, so they only break ties.
    const asides = [purpose, ...story.criteria.map((criterion) => criterion.text)];
    for (const fact of scores.size > 1 ? asides.flatMap((text) => [...new Set(mentions(text))]) : []) {
      if (scores.has(fact)) score(fact, 1 / asides.length);
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([fact]) => fact);
  };
}

/** What is wished for, without who wishes it, and why. */
function clausesOf(text: string): [wish: string, purpose: string] {
  const rest = ROLES.reduce((left, role) => left.replace(role, " "), text);
  const at = rest.search(PURPOSE);
  if (at < 0) return [rest, ""];
  const purpose = rest.slice(at).replace(PURPOSE, " ");
  // "In order to …, I want …" gives the purpose first.
  const wish = purpose.search(/\b(?:I|we) (?:want|need|would)\b/i);
  if (rest.slice(0, at).trim() === "" && wish >= 0) return [purpose.slice(wish), purpose.slice(0, wish)];
  return [rest.slice(0, at), purpose];
}

/** Japanese compounds have no spaces, so there a name is matched character by character. */
function stemsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => (UNSPACED.test(word) ? [...word] : singular(word)));
}

function mentionsIn(words: readonly string[], byFirstWord: ReadonlyMap<string | undefined, readonly Entity[]>): Fact[] {
  const found: Fact[] = [];
  for (let at = 0; at < words.length; ) {
    const entity = byFirstWord.get(words[at])?.find((it) => it.words.every((word, i) => words[at + i] === word));
    if (entity) found.push(entity.fact);
    at += entity?.words.length ?? 1;
  }
  return found;
}
