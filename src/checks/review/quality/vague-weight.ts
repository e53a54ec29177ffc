/** Which vague words are worth a finding in a spec, where other lines often make them concrete. */
import type { Prose, Story } from "../../../spec/document.js";
import { stepOf } from "../../../spec/steps.js";
import { hollowIn } from "../testability/hollow.js";
import { ownWords } from "../words.js";
import type { SpelledOut } from "./spelled-out.js";
import { type VagueUse, vagueUses } from "./vague-uses.js";

interface Placed extends VagueUse {
  readonly before: string;
  readonly after: string;
  /** It stands in a Given, a When or an If. */
  readonly isSetup: boolean;
  readonly endsStatement: boolean;
  readonly result: string;
}

const words = (list: string) => new Set(list.split(/,\s+/));
/** Vague in almost any sentence. */
const PLAIN = words(`appropriate, adequate, user-friendly, intuitive, quickly, promptly, timely, asap, periodically,
  regularly, occasionally, from time to time, as needed, as necessary, if possible, as far as possible, and so on,
  and so forth, 適切に, 適当に, 適宜, 必要に応じて, 定期的に, 随時, 速やかに, 迅速に, できるだけ, 使いやすい`);
/** Vague where they are all that is said of the result. */
const AS_RESULT = words(`proper, fast, soon, rapidly, frequently, efficient, easily, seamless, robust,
  scalable, high-quality, gracefully, etc, など, 等, 十分に, 妥当な, すぐに, すばやく, 高品質, 見やすい, 分かりやすい`);
/** Vague where there is something to measure or to count. */
const AS_MEASURE = words("sufficient, reasonable, acceptable, suitable");
const AS_COUNT = words(
  "some, many, few, several, various, lots of, numerous, a large number of, いくつかの, 大量の, 多数の",
);

const REACH = 150;
/** In a longer result, one loose word stands among much that can be tested. */
const LONGEST_RESULT = 130;
/** Criteria of more letters than this, about four sentences, make a wish concrete. */
const THIN_CRITERIA = 320;
const SETS_UP = /^(?:\d[\d.]{0,8} )?(?:given|when|if|while|where)\b|^(?:前提|もし)/i;
const RESPONDS = /\b(?:then|shall|must|should|will)\b|期待結果|ならば|場合|とき/i;
const ENDS_CLAUSE = /^(?: (?:way|manner|fashion))?(?: ?(?:[.,;|。]|$)| (?:and|so)\b)/;
const ENDS_LINE = /^(?: (?:way|manner|fashion))?[ .。]{0,3}$/;
const ENDS_WISH = /^(?: (?:way|manner|fashion))?(?:[ .,]{0,3}$|,? so\b)/;
/** A bracket, a list, a name in code or the means follows, and says what the word stands for. */
const SPELLED_OUT =
  /^[^.;。]{0,50}(?:\((?!optional|if |for )|:|[—–]| - |…|\b(?:based on|according to|matching|following|per|including|such as|like|using|via|by|indicating|suggesting|explaining|stating)\b)/i;
const NAMED_STANDARD = /\b(?:WCAG|RFC ?\d|ISO ?\d|OWASP|PEP ?\d|semver)|に(?:合致する|対応する|基づく|応じた)適切/i;
/** The protocol or the case at hand says which one that is. */
const DETERMINED =
  /^ (?:[\w-]{1,20} )?(?:status|codes?|HTTP|headers?|headings?|types?|languages?|locales?|endpoints?|handlers?|pages?|screens?|routes?|parsers?|currenc\w{1,3}|tests?)\b|^ ?(?:(?:API|HTTP) ?)?(?:エンドポイント|ステータス|型|Content-Type|Cache-Control)/i;
/** The word tells what the requirement is good for: "an index for fast queries". */
const PURPOSE =
  /\b(?:for|(?<!\b(?:want|need|able|has|have|users?) )to(?: (?:enable|allow|ensure|support|keep|help|maintain|handle)(?: \w{1,20},?){0,4})?|(?:ensuring|enabling|allowing)(?: \w{1,20},?){0,3}) $/i;
/** What is only allowed needs no exact condition. */
const OPTIONAL = /\b(?:may|can|could|optional(?:ly)?|only)\b[^.]{0,80}$/i;
const FIGURE = /\d ?(?:ms|s|secs?|seconds?|minutes?|hours?|days?|fps|px|%|ミリ秒|秒|分|時間|件)(?![a-z])/i;
/** "Properly" adds nothing to "is saved". It hides something only where it stands for a behaviour or a policy. */
const POLICY =
  /^ (?:[\w-]{1,20} )?(?:handl\w{1,3}|errors?|messages?|feedback|security|validation|recovery|fallbacks?|logging|formatting|permissions|spacing|contrast|manner|way)\b/i;
/** After "with", "appropriate" only colours a result that is already stated, unless it is about one of these. */
const ADJUNCT = /(?:\b(?:with|to|in|into|on|at|and|or|through|using)|[,(]) ?$/i;
const SHOWN = /^ (?:[\w-]{1,20} ){0,2}(?:errors?|messag\w{1,3}|feedback|warnings?|indicators?|styling|details?)\b/i;
const MESSAGE = /^(?: [\w-]{1,20}){0,2} (?:messag|notif|explan)|^(?:エラー)?メッセージ/i;
const MEASURE =
  /^ (?:[\w-]{1,20} )?(?:time\w{0,5}|limits?|performance|contrast|speed|latency|size|levels?|amount|number|period|range|capacity|quality|accuracy)\b/i;
/** Code, quoted text, a bracket or a figure gives a tester something exact beside the loose word. */
const EXACT = /[…(（]|\b\d{2}/;
/** Before other nouns, as in "appropriate subtitle tracks", the word means "the matching". */
const LEFT_OPEN =
  /^(?: [\w-]{1,20}){0,2} (?:actions?|measures|steps|respons\w{1,2}|behaviou?r|exceptions?|timeouts?|limits?|labels?|roles?|states?|values?|data|information|results?|content|experience|interface|notifications?)\b/i;
const BINDS = /\b(?:shall|must|should|then)\b/i;
const DEMANDS = /\b(?:shall|must|should) (?:\w{2,20} ){1,2}(?:a )?$/i;

/** The words that stand for the result or the scope of a criterion or a requirement. */
export function inRule(prose: readonly Prose[], elsewhere: SpelledOut): Placed[] {
  const uses = placed(prose, "rule");
  const hollow = uses.length > 0 ? hollowIn(prose)?.words : undefined;
  return uses.filter((use) => {
    // That is the finding of `unobservable-result`.
    if (!PLAIN.has(use.word) && hollow?.includes(use.written)) return false;
    const { word, isSetup, isInReason, endsStatement, before } = use;
    // "Collect the name as required" makes a field mandatory.
    if (/^as required$/i.test(use.written)) return false;
    if (PLAIN.has(word) && endsStatement && !isInReason && !/\bMAY\b/.test(before)) return true;
    // No other part of a long result says when or how often.
    const isTiming = use.gap === "time" && PLAIN.has(word);
    if (sizeOf(use.result) > LONGEST_RESULT && !SHOWN.test(use.after) && !isTiming) return false;
    if (isSetup || isInReason || isSettled(use) || isOutweighed(use, elsewhere)) return false;
    return PLAIN.has(word) || isAllThatIsSaid(use);
  });
}

/** The plainly vague words of a story's request, unless its criteria are likely to settle them. */
export function inWish({ prose, criteria }: Story, elsewhere: SpelledOut): VagueUse[] {
  const isThin = criteria.reduce((sum, { text }) => sum + sizeOf(text), 0) <= THIN_CRITERIA;
  return placed(prose, "telling").filter((use) => {
    if (use.isInReason || !PLAIN.has(use.word)) return false;
    if (use.gap === "time" && criteria.length > 0 && elsewhere.times && !use.endsStatement) return false;
    return ENDS_WISH.test(use.after) || (isThin && !isSettled(use) && !isOutweighed(use, elsewhere));
  });
}

/** An OpenSpec requirement sums up its scenarios, which settle every word but one that it trails off in. */
export function inSummary({ prose, criteria }: Story, elsewhere: SpelledOut): VagueUse[] {
  const uses = inRule(prose, elsewhere);
  return criteria.length === 0 ? uses : uses.filter(({ endsStatement }) => endsStatement);
}

/** Exact words in the same result, or all through the document, leave a loose one little to decide. */
function isOutweighed({ word, gap, before, after, result }: Placed, elsewhere: SpelledOut): boolean {
  if (gap === "time" && PLAIN.has(word)) return /\([^)]*$/.test(before);
  if (elsewhere.most || EXACT.test(result)) return true;
  if (MESSAGE.test(after)) return elsewhere.messages;
  if (/^(?:efficient|easily)$/.test(word) && !BINDS.test(before)) return true;
  if (/^ (?:colou?r )?contrast/i.test(after)) return elsewhere.contrast;
  if (/^(?:fast|efficient|acceptable|reasonable)$/.test(word)) return elsewhere.times;
  // An open list matters where it bounds an obligation. Chinese has 等 too, but is no language of these lists.
  return gap === "list" && !(word === "等" || word === "など" ? /[ぁ-ん]/.test(before + after) : BINDS.test(before));
}

function isSettled({ word, written, gap, before, after }: Placed): boolean {
  if (gap === "list") return /[(（][^)）]*$|例|\/\//.test(before);
  if (gap === "loophole" || /^(?:as |必要に|適宜)/.test(word) || /\b(?:as|where|when|if) $/.test(before))
    return OPTIONAL.test(before) || /\([^)]*$/.test(before);
  if (PURPOSE.test(before) || (!ENDS_CLAUSE.test(after) && SPELLED_OUT.test(after))) return true;
  if (gap === "time") return FIGURE.test(after) || /\binterval|\bconfigur|間隔/i.test(after);
  if (word === "appropriate" && /^ (?!and\b)/.test(after) && !/ly$/.test(written)) {
    if (/^ (?:for|to)\b/.test(after)) return true;
    const isOpen = !ADJUNCT.test(before) && (LEFT_OPEN.test(after) || MEASURE.test(after));
    if (!isOpen && !POLICY.test(after) && !SHOWN.test(after)) return true;
  }
  // "The appropriate folder" is whichever one applies.
  const isChosen = /\bthe (?:most )?$/i.test(before) && !POLICY.test(after);
  return isChosen || (gap === "standard" && DETERMINED.test(after)) || NAMED_STANDARD.test(before + written + after);
}

function isAllThatIsSaid({ word, gap, before, after }: Placed): boolean {
  if (FIGURE.test(before + after)) return false;
  if (AS_MEASURE.has(word)) return MEASURE.test(after);
  if (AS_COUNT.has(word)) return DEMANDS.test(before) || /^[^。、]{1,20}(?:こと|ならない)。?$/.test(after);
  if (!AS_RESULT.has(word)) return false;
  // To stop "gracefully" is a term of art.
  if (word === "gracefully" && !/\b(?:handl|degrad)/i.test(before)) return false;
  if (word === "proper") return POLICY.test(after) || (ENDS_LINE.test(after) && BINDS.test(before));
  if (/^[a-z]/.test(word)) return ENDS_CLAUSE.test(after) && !before.endsWith("(");
  // Only after several items does 等 leave a list open; after one it gives an example.
  return gap === "list"
    ? /[、,・][^、,・。]{1,15}$/.test(before) && /^(?:を(?!.*ない。?$)|。|$)/.test(after)
    : after.length < 25;
}

/** In letters, of which a Japanese character is worth two. */
function sizeOf(text: string): number {
  return text.length * (/[ぁ-ヿ]/.test(text) ? 2 : 1);
}

function placed(prose: readonly Prose[], part: "rule" | "telling"): Placed[] {
  const uses = vagueUses(prose, part, false);
  if (uses.length === 0) return [];
  let isInSetup = false;
  const lines = new Map(
    prose.map(({ line, text, step }, i) => {
      const own = ownWords(text);
      const kind = step ?? stepOf(own);
      const opens = kind === "given" || kind === "when" || SETS_UP.test(own);
      const isSetup = kind !== "then" && (opens || (isInSetup && (kind === "and" || /^\p{Ll}/u.test(own))));
      // Without a keyword, a comma brings in the result of a whole sentence.
      const response = [own.search(RESPONDS), prose.length === 1 ? own.indexOf(",") : -1].find((at) => at >= 0);
      isInSetup = isSetup && response === undefined;
      const resultAt = isSetup ? (response ?? own.length) : 0;
      // A line that was wrapped carries on below.
      const next = prose[i + 1]?.text ?? "";
      const rest = /^[\p{Ll}(]/u.test(next) && !stepOf(next) ? ` ${ownWords(next.slice(0, REACH))}` : "";
      return [line, { own, resultAt, rest, isLast: i === prose.length - 1 }];
    }),
  );
  return uses.flatMap((use) => {
    const { own = "", resultAt = 0, rest = "", isLast = false } = lines.get(use.line) ?? {};
    const end = use.at + use.written.length;
    const after = own.slice(end, end + REACH) + rest;
    const before = own.slice(Math.max(0, use.at - REACH), use.at);
    const result = own.slice(Math.max(resultAt, own.search(RESPONDS)), resultAt + 2 * REACH) + rest;
    const endsStatement = isLast && ENDS_LINE.test(after);
    return { ...use, before, after, isSetup: use.at < resultAt, endsStatement, result };
  });
}
