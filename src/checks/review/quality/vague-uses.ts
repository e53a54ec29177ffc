import type { Prose } from "../../../spec/document.js";
import { stepOf } from "../../../spec/steps.js";
import type { Say } from "../../../text/locale.js";
import { allMatches } from "../../../text/strings.js";
import { ownWords } from "../words.js";
import { CLASSIC, type Gap, KINDRED } from "./vague-lists.js";

export interface VagueUse {
  /** The word as listed, the same for `proper` and `Properly`. */
  readonly word: string;
  readonly written: string;
  readonly line: number;
  readonly gap: Gap;
  readonly isClassic: boolean;
  readonly isInReason: boolean;
  /** Where it starts in the own words of its line. */
  readonly at: number;
}

const ENTRIES = [CLASSIC, KINDRED]
  .flatMap((list) =>
    (Object.keys(list) as Gap[]).flatMap((gap) =>
      (list[gap] ?? []).map((entry) => {
        const [word, pattern] = typeof entry === "string" ? [entry, entry] : entry;
        return { word, gap, pattern, isClassic: list === CLASSIC };
      }),
    ),
  )
  .sort((a, b) => Number(isEnglish(b)) - Number(isEnglish(a)));
const groups = (entries: typeof ENTRIES) => entries.map(({ pattern }) => `(${pattern})`).join("|");
const VAGUE = new RegExp(
  String.raw`(?<![\w/.-])(?=[a-z])(?:${groups(ENTRIES.filter(isEnglish))})(?![\w/-])|(?=[ぁ-龠])(?:${groups(ENTRIES.filter((entry) => !isEnglish(entry)))})`,
  "gi",
);
/** The meaning follows the word: "adequate contrast (4.5:1)", "appropriate labels: A, B". */
const SPELLED_OUT =
  /^(?: [\w-]{1,20}){0,3}(?: ?\((?:[^()]{0,12}\d|e\.g|[^()]{1,40}(?:,| or ))|: (?!$)| (?:of )?at (?:least|most) \d)/i;
const TIME_AFTER = /^[ ,、(]{1,3}(?:(?:within|under|in|every|<) ?)?\d/i;
const TIME_BEFORE = /\d ?(?:ミリ秒|秒|分|時間|日)(?:以内|ごと|おき)[にで、]{0,2}$/;
const REASON = /\bso (?:that|I|we|\w{2,20} can)\b|\bin order to\b|なぜなら|これにより|(?<=たい。|しい。|ことで、)/i;
const PURPOSE = /\bso (?:that|they|users|I)\b|\bin order to\b|, (?:enabling|allowing)\b/i;
/** "As a user with many projects" describes a person. */
const ROLE = /^as an? (?:(?! I | we )[^,]){1,120}|^[^。]{1,60}?として/i;
/** Of the classic words, real reasons use these freely and harmlessly. */
const HOPES = new Set([
  "quickly",
  "soon",
  "appropriate",
  "adequate",
  "proper",
  "some",
  "lots of",
  "すぐに",
  "早く",
  "適切に",
  "など",
]);

function isEnglish({ word }: { word: string }): boolean {
  return /^[a-z]/.test(word);
}

/**
 * The vague words of these lines. A story's telling and a title are read more kindly than a criterion.
 * Our own format `isStrict`, and has no room for examples.
 */
export function vagueUses(prose: readonly Prose[], part: "telling" | "title" | "rule", isStrict: boolean): VagueUse[] {
  const uses: VagueUse[] = [];
  let isPastRequest = part === "title";
  for (const { line, text, step } of prose) {
    const words = ownWords(text);
    const hopeFrom: number = isPastRequest ? 0 : words.search(part === "telling" ? REASON : PURPOSE);
    const roleEnd = part === "telling" && !isStrict ? (ROLE.exec(words)?.[0].length ?? 0) : 0;
    const kind = step ?? stepOf(words);
    for (const match of allMatches(words, VAGUE)) {
      const entry = ENTRIES.find((_, i) => match[i + 1] !== undefined);
      if (!entry || isName(match) || isMeasured(match, entry.gap) || endsExamples(match, isStrict)) continue;
      if (match.index < roleEnd) continue;
      const isInReason = hopeFrom >= 0 && match.index >= hopeFrom;
      if (isInReason && isHope(match, entry)) continue;
      // "Given some orders" only sets the scene, and any number will do.
      if (!isStrict && entry.word === "some" && kind === "given" && !isLast(match)) continue;
      const { word, gap, isClassic } = entry;
      uses.push({ word, written: match[0], line, gap, isClassic, isInReason, at: match.index });
    }
    isPastRequest = part !== "rule" && hopeFrom >= 0;
  }
  return uses;
}

/** "So that I can quickly choose" is a hope, not a thing to build. A reason that trails off in the word rests on it. */
function isHope(match: RegExpExecArray, { word, gap, isClassic }: (typeof ENTRIES)[number]): boolean {
  if (gap === "loophole" || (isClassic && !HOPES.has(word))) return false;
  return !isLast(match) || (!isClassic && gap === "quality");
}

function isLast({ 0: word, index, input }: RegExpExecArray): boolean {
  return /^[ .。]{0,3}$/.test(input.slice(index + word.length, index + word.length + 4));
}

function isMeasured({ 0: word, index, input }: RegExpExecArray, gap: Gap): boolean {
  const after = input.slice(index + word.length, index + word.length + 100);
  if (gap === "time") return TIME_AFTER.test(after) || TIME_BEFORE.test(input.slice(Math.max(0, index - 12), index));
  return (gap === "standard" || gap === "quality") && SPELLED_OUT.test(after);
}

/** After "e.g." or code samples, or at the end of a bracket, "etc." marks examples of something already named. */
function endsExamples({ 0: word, index, input }: RegExpExecArray, isStrict: boolean): boolean {
  if (!/^(?:etc|and so on|など|等)$/i.test(word)) return false;
  const before = input.slice(Math.max(0, index - 200), index);
  // 「API キーなどの機密情報」names the class after its examples.
  if (!isStrict && /^の[一-龠ァ-ヶ]/.test(input.slice(index + word.length, index + word.length + 2))) return true;
  if (!isStrict && /[など等]/.test(word) && /(?<!")… ?$/.test(before)) return true;
  const closes = /^\.?\)/.test(input.slice(index + word.length, index + word.length + 2));
  return (
    /(?:\be\.g\.|\bfor example|\bsuch as|例えば|例:)[^)。]*$|…[,、] ?…[,、]? ?$/i.test(before) ||
    (closes && (!isStrict || /\([^,、・/()]*$|…[,、]? ?$/.test(before)))
  );
}

/** A capital in mid-sentence, next to another, makes a name: "the Fast Checkout button". */
function isName({ 0: word, index, input }: RegExpExecArray): boolean {
  return /^[A-Z][a-z]/.test(word) && /^ [A-Z][a-z]/.test(input.slice(index + word.length, index + word.length + 3));
}

export function advice({ written, gap }: VagueUse, say: Say): string {
  const wanted = {
    standard: say("the exact behaviour or value that is expected", "期待する動作や値そのもの"),
    time: say(
      'a time, an interval or a trigger, such as "within 2 seconds"',
      "「2 秒以内」のような時間、間隔または条件",
    ),
    list: say("the full list", "対象をすべて挙げた一覧"),
    amount: say("a number or a range", "具体的な数や範囲"),
    quality: say('something to measure, such as "in at most 3 steps"', "「3 操作以内」のような測定できる基準"),
    loophole: say("the exact cases in which it holds", "それが当てはまる条件"),
  }[gap];
  return say(`Replace "${written}" with ${wanted}.`, `「${written}」を${wanted}に置き換えてください。`);
}
