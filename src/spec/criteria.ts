import type { Criterion } from "./document.js";
import { CRITERION_ID, GAP } from "./ids.js";
import {
  ASIDE,
  afterLabel,
  CRITERIA_LABEL,
  headsMoreCriteria,
  isCriteriaLabel,
  isLabel,
  kindOf,
  PLACEHOLDER,
} from "./labels.js";
import { opening } from "./opening.js";
import { after, isItem, narrow, type Row, wording } from "./rows.js";
import { stepOf, THEN } from "./steps.js";

const ID = opening(String.raw`(${CRITERION_ID}|\d{1,3}(?:\.\d{1,3}){1,3}(?=:(?!\d)))${GAP}`);
const SCENARIO = /^(?:scenario(?: outline)?|シナリオ|场景)(?: ?[\d.]{1,8}[a-z]?)? ?(?:[:–—-] ?|$)/i;
const DOTTED_NUMBER = /^\d{1,3}\.\d{1,3}\.? /;
/** Bullets that markdown does not know. */
const SIGN = /^[・•●◦▪✅✓✔☐☑□■❌⬜]/;
const KIND_NOTE = /^(?:[([【]([^()[\]【】]{1,120}(?:\([^()]{0,60}\)[^()]{0,60})?)[)\]】] ?:?|([^:]{1,20}):) ?/;

interface Draft {
  readonly id: string | null;
  readonly kind: Criterion["kind"];
  readonly first: Row;
  readonly rows: Row[];
  /** It has a name of its own, so the lists and steps under it are its parts. */
  readonly named: boolean;
  readonly steps: Set<string>;
}

/** The criteria among the rows of one story. */
export function readCriteria(body: readonly Row[]): Criterion[] {
  let drafts: Draft[] = [];
  for (let at = 0; at < body.length; at++) {
    const row = body[at];
    if (!row || !isCriteriaLabel(row)) continue;
    const part = labelledPart(body, at, row);
    at += part.length;
    const rest = afterLabel(row, CRITERIA_LABEL);
    const inline: Row[] = rest?.text && row.kind === "text" ? [{ ...rest, opens: "block", bold: false }] : [];
    for (const draft of split([...inline, ...part], true)) drafts.push(draft);
    // A later heading of the same name is a record of testing, which repeats the criteria.
    if (row.kind === "heading" && drafts.length > 0) break;
  }
  // After an empty list of criteria, the tasks and notes may still name those that it once had.
  const notes = body.some(isCriteriaLabel)
    ? body.findIndex((row) => row.kind === "heading" && ASIDE.test(row.key))
    : -1;
  if (drafts.length === 0) drafts = split(notes < 0 ? body : body.slice(0, notes), false);
  return drafts
    .map(({ id, kind, first, rows }) => ({ id, ...wording(rows, first.line), ...(kind && { kind }) }))
    .filter((criterion) => !PLACEHOLDER.test(criterion.text));
}

/** The rows that a criteria label governs. */
function labelledPart(body: readonly Row[], at: number, label: Row): Row[] {
  const part: Row[] = [];
  let grouped = label.kind === "heading";
  for (let i = at + 1, row = body[i]; row; row = body[++i]) {
    const marked =
      isNamed(row) || (row.level === label.level && headsMoreCriteria(row)) || stepOf(row.key) !== undefined;
    if (row.kind === "heading" && label.kind === "heading" && row.level <= label.level && !marked) break;
    if (isItem(label) && row.opens && row.level <= label.level && (isItem(row) || row.level < label.level)) {
      if (!marked) break;
    }
    const standsOut = row.kind === "heading" || (row.kind === "text" && row.level === 0);
    if (standsOut && ASIDE.test(row.key)) break;
    if (standsOut && !marked && isLabel(row) && !kindOf(row.key)?.match(/normal|failure|alternative/)) {
      // A label straight after the criteria label shows that they come in named groups.
      if (part.length === 0) grouped = true;
      else if (!grouped && !isNamed(body[i + 1]) && stepOf(body[i + 1]?.key ?? "") !== "given") break;
    }
    part.push(row);
  }
  return part;
}

function isNamed(row: Row | undefined): boolean {
  return row !== undefined && (ID.test(row.key) || SCENARIO.test(row.key));
}

/** Under a label every item is a criterion. Without one, only what is plainly written as a criterion is. */
function split(rows: readonly Row[], labelled: boolean): Draft[] {
  const drafts: Draft[] = [];
  const sentences: Draft[] = [];
  let open: Draft | undefined;
  let groupKind: Criterion["kind"];
  let aside = false;
  for (const row of rows) {
    const named = isNamed(row);
    if (!labelled && (row.kind === "heading" || (row.level === 0 && row.opens))) {
      aside = ASIDE.test(row.key) ? isLabel(row) : aside && !isLabel(row);
    }
    if (aside && !named) open = undefined;
    else if (open && continues(open, row, named)) extend(open, row);
    else if (!named && !stepOf(row.key) && isLabel(row) && !isItem(row)) {
      [open, groupKind] = [undefined, kindOf(row.key)];
    } else if (starts(row, named, labelled)) {
      open = begin(row, groupKind);
      drafts.push(open);
    } else if (labelled && row.kind === "text" && row.opens) {
      open = undefined;
      sentences.push(begin(row, groupKind));
    } else open = undefined;
  }
  // Beside a list, a paragraph is its introduction. Alone under the label, it is the criterion.
  return drafts.length > 0 ? drafts : sentences;
}

function starts(row: Row, named: boolean, labelled: boolean): boolean {
  const step = stepOf(row.key);
  if (named || step === "given") return true;
  if (row.kind === "code") return labelled && step === "when";
  if (labelled) return isItem(row) || row.kind === "cells" || step === "when" || SIGN.test(row.key) || isNumbered(row);
  return (
    isItem(row) && (/^WHEN\b/.test(row.key) || (row.opens === "number" && /\b(?:SHALL|THEN|Then)\b/.test(row.key)))
  );
}

function isNumbered(row: Row): boolean {
  return DOTTED_NUMBER.test(row.key) || /^\d{1,3}(?:[.)]|: )/.test(row.key);
}

function continues(open: Draft, row: Row, named: boolean): boolean {
  const { first, steps } = open;
  const step = stepOf(row.key);
  const inside = isItem(first) && row.kind !== "heading" && row.level >= first.level + (isItem(row) ? 1 : 0);
  if (ID.test(row.key) && (row.opens || !inside || open.id !== null)) return false;
  if (named && !inside && (open.id === null || row.kind === "heading")) return false;
  if (row.kind === "heading") return first.kind === "heading" && row.level > first.level;
  if (row.level === 0 && row.kind === "text" && ASIDE.test(row.key)) return false;
  if (inside || first.kind === "heading") return true;
  if (row.kind === "cells") return first.kind !== "cells";
  if (row.level === 0 && row.kind === "text" && (isNumbered(row) || SIGN.test(row.key))) return false;
  if (step === undefined) {
    if (!row.opens || row.kind === "code") return true;
    return (
      isItem(row) &&
      !isItem(first) &&
      (open.named || open.rows.at(-1)?.key.endsWith(":") || row.level > 1 || isSubItem(open))
    );
  }
  if (open.named && !isItem(first)) return true;
  if (step === "given") return !steps.has("when") && !steps.has("then") && (open.named || !isItem(row));
  if (step === "when") return !steps.has("then") && !steps.has("when") && (isItem(row) ? onlyGiven(open, row) : true);
  return true;
}

/** A list under a Then line spells out that result. */
function isSubItem(open: Draft): boolean {
  return open.steps.has("then") && open.rows.length > 1;
}

function onlyGiven(open: Draft, row: Row): boolean {
  return open.steps.has("given") && !(row.opens === "number" && THEN.test(row.key));
}

function extend(draft: Draft, row: Row): void {
  draft.rows.push(row);
  const step = stepOf(row.key);
  if (step) draft.steps.add(step);
  if (step === "given" && /, when\b/i.test(row.key)) draft.steps.add("when");
  if (step && THEN.test(row.key)) draft.steps.add("then");
}

function begin(first: Row, groupKind: Criterion["kind"]): Draft {
  const id = ID.exec(first.key);
  let row = after(first, (id ?? SCENARIO.exec(first.key))?.[0].length ?? 0);
  const note = KIND_NOTE.exec(row.key);
  const words = note?.[1] ?? note?.[2] ?? "";
  let kind = kindOf(words) ?? kindOf(/\(([^()]{1,40})\):?$/.exec(row.key)?.[1] ?? "");
  // A bare label says nothing more than `kind` does; one with a note stays in the text.
  if (note && kindOf(words) && !/[-–—:,、/(]/.test(words)) row = after(row, note[0].length);
  if (first.cells) {
    kind = first.cells.map((cell) => kindOf(narrow(cell.text))).find(Boolean);
    row = scenarioInColumns(first) ?? row;
  }
  const draft: Draft = {
    id: id?.[1] ?? null,
    kind: kind ?? groupKind,
    first,
    rows: [],
    named: isNamed(first),
    steps: new Set(),
  };
  extend(draft, row);
  return draft;
}

/** A table with Given, When and Then columns reads as one sentence. */
function scenarioInColumns(row: Row): Row | undefined {
  const steps = (row.cells ?? []).filter((cell) => stepOf(`${cell.header} `) && cell.text !== "");
  const text = steps.map((cell) => `${cell.header} ${cell.text}`).join(" ");
  const prose = steps.map((cell) => `${cell.header} ${cell.rows.map((part) => part.prose).join(" ")}`).join(" ");
  return steps.length > 0 ? { ...row, text, key: narrow(text), prose } : undefined;
}
