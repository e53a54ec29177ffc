import type { Document, Statement, Story } from "../../../spec/document.js";
import { CSV, GHERKIN } from "../../../spec/format.js";
import { narrow } from "../../../spec/rows.js";

const DONE = "done|completed?|implemented|shipped|released|delivered|完了|実装済み?|リリース済み?";
const MARKUP = /[*_`>#|]|\p{Extended_Pictographic}\uFE0F?/gu;
const STATUS = /^[\s-]{0,10}(?:status|state|ステータス|状態|状況) {0,5}(?:[: ] {0,5}(.{0,80})|$)/i;
const SAYS_DONE = new RegExp(`^(?:${DONE})(?![a-z]|条件|予定)`, "i");
const IN_TITLE = new RegExp(`✅|[([【](?:status: ?)?(?:${DONE})[)\\]】]`, "i");
const IN_CELL = new RegExp(`(?:^|[,;|\\t]) ?"?(?:${DONE})"? ?(?:[,;|\\t]|$)`, "im");
const TICKED = /^\s{0,20}(?:[-*+]|\d{1,3}\.) \[x\]/i;
const UNTICKED = /^\s{0,20}(?:(?:[-*+]|\d{1,3}\.) ){1,2}\[ \]/;
/** Beside these keys of front matter, "complete" is said of writing the plan. */
const WORKFLOW = /^(?:stepsCompleted|workflowType|inputDocuments):/;

/** Whether a story or statement claims to be built: by its own status, its ticked boxes, or its document's status. */
export function isDone({ file, format, stories, requirements }: Document, item: Statement | Story) {
  const lineAt = (line: number) => narrow(file.lines[line - 1] ?? "");
  const own = file.lines.slice(item.line - 1, item.endLine);
  if (format === CSV) return IN_CELL.test(own.join("\n"));
  if (format === GHERKIN) return new RegExp(`@(?:${DONE})(?!\\S)`, "i").test(lineAt(item.line - 1));
  const first = lineAt(item.line);
  if (IN_TITLE.test(first) || TICKED.test(first) || (first.startsWith("|") && IN_CELL.test(first))) return true;
  const criteria = "criteria" in item ? item.criteria : [];
  const start = Math.min(stories[0]?.line ?? item.line, requirements[0]?.line ?? item.line);
  const head = file.lines.slice(0, Math.min(start - 1, 40));
  return (
    statusIn(own) ??
    ((criteria.length > 0 && criteria.every(({ line }) => TICKED.test(lineAt(line)))) ||
      (!head.some((line) => WORKFLOW.test(line)) && (statusIn(head) ?? false)))
  );
}

export function isUnticked(line: string): boolean {
  return UNTICKED.test(line);
}

/** `undefined` where no status is given. A status may stand under a heading of that name. */
function statusIn(lines: readonly string[]): boolean | undefined {
  const bare = lines.map((line) => narrow(line.slice(0, 200)).replace(MARKUP, " ").trim()).filter(Boolean);
  const at = bare.findIndex((line) => STATUS.test(line));
  if (at < 0) return undefined;
  const value = STATUS.exec(bare[at] ?? "")?.[1]?.replace(/^[: "']+/, "");
  return SAYS_DONE.test(value || (bare[at + 1] ?? ""));
}
