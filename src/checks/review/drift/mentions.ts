import type { Fact } from "../../../reduce/shapes.js";
import type { Document } from "../../../spec/document.js";
import { factsOf, isOfProject } from "./claims.js";
import { isPrefix, routeOf, wordsOf } from "./names.js";

const KINDS = ["endpoint", "page", "entity"] as const;

/**
 * For each kind of part that the code has, those that no requirement mentions. A part is mentioned when one line has
 * the words of its name: "review a book" mentions `POST /api/books/:isbn/reviews`.
 */
export function unmentioned(documents: readonly Document[], facts: readonly Fact[]) {
  const own = documents.filter(isOfProject);
  const kinds = KINDS.map((kind) => ({ kind, all: factsOf(facts, kind) })).filter(({ all }) => all.length > 0);
  if (own.length === 0 || kinds.length === 0) return [];
  const wanted = new Set(kinds.flatMap(({ all }) => all.flatMap(nameOf)));
  const linesWith = new Map([...wanted].map((word) => [word, new Set<number>()]));
  for (const [i, line] of own.flatMap(requiringLines).entries()) {
    const words = wordsOf(line);
    // "Sign in" and "log out" are one word in a path.
    for (const [n, word] of words.entries()) {
      linesWith.get(word)?.add(i);
      linesWith.get(word + words[n + 1])?.add(i);
    }
  }
  const isMentioned = (fact: Fact) => {
    const [first, ...others] = nameOf(fact).map((word) => linesWith.get(word) ?? new Set<number>());
    return !first || [...first].some((line) => others.every((lines) => lines.has(line)));
  };
  return kinds.map(({ kind, all }) => ({ kind, total: all.length, parts: all.filter((fact) => !isMentioned(fact)) }));
}

/** A list of what is still to be described, or a note, is no requirement. */
function requiringLines({ file, stories, requirements }: Document): string[] {
  return [...stories, ...requirements].flatMap(({ line, endLine }) => file.lines.slice(line - 1, endLine));
}

/** Of a route, the last two segments that are names. */
function nameOf(fact: Fact): string[] {
  if (fact.kind === "entity") return wordsOf(fact.key);
  const names = routeOf(fact).filter((segment) => segment !== "*" && !isPrefix(segment));
  return names.slice(-2).flatMap(wordsOf);
}
