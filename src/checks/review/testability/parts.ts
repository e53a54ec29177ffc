import type { Criterion, Prose, Statement } from "../../../spec/document.js";
import { GHERKIN } from "../../../spec/format.js";
import { stepOf, THEN, WHEN } from "../../../spec/steps.js";
import { ownLines } from "../words.js";

const RESULT = new RegExp(String.raw`${THEN.source}|\bshall\b`, "i");
const GIVEN = /\bgiven\b:? ?|前提(?:条件)?[: ] ?/i;
const GIVEN_OR_WHEN = new RegExp(`${GIVEN.source}|${WHEN.source}`, "i");
const WHEN_OR_THEN = new RegExp(`${WHEN.source}|${THEN.source}`, "i");

/** A figure, a quoted text or code: something exact to compare with. */
export const EXACT = /[\d…]/;

/** A Gherkin scenario with only its Then steps, and those that carry them on, as its prose. */
function outcomeOf(scenario: Statement): Statement {
  return { ...scenario, prose: scenario.prose.filter(({ step }) => step === "then") };
}

/** What follows Then or "shall". A criterion without either is all result. */
export function resultOf(criterion: Statement, format: string): Prose[] {
  const lines = ownLines(format === GHERKIN ? outcomeOf(criterion) : criterion);
  // A scenario's name may have the keyword too.
  const step = lines.findIndex(({ text }) => stepOf(text) === "then");
  const start = step >= 0 ? step : lines.findIndex(({ text }) => RESULT.test(text));
  return lines.slice(Math.max(0, start)).map(({ line, text }, i) => ({
    line,
    text: i === 0 ? text.slice(Math.max(0, text.search(RESULT))) : text,
  }));
}

/** The words from `first`, which is left out, up to `next`. */
function between(criterion: Criterion, first: RegExp, next: RegExp): Prose[] {
  const part: Prose[] = [];
  for (const { line, text } of ownLines(criterion)) {
    const opening = part.length > 0 ? undefined : first.exec(text);
    if (opening === null) continue;
    const rest = opening ? text.slice(opening.index + opening[0].length) : text;
    const end = rest.search(next);
    if (end !== 0) part.push({ line, text: end < 0 ? rest : rest.slice(0, end) });
    if (end >= 0) break;
  }
  return part;
}

export function givenOf(criterion: Criterion): Prose[] {
  return between(criterion, GIVEN, WHEN_OR_THEN);
}

/** The Given and the When. */
export function setupOf(criterion: Criterion): Prose[] {
  return between(criterion, GIVEN_OR_WHEN, THEN);
}

export function findIn(part: readonly Prose[], pattern: RegExp): { line: number; words: string } | undefined {
  for (const { line, text } of part) {
    const words = pattern.exec(text)?.[0];
    if (words) return { line, words };
  }
  return undefined;
}
