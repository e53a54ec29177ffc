import type { Evidence } from "../../../reduce/shapes.js";
import { groupBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import type { Found } from "../facts.js";
import { askPaths, askPrefixes, page } from "../routes.js";
import type { Expr } from "../syntax/syntax.js";

/** One reading of a route. A table is read on its own, and again from each table that includes it. */
export interface Sighting {
  readonly node: Expr;
  /** How much was known of what lies above it. The fullest reading is the true one. */
  readonly depth: number;
  readonly evidence: readonly [Evidence, ...Evidence[]];
  readonly pages: readonly string[];
  readonly doubt?: "path" | "prefix";
}

export function placePages(sightings: readonly Sighting[], framework: string, say: Say): Found {
  const kept = [...groupBy(sightings, ({ node }) => node).values()].flatMap((same) => {
    const deepest = same.reduce((most, { depth }) => Math.max(most, depth), 0);
    const fullest = same.filter(({ depth }) => depth === deepest);
    return fullest.some(({ doubt }) => !doubt) ? fullest.filter(({ doubt }) => !doubt) : fullest;
  });
  const doubted = (kind: string) => kept.filter(({ doubt }) => doubt === kind).map(({ evidence }) => evidence[0]);
  return {
    facts: kept.flatMap(({ pages, evidence }) => pages.map((path) => page([path], ...evidence))),
    questions: [...askPaths(doubted("path"), say), ...askPrefixes(doubted("prefix"), framework, say)],
  };
}

/** A component whose name says that it only frames or guards other pages. */
export const FRAME =
  /layout|outlet|route|blank|parent|frame|^main$|guard|protected|private|require|auth|shell|wrapper|provider|container|root|^app$/i;

/** Drops the marks of optional and repeated parameters, and their patterns. */
export function plainParameters(path: string): string {
  return path.replace(/(:\w{1,100})(?:\((?:[^()]|\([^()]{0,100}\)){0,200}\))?[?*+]?/g, "$1").replace(/\?(?=\/|$)/g, "");
}
