import { byText, fold, sha256 } from "../text/strings.js";
import type { Held } from "./bundle.js";
import { counter, type FindingClaim } from "./envelope.js";
import type { Evidence, FindingDraft } from "./shapes.js";

const COMMENT = /<!--(?:(?!<!--).){0,2000}?-->|(?:#|\/\/|\/\*) ?animaworks-ignore.*/g;
const SERIAL = String.raw`\d{1,6}(?:[._-]\d{1,6}){0,4}(?:-?[a-z])?(?![a-z\d])`;
const ID = new RegExp(
  String.raw`(?<![a-z\d])(?:us|ac|n?fr|sc|req|br|tr|cr|sr|sec|perf)(?:[-_][a-z]{1,15}){0,3}[-_. ]?#?[a-z]?${SERIAL}|` +
    String.raw`(?:\b(?:story|requirement|epic|scenario|criterion)|ストーリー|要件|要求|シナリオ)[ -]?#?${SERIAL}`,
  "g",
);
/** What numbers a line: `3.`, `2.1`, `| 7 |`, `SHOP-12:`. A figure that opens a sentence is none of these. */
const NUMBERING =
  /^[\s#>*+|"([-]{0,12}(?:\d{1,6}(?:\.\d{1,6}){1,4}\.?(?=[ |])|\d{1,6} ?(?:[.):|;"]|,(?!\d))(?!\d)|[a-z]{1,10}-\d{1,6}(?=[*"]{0,2} ?[:|,;\]]))/;
const WORD = /[\p{L}\p{M}\p{N}]+|[<>=≤≥%]/gu;

/** The words of a text, less what an edit elsewhere may change: ids, numbering, markup, comments and letter case. */
export function bareWords(text: string): string {
  const words = fold(text).replace(COMMENT, " ").replace(NUMBERING, " ").replace(ID, " ").match(WORD);
  return words?.join(" ") ?? "";
}

/** A fault that lies between its places, so that none of them comes first. */
export function isCluster({ category, evidence }: Pick<FindingClaim, "category" | "evidence">): boolean {
  return (category === "duplicate" || category === "conflict") && evidence.length > 1;
}

/** The citations that the fault lies in. A rule's further ones are background, unless it lies between them. */
export function placesAtFault(claim: FindingClaim): readonly Evidence[] {
  if (claim.origin === "model" || isCluster(claim)) return claim.evidence;
  return claim.placeless ? [] : claim.evidence.slice(0, 1);
}

/** What is wrong, wherever it is. A model words its description anew in each run, so what it cites stands for it. */
export function faultOf(claim: FindingDraft & Pick<FindingClaim, "origin">): [kind: string, words: string] {
  const { rule, category, subject, evidence } = claim;
  const cited = evidence
    .slice(0, isCluster(claim) ? undefined : 1)
    .map(({ quote }) => bareWords(quote) || fold(quote))
    .join(" ");
  const [kind, words] =
    claim.origin === "rule" ? [rule, bareWords(subject)] : [`model:${category}`, cited || fold(subject)];
  return [kind, isCluster(claim) ? words.split(" ").sort(byText).join(" ") : words];
}

function identityOf({ claim, from }: Held<FindingClaim>): string[] {
  const { rule, evidence, location, subject } = claim;
  const path = evidence[0]?.path ?? location?.replace(/:[^/\\]*$/s, "") ?? "";
  // An outside claim's quote is not checked, and the ids in its words may be all that places it.
  if (from.position !== undefined) return [rule, path, fold(subject)];
  const paths = isCluster(claim)
    ? [...new Set(evidence.map((it) => it.path))].sort(byText)
    : claim.placeless
      ? []
      : [path];
  // macOS and Linux may spell one file's name differently.
  return [...faultOf(claim), paths.join("\n").normalize("NFC"), ...(claim.verified ? [] : ["unverified"])];
}

/**
 * From the rule, the path and the words at fault, so that it survives moved lines and renumbering. Faults that share
 * all three are told apart by their order in the file.
 */
export function fingerprintsOf<Lead extends Held<FindingClaim>>(leads: readonly Lead[]): Map<Lead, string> {
  const lineOf = ({ claim }: Lead) => claim.evidence[0]?.line ?? 0;
  const occurrences = counter();
  const inOrder = leads.toSorted((a, b) => lineOf(a) - lineOf(b) || byText(a.claim.subject, b.claim.subject));
  return new Map(
    inOrder.map((lead) => {
      const identity = identityOf(lead);
      const occurrence = occurrences(JSON.stringify(identity));
      return [lead, sha256(JSON.stringify([...identity, occurrence])).slice(0, 16)];
    }),
  );
}
