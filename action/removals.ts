import { bareWords } from "../src/reduce/fingerprint.js";
import type { Document } from "../src/spec/document.js";

/**
 * The documents that were reviewed and no longer are: deleted, emptied, or moved to where nobody looks. One is only
 * renamed or split if at least half of what it said is in the documents that are left.
 */
export function removedDocuments(before: readonly Document[], after: readonly Document[]): string[] {
  const paths = new Set(after.map(({ path }) => path));
  const kept = new Set(after.flatMap(statementsOf));
  return before.flatMap((document) => {
    const statements = statementsOf(document);
    const isKept = paths.has(document.path) || statements.filter((it) => kept.has(it)).length * 2 >= statements.length;
    return isKept ? [] : document.path;
  });
}

export function statementsOf({ stories, requirements }: Document): string[] {
  return [...stories, ...requirements].map(({ text }) => bareWords(text));
}
