/** The text of one cell as rows: plain lines, markdown or Jira's wiki markup, with lists on one line or on many. */
import { afterLabel, CRITERIA_LABEL, isCriteriaLabel, isLabel } from "../labels.js";
import { tidy, toRow } from "../markup.js";
import { narrow, type Row } from "../rows.js";
import { stepOf } from "../steps.js";

const MARKER = /^(?:([*#]{1,6}|[-–—+]{1,4}) |[•・●◦▪]|(\(?\d{1,3}[.)](?!\d)|[①-⑳])|(?=\[[ xX]\] )|-(?=\p{L}))/u;
const HEADING = /^h([1-6])\. /;
const LABEL = "(?:acceptance(?: criteria)?|acs?|受け?入れ?(?:基準|条件))";
const LABEL_BEFORE_TEXT = new RegExp(String.raw`^${LABEL}: ?(?=\S)`, "i");
const BREAK = new RegExp(String.raw`<br ?/?>|</(?:p|div|li)>|\\n(?![a-z])|(?<=[.。|]) ?(?=${LABEL}[:：])`, "i");
const MACRO = /\{(?:code|noformat|panel|color|quote)(?::[^{}]{0,80})?\}|<\/?(?:ul|ol|div|p)\b[^<>]{0,300}>/gi;

/** `line` is the line of the file that the cell starts on. In a list, a line needs no bullet to be an item. */
export function cellRows(cell: string, line: number, isList: boolean): Row[] {
  const lines = tidy(cell)
    .split("\n")
    .flatMap((text, i) => text.split(BREAK).map((part) => ({ text: withoutMacros(part), line: line + i })))
    .filter(({ text }) => text.trim() !== "");
  const plainAt = (at: number) => toRow("text", lines[at]?.text ?? "", 0, 0);
  // One line between a criteria label and the next label is the whole list.
  const isLoneList = (at: number) =>
    /[;；]/.test(lines[at]?.text ?? "") &&
    at > 0 &&
    afterLabel(plainAt(at - 1), CRITERIA_LABEL)?.text === "" &&
    (at === lines.length - 1 || isLabel(plainAt(at + 1)));
  const pieces = lines.flatMap(({ text, line }, at) =>
    (isLoneList(at) ? asItems(text) : itemsOnLine(text, isList && lines.length === 1)).map((text) => ({ text, line })),
  );
  const hasMarkers = pieces.some(({ text }) => MARKER.test(narrow(text).trim()));
  const rows: Row[] = [];
  let indents: number[] = [];
  for (const { text, line } of pieces) {
    const words = text.trim();
    const indent = text.length - text.trimStart().length;
    const heading = HEADING.exec(words);
    const marker = MARKER.exec(narrow(words));
    const rest = words.slice((heading ?? marker)?.[0].length ?? 0);
    const plain = toRow("text", rest, line, 0, "block");
    // `## Acceptance Criteria` is a heading in markdown, though `##` marks a nested item in Jira.
    const isTitle =
      marker?.[1]?.startsWith("#") && (isCriteriaLabel(plain) || (marker[1] !== "#" && !rows.at(-1)?.level));
    if (heading || isTitle) rows.push({ ...plain, kind: "heading", level: 2 });
    else if (marker) {
      indents = [...indents.filter((outer) => outer < indent - 1), indent];
      const level = indents.length + (marker[1]?.length ?? 1) - 1;
      rows.push({ ...plain, level, opens: marker[2] ? "number" : "bullet" });
    } else if (isList && !hasMarkers && !plain.key.endsWith(":")) rows.push({ ...plain, level: 1, opens: "bullet" });
    else if (indent > 0 && indents.length > 0) rows.push({ ...plain, level: indents.length, opens: undefined });
    else rows.push(plain);
  }
  return rows.filter((row) => row.text !== "");
}

function withoutMacros(text: string): string {
  return text.replace(MACRO, "").replace(/<li\b[^<>]{0,300}>/gi, "- ");
}

/** Splits `- a. - b.` and `1. a 2. b`. Where a line is the whole list, `a; b` and `a | b` too. */
function itemsOnLine(line: string, isWholeList: boolean): string[] {
  const text = line.trim();
  const key = narrow(text);
  const label = LABEL_BEFORE_TEXT.exec(key)?.[0];
  return label ? [label, ...asItems(text.slice(label.length))] : piecesOf(line, isWholeList);
}

function asItems(line: string): string[] {
  const items = piecesOf(line, true);
  return items.map((item) => (items.length === 1 || MARKER.test(narrow(item).trim()) ? item : `- ${item}`));
}

function piecesOf(line: string, isWholeList: boolean): string[] {
  const text = line.trim();
  const key = narrow(text);
  const cuts = numberedCuts(key) ?? bulletCuts(key, isWholeList);
  if (cuts.length > 0) return [0, ...cuts].map((from, i) => text.slice(from, cuts[i]).replace(/[;|] ?$/, ""));
  if (!isWholeList) return [line];
  const scenarios = text.split(/(?<=[.;|]) (?=Given\b)/);
  return stepOf(key) === "given" ? scenarios : splitOutsideBrackets(text);
}

/** Only a count that runs on from 1 is a list: "at most 5. Then" is not. */
function numberedCuts(key: string): number[] | undefined {
  const cuts: number[] = [];
  for (const match of key.matchAll(/(?<=^|[ ;。])(?:\(?(\d{1,3})[.)](?!\d)|AC[- ]?(\d{1,3})[:.])/gi)) {
    if (Number(match[1] ?? match[2]) === cuts.length + 1) cuts.push(match.index);
  }
  return cuts[0] === 0 ? cuts.slice(1) : undefined;
}

function bulletCuts(key: string, isWholeList: boolean): number[] {
  // A dash also joins the halves of a sentence, and ・ the words of a Japanese one.
  const afterStop = /(?<=[.;!?。] ?)(?:[-–—*] |・)/g;
  const pattern = key.startsWith("•")
    ? /•/g
    : isWholeList && key.search(afterStop) < 0
      ? /(?<= )(?:[-–—*] (?=\p{Lu})|・)/gu
      : afterStop;
  return /^[-–—*•・]/.test(key) ? [...key.matchAll(pattern)].map(({ index }) => index).filter(Boolean) : [];
}

function splitOutsideBrackets(text: string): string[] {
  const parts = text.match(/(?:\([^()]{0,200}\)|"[^"]{0,200}"|`[^`]{0,200}`|&\w{2,6};|[^;；|]){1,5000}/g) ?? [];
  return parts.map((part) => part.trim());
}
