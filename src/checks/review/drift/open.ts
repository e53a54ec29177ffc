import { type Claim, citeClaim } from "./claims.js";
import { isUnticked } from "./done.js";

const PUT_OFF =
  /\b(?:not yet|until [^.]{1,80} (?:implemented|built|exists?|ready)|(?:in the|for) future|future (?:story|epic|phase|release|work)|deferred|to be (?:built|added|created|implemented)|TODO|TBD|coming soon|out of scope)\b|\((?:future|planned|optional)\b|未実装|将来|今後/i;
/** Before a name: it is one choice or one example, or is done without. */
const ONE_OF =
  /(?:\bor|\be\.g\.,?|\bsuch as|\blike|\bfor example,?|\bwithout|\bnot?|\bnever)(?: [a-z]{1,12}){0,2} ["'“]?$|\((?:e\.g\.|for example|such as)[^)]{0,70}$|例えば、? ?$/i;
const OR_ELSE = /^["'”]?(?: [a-z]{1,12})? \(or /i;
/** Before a name: it is still to be made. */
const TO_MAKE =
  /(?:\bnew|^(?:create|add|implement|build))(?: (?:an?|the|new|api|rest|endpoint|route|page|table|migration|at)\b:?){0,4} ["'“(]?$|(?:新規|新しい)の? ?$/i;
const MADE_AFTER = /^ ?\(new\)|^[^。]{0,12}を(?:新規|新設|追加|作成)/i;

const PROPOSAL = /(?:^|\/)openspec\/changes\/(?!archive\/)/;

/** Whether the text itself leaves the name open, or says that it is still to be built. Its absence is then no news. */
export function isOpen(claim: Claim, written: string): boolean {
  const { text, file, statement } = claim;
  const at = text.indexOf(written);
  const before = text.slice(Math.max(0, at - 80), at).replace(/\b(?:GET|POST|PUT|PATCH|DELETE) $/, "");
  const after = text.slice(at + written.length, at + written.length + 40);
  if (PUT_OFF.test(text) || ONE_OF.test(before) || OR_ELSE.test(after)) return true;
  const lines = [statement.line, citeClaim(claim, written).line].map((line) => file.lines[line - 1] ?? "");
  return (
    (claim.isPlanned ||
      PROPOSAL.test(file.path) ||
      TO_MAKE.test(before) ||
      MADE_AFTER.test(after) ||
      lines.some(isUnticked)) &&
    !claim.isDone()
  );
}
