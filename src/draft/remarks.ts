/** What a draft is sent back with, and which of its parts that touches. */
import { isCounted } from "../reduce/gate.js";
import type { Evidence, Finding, ReturnPhase } from "../reduce/shapes.js";
import type { Document, Statement } from "../spec/document.js";
import type { Open } from "./shapes.js";

/** A finding as its mender is told it, or a person's comment, which has no places. */
export interface Remark {
  readonly text: string;
  readonly rule: string;
  readonly category: string;
  readonly places: readonly Evidence[];
  /** A light one is passed on only where its part is rewritten anyway. */
  readonly isLight: boolean;
}

export interface SendBack {
  readonly phase: ReturnPhase;
  readonly remarks: readonly Remark[];
  /** The reviewers' open questions. */
  readonly doubts: readonly string[];
  /** The fingerprints of the findings that rejected. */
  readonly blocking: readonly string[];
  readonly by: "gate" | "person";
}

export function remarksOf(findings: readonly Finding[]): Remark[] {
  return findings.filter(isCounted).map(({ severity, rule, category, description, fix, evidence }) => ({
    text: [`${severity} ${description}`, fix].filter(Boolean).join(" → "),
    rule,
    category,
    places: evidence,
    isLight: severity === "P2",
  }));
}

export function commentRemark(text: string): Remark {
  return { text, rule: "", category: "other", places: [], isLight: false };
}

/** The parts of a draft, read as `document`, that a remark is about. */
export function partsOf(
  { text, category, places }: Remark,
  document: Document,
): Open & { readonly lacksNfrs: boolean } {
  const { path, stories, requirements } = document;
  const idsOf = (statements: readonly Statement[]) => statements.flatMap(({ id }) => id ?? []);
  if (places.length === 0) {
    const named = (all: readonly Statement[]) => idsOf(all).filter((id) => text.toUpperCase().includes(id));
    const isGeneral = named([...stories, ...requirements]).length === 0;
    const of = isGeneral ? idsOf : named;
    return { stories: of(stories), nfrs: of(requirements), framing: isGeneral, lacksNfrs: false };
  }
  const lines = places.flatMap((place) => (place.path === path ? place.line : []));
  const holds = ({ line, endLine }: Statement, at: number) => line <= at && at <= endLine;
  const cited = (all: readonly Statement[]) => idsOf(all.filter((it) => lines.some((line) => holds(it, line))));
  const isOutside = (line: number) => ![...stories, ...requirements].some((it) => holds(it, line));
  const lacksNfrs = category === "nfr";
  return {
    stories: cited(stories),
    nfrs: cited(requirements),
    framing: !lacksNfrs && (lines.length === 0 || lines.some(isOutside)),
    lacksNfrs,
  };
}
