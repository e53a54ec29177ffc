import type { Document } from "../../../spec/document.js";
import { CSV, OWN_FORMAT } from "../../../spec/format.js";
import { statementsOf } from "./series.js";

/** About what a reader holds in mind at once. */
const FEW = 40;

/**
 * Which documents are held to one wording throughout: ours, bare lists, and requirements that are few in all.
 * Longer specs restate a rule for each case and vary their words on purpose, and their owners let that stand.
 */
export function scrutinyOf(documents: readonly Document[]): (document: Document) => boolean {
  const isAlways = ({ format }: Document) => format === OWN_FORMAT || format === "plain" || format === CSV;
  const others = documents.reduce((sum, it) => sum + (isAlways(it) ? 0 : statementsOf(it).length), 0);
  return (document) => others <= FEW || isAlways(document);
}
