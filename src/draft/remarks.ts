/** What a draft is sent back with, and which of its parts that touches. */
import { isCounted } from "../reduce/gate.js";
import type { Evidence, Finding, ReturnPhase } from "../reduce/shapes.js";
import { cite } from "../repo/cite.js";
import type { Document, Statement } from "../spec/document.js";
import { groupBy } from "../text/collections.js";
import { fold } from "../text/strings.js";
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

const NO_CRITERIA = "no-criteria";

export function remarksOf(findings: readonly Finding[], documents: readonly Document[]): Remark[] {
  const bare = groupBy(
    findings.filter(({ rule }) => rule === NO_CRITERIA),
    ({ evidence }) => evidence[0]?.path,
  );
  const placesOf = (rule: string, cited: readonly Evidence[]) => {
    const path = cited[0]?.path;
    const isSole = rule === NO_CRITERIA && bare.get(path)?.length === 1;
    return (isSole && allBare(documents.find((it) => it.path === path))) || cited;
  };
  return findings.filter(isCounted).map(({ severity, rule, category, description, fix, evidence }) => ({
    text: [`${severity} ${description}`, fix].filter(Boolean).join(" → "),
    rule,
    category,
    places: placesOf(rule, evidence),
    isLight: severity === "P2",
  }));
}

/** Where most stories have no criteria, one finding speaks for them all, and cites only the first. */
function allBare(document: Document | undefined): Evidence[] | undefined {
  if (!document) return undefined;
  const bare = document.stories.filter(({ criteria }) => criteria.length === 0);
  return bare.length * 2 > document.stories.length ? bare.map(({ line }) => cite(document.file, line)) : undefined;
}

export function commentRemark(text: string): Remark {
  return { text, rule: "", category: "other", places: [], isLight: false };
}

/** The stories and statements that a person's comment names, by their ids or their criteria's. Nothing if it names none. */
export function namedIn(comment: string, documents: readonly Document[]): Set<Statement> | undefined {
  const words = ` ${fold(comment).replace(/[^a-z\d]+/g, " ")} `;
  // A bare number is more likely a figure than a list's item.
  const isNamed = ({ id }: Statement) =>
    id !== null &&
    /[a-z]/i.test(id) &&
    words.includes(
      ` ${fold(id)
        .replace(/[^a-z\d]+/g, " ")
        .trim()} `,
    );
  const named = documents.flatMap(({ stories, requirements }) => [
    ...stories.filter((story) => [story, ...story.criteria].some(isNamed)),
    ...requirements.filter(isNamed),
  ]);
  return named.length > 0 ? new Set(named) : undefined;
}

/** The parts of a draft, read as `document`, that a remark is about. */
export function partsOf(
  { text, category, places }: Remark,
  document: Document,
): Open & { readonly lacksNfrs: boolean } {
  const { path, stories, requirements } = document;
  const idsOf = (statements: readonly Statement[]) => statements.flatMap(({ id }) => id ?? []);
  if (places.length === 0) {
    const named = namedIn(text, [document]);
    const of = (all: readonly Statement[]) => idsOf(all.filter((it) => named?.has(it) ?? true));
    return { stories: of(stories), nfrs: of(requirements), framing: !named, lacksNfrs: false };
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
