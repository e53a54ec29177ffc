import type { Statement } from "../../../spec/document.js";
import type { Say } from "../../../text/locale.js";
import { ownWords } from "../words.js";

type Gap = "standard" | "time" | "list" | "amount" | "quality";

export interface VagueUse {
  /** The word as listed, the same for `proper` and `Properly`. */
  readonly word: string;
  readonly written: string;
  readonly line: number;
  /** What the word leaves unsaid. */
  readonly gap: Gap;
}

const QUANTITY = String.raw`(?<!\b(?:how|as|too|so) )`;

/** Each word, with a pattern where some of its uses are harmless. */
const WORDS: Readonly<Record<Gap, readonly (string | [word: string, pattern: string])[]>> = {
  standard: [
    ["appropriate", "appropriate(?:ly)?"],
    ["adequate", "adequate(?:ly)?"],
    ["proper", "proper(?:ly)?(?! (?:nouns?|names?|subsets?|case))"],
    ["適切に", "(?<!不)適切[にな]"],
    ["十分に", "(?<![不一二三四五])十分[にな]"],
    "妥当な",
    "合理的に",
  ],
  time: [
    "periodically",
    "regularly",
    ["as needed", "(?<!(?:many|much|long|often) \\w{0,20} ?)as needed"],
    ["quickly", `${QUANTITY}quickly`],
    ["soon", "(?<!\\b(?:how|too|coming|expiring|due) )(?<!\\bas (?=soon as (?!possible)))soon"],
    [
      "fast",
      `${QUANTITY}(?<!\\bfail(?:s|ed|ing)? )fast(?! (?:forward|path|mode|track|lane|food|refresh|travel|charg))`,
    ],
    "適宜",
    "定期的に",
    "必要に応じて",
    "随時",
    ["時々", "時々(?!刻)"],
    "速やかに",
    ["すぐに", "(?<!まっ|真っ)すぐに"],
    ["早く", "(?<!より|最も)早く(?!とも)"],
    ["遅く", "(?<!より|最も)遅く(?!とも)"],
  ],
  list: [
    "etc",
    "and so on",
    "various",
    ["など", "など(?!う)"],
    ["等", "(?<![平均同対高初中上劣優何彼不一二三\\d])等(?![し価价待于級号分幅間式辺々])"],
    ["その他", "その他(?=の)"],
    "各種",
  ],
  amount: [
    ["some", "(?<!\\b(?:if|when|while|only) )some(?! (?:of|but|or all)\\b)(?![^.]{0,100}\\bothers?\\b)"],
    ["many", `${QUANTITY}(?<!\\b(?:to|has|have|one or) )many(?! (?:to|of)\\b)`],
    ["few", `${QUANTITY}few`],
    "lots of",
    "いくつかの",
    ["多い", "(?<!より[も]?|最も|一番)多い(?![順方])"],
    ["少ない", "(?<!より[も]?|最も|一番)少ない(?![順方])"],
    "大量の",
    "少量の",
  ],
  quality: [
    ["high-quality", "high[- ]quality"],
    ["user-friendly", "user[- ]friendly"],
    ["intuitive", "intuitive(?:ly)?"],
    "高品質",
    ["使いやすい", "使いやす[いく]"],
    ["見やすい", "見やす[いく]"],
    "シンプルな",
  ],
};

const ENTRIES = (Object.keys(WORDS) as Gap[]).flatMap((gap) =>
  WORDS[gap].map((entry) => {
    const [word, pattern] = typeof entry === "string" ? [entry, entry] : entry;
    return { word, gap, source: /^[a-z]/.test(word) ? `(?<![\\w/.-])${pattern}(?![\\w/-])` : pattern };
  }),
);
const VAGUE = new RegExp(ENTRIES.map(({ source }) => `(${source})`).join("|"), "gi");
const FIGURE = /\d ?(?:ms|s|sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|fps)\b|\d ?(?:ミリ秒|秒|分|時間|日)/i;
/** A story's reason is a hope, not a thing to build or test. */
const REASON = /\bso (?:that|I|we)\b|\bin order to\b|なぜなら|(?<=たい。)/i;

/** The vague words of a statement. In a story's telling, those of its reason are left alone. */
export function vagueUses(statement: Statement, isTelling: boolean): VagueUse[] {
  const uses: VagueUse[] = [];
  const hasFigure = FIGURE.test(statement.text.normalize("NFKC"));
  for (const { line, text } of statement.prose) {
    const words = ownWords(text);
    const reason = isTelling ? words.search(REASON) : -1;
    for (const match of (reason < 0 ? words : words.slice(0, reason)).matchAll(VAGUE)) {
      const entry = ENTRIES.find((_, i) => match[i + 1] !== undefined);
      if (!entry || (entry.gap === "time" && hasFigure) || isName(match)) continue;
      if (entry.gap === "list" && endsExamples(match)) continue;
      uses.push({ word: entry.word, written: match[0], line, gap: entry.gap });
    }
    if (reason >= 0) break;
  }
  return uses;
}

/** After "e.g.", a code sample or one instance in brackets, "etc." marks examples of something already named. */
function endsExamples({ 0: word, index, input }: RegExpExecArray): boolean {
  if (!/^(?:etc|and so on|など|等)$/i.test(word)) return false;
  const before = input.slice(Math.max(0, index - 200), index);
  const closes = input[index + word.length] === ")";
  return (
    /(?:\be\.g\.|\bfor example|例えば|例:)[^)。]*$|(?<!")…[,、]? ?$/i.test(before) ||
    (closes && /\([^,、・/()]*$/.test(before))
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
  }[gap];
  return say(`Replace "${written}" with ${wanted}.`, `「${written}」を${wanted}に置き換えてください。`);
}
