/** Names criteria that have no word in common, after the things that set each of them apart. */
import { singular, wordsOf } from "../../plan/words.js";
import type { Criterion, Story } from "../../spec/document.js";
import { groupBy, uniqueBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";
import { keyOf, phrasesIn, tokensOf } from "./phrases.js";

export type Namer = (criteria: readonly Criterion[]) => string;

const MOST_NAMES = 3;
/** A whole run of kanji and katakana that a particle marks as a noun. Times and qualities name no thing. */
const JAPANESE_NOUN =
  /(?<![一-龠ァ-ヶー])[一-龠ァ-ヶー]{2,16}(?<![時後前中的等外内])(?=[をがはのにとへもや・」]|で(?!き))/g;
/** What follows one of these is a verb, and then its object. */
const MODAL = /^(?:shall|should|must|will|can|to|i|they)$/;

/** Words that criteria of any subject use, and that so name no theme. */
export const COMMON = new Set(
  `system user app application page screen button field message display displayed show shown see view click select enter
  open provide include contain return use used make get set add new ensure allow support create created update updated
  appear exist run least first current valid successfully success correct available time value result list data given
  administrator admin support information feature option functionality way detail item content component state action change file
  システム ユーザー ユーザ 場合 表示 画面 確認 可能 実行 使用 必要 入力 選択 以下 以上 設定 作成 追加 前提 処理 内容 対象 既存 現在 両方 ボタン ページ 結果 種類 本機能`
    .split(/\s+/)
    .map(singular),
);

/** The noun phrases of a criterion, less the verbs that the word lists do not know. */
export function nounsOf(criterion: string): (readonly string[])[] {
  const text = maskSecrets(criterion);
  if (/[ぁ-ん]/.test(text)) return text.match(JAPANESE_NOUN)?.map((noun) => [noun]) ?? [];
  return phrasesIn(tokensOf(text)).flatMap(({ words, after }) => {
    const nouns =
      MODAL.test(after.at(-1) ?? "") || (/ing$/.test(words[0] ?? "") && /^(?:when|while|by)$/.test(after.at(-1) ?? ""))
        ? words.slice(1)
        : words;
    // "The page shows totals": a plural before another noun is a verb.
    const verb = nouns.findIndex(
      (word, i) => i > 0 && /[a-z][^su]s$/.test(word) && (i < nouns.length - 1 || ACTOR.test(nouns[i - 1] ?? "")),
    );
    return (verb < 0 ? [nouns] : [nouns.slice(0, verb), nouns.slice(verb + 1)])
      .map(withoutParticiples)
      .filter((it) => it.length > 0);
  });
}

/** "The following field indicating…" is a field. */
function withoutParticiples(words: readonly string[]): readonly string[] {
  const end = words.findIndex((word) =>
    /^(?:following|indicating|representing|linking|making|allowing|ensuring|displaying)$/.test(word),
  );
  return end < 0 ? words : end === 0 ? words.slice(1) : words.slice(0, end);
}

const ACTOR = /^(?:user|system|app|application|admin|administrator|agent|page|player|customer)$/i;

export function namerOf({ title, criteria }: Story, say: Say): Namer {
  const inTitle = new Set(wordsOf(title).map(singular));
  const phrases = new Map(criteria.map((it) => [it, nounsOf(it.text).map((words) => words.slice(-3))]));
  const stems = [...phrases.values()].flatMap((list) => [...new Set(list.flat().map((word) => keyOf([word])))]);
  const uses = groupBy(stems, (stem) => stem);
  const weightOf = (word: string) => {
    const stem = keyOf([word]);
    return COMMON.has(stem) || inTitle.has(stem) ? 0 : 1 / (uses.get(stem)?.length ?? 1);
  };
  // Two words side by side are seldom anything but a name, while one alone may be a verb or an adjective.
  const scoreOf = (words: readonly string[]) =>
    Math.max(...words.map(weightOf)) * (words.length > 1 || /^\P{ASCII}{4}/u.test(words[0] ?? "") ? 2 : 1);
  return (run) => {
    const best = run.flatMap((it) => (phrases.get(it) ?? []).toSorted((a, b) => scoreOf(b) - scoreOf(a)).slice(0, 1));
    const names = uniqueBy(best, keyOf).filter((words) => scoreOf(words) > 1 / criteria.length);
    if (names.length === 0) {
      const numbers = run.map((it) => it.id ?? criteria.indexOf(it) + 1);
      const span = numbers.length > 3 ? `${numbers[0]}–${numbers.at(-1)}` : numbers.join(", ");
      return say(`criteria ${span}`, `受け入れ基準 ${span}`);
    }
    const shown = names.slice(0, MOST_NAMES).map((words) => clip(words.join(" "), 40));
    const isAll = names.length <= MOST_NAMES;
    return say(shown.join(", ") + (isAll ? "" : " and more"), shown.join("、") + (isAll ? "" : " など"));
  };
}
