import { type Document, statementsOf } from "../../spec/document.js";
import { CSV, OWN_FORMAT } from "../../spec/format.js";

/** About what a reader holds in mind at once. */
export const FEW_STATEMENTS = 40;

/**
 * Which documents count as short, and so are held to one wording throughout: ours, bare lists, and requirements that
 * are few in all. Long specs restate a rule for each case and vary their words on purpose.
 */
export function shortAmong(documents: readonly Document[]): (document: Document) => boolean {
  const isAlways = ({ format }: Document) => format === OWN_FORMAT || format === "plain" || format === CSV;
  const others = documents.reduce((sum, it) => sum + (isAlways(it) ? 0 : statementsOf(it).length), 0);
  return (document) => others <= FEW_STATEMENTS || isAlways(document);
}
