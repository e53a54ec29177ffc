import type { Statement } from "../../../spec/document.js";
import { CSV, OWN_FORMAT } from "../../../spec/format.js";
import { fold } from "../../../text/strings.js";
import { subjectOf } from "../rule.js";
import { areSideBySide, type Placed } from "./pairs/setting.js";

const STATUS = /^\W{0,6}(?:status|completed?|done|met|passed|verified)\b|✅|^\W{0,6}(?:完了|実装済|対応済)/i;

/** How sure it is that the later of two items with one id defines it again, and does not merely speak of the first. */
export function gradeRepeat(
  a: Placed,
  b: Placed,
  { restarts, isShort }: { restarts: boolean; isShort: boolean },
): "P0" | "P2" | undefined {
  if (b.document.format === OWN_FORMAT || b.document.format === CSV) return "P0";
  const isOfOneForm = formOf(a) === formOf(b);
  if (isOfOneForm && areSideBySide(a, b)) return "P0";
  if (restarts || isRestated(a.item, b.item) || STATUS.test(subjectOf(b.item))) return undefined;
  if (isOfOneForm) return isShort || follows(a, b) ? "P0" : "P2";
  return isShort ? "P2" : undefined;
}

/** The marks before an id and after it: `- **FR-1**:` is another form than `### FR-1 -`. */
function formOf({ document, item }: Placed): string {
  const line = (document.file.lines[item.line - 1] ?? "").slice(0, 300).replace(/\[[ x]\]/i, "");
  const [before = "", after = ""] = line.split(item.id ?? "", 2);
  return `${before.replace(/^\s*[*+] /, "-").replace(/[^#*|-]/g, "")} ${/^[*_\])]{0,4} ?[:：.|–—-]/.test(after)}`;
}

function isRestated(a: Statement, b: Statement): boolean {
  return fold(subjectOf(a)) === fold(subjectOf(b)) && fold(subjectOf(a)) !== fold(a.id ?? "");
}

/** The count runs on across a heading, with no other item between the two. */
function follows(a: Placed, { document, item }: Placed): boolean {
  const items: readonly Statement[] = "criteria" in item ? document.stories : document.requirements;
  return items[items.indexOf(item) - 1] === a.item;
}
