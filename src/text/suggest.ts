import { distance } from "fastest-levenshtein";
import { fold, listSome } from "./strings.js";

/** The candidate that `word` is likely a misspelling of. */
export function nearest(word: string, candidates: Iterable<string>, within = reach(word)): string | undefined {
  let best: string | undefined;
  let bestDistance = within + 1;
  const wanted = fold(word);
  for (const candidate of candidates) {
    const other = fold(candidate);
    const d = swapsNeighbours(wanted, other) ? 1 : distance(wanted, other);
    if (d < bestDistance) [best, bestDistance] = [candidate, d];
  }
  return best;
}

function reach(word: string): number {
  return Math.max(2, Math.floor(word.length / 3));
}

function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  let i = 0;
  while (a[i] === b[i]) i++;
  return a[i] === b[i + 1] && a[i + 1] === b[i] && a.slice(i + 2) === b.slice(i + 2);
}

/** The end of an error about an unknown name: the nearest one, or else the choices. */
export function suggest(word: string, candidates: readonly string[]): string {
  const near = nearest(word, candidates);
  if (near !== undefined) return `Did you mean "${near}"?`;
  return candidates.length > 0 ? `Choose from: ${listSome(candidates, 20)}.` : "There is none to choose from.";
}
