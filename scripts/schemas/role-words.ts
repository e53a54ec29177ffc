import type { Words } from "../../src/checks/review/rule.js";

const inBoth = (key: string): Record<string, Words> => ({
  [`${key}.en`]: ["In English.", "英語の文面。"],
  [`${key}.ja`]: ["In Japanese.", "日本語の文面。"],
});

/** By each key's path, with `*` for a place in a list. */
export const ROLE_WORDS: Readonly<Record<string, Words>> = {
  version: ["The version of this format: 1.", "この形式のバージョン（1）。"],
  name: [
    "The default is the file's name. Explorers and reviewers get their kind in front: reviewer:privacy.",
    "既定はファイル名です。explorer と reviewer では種類が前に付きます（例: reviewer:privacy）。",
  ],
  kind: ["The part of the job that it does.", "このロールが受け持つ仕事の種類。"],
  description: ["One line on what it does.", "何をするロールかの 1 行の説明。"],
  id_prefix: ["Starts the ids on its own page: QUAL-001.", "このロールのページで使う ID の接頭辞（例: QUAL-001）。"],
  prompt: [
    "The wording itself, one wording for each language, or the name of a file in prompts/.",
    "プロンプトの文面、言語ごとの文面、または prompts/ のファイル名。",
  ],
  ...inBoth("prompt"),
  subject: ['What a reviewer judges. The default is "requirements".', 'レビューの対象。既定は "requirements" です。'],
  files: ["Globs of the files that a reviewer judges.", "レビューするファイルの glob。"],
  rules: [
    "The rules of its first pass: built-in ones by name, and a reviewer's own word and pattern rules.",
    "最初に実行するルール。組み込みルールの名前、またはレビュアー独自の語句・パターンのルールです。",
  ],
  "rules.*.name": ["Shown with each finding, and used in the config.", "指摘に表示され、設定でも使う名前。"],
  "rules.*.pattern": [
    "A JavaScript regular expression, in single quotes and with no slashes around it. It is tried on each line.",
    "JavaScript の正規表現。スラッシュで囲まず、単一引用符で書きます。1 行ずつ照合されます。",
  ],
  "rules.*.words": ["Whole words or phrases, in place of a pattern.", "パターンの代わりに探す単語や語句。"],
  "rules.*.ignore_case": [
    "The default is true for words, and false for a pattern.",
    "大文字と小文字を区別しないかどうか。既定は words では true、pattern では false です。",
  ],
  "rules.*.files": ["Globs that narrow the role's files.", "ロールの対象をさらに絞る glob。"],
  "rules.*.severity": ['The default is "P2".', '重大度。既定は "P2" です。'],
  "rules.*.category": ["The default is the role's first category.", "既定はロールの最初のカテゴリです。"],
  "rules.*.return_phase": [
    "Where a reject goes back to: 2 the interview, 3 the story map, 4 the writing. The default is 4.",
    "差し戻し先。2 はヒアリング、3 はストーリーマップ、4 は執筆です。既定は 4 です。",
  ],
  "rules.*.message": ["What is wrong with a line that matches.", "一致した行の何が問題か。"],
  ...inBoth("rules.*.message"),
  "rules.*.fix": ["How to mend it.", "直し方。"],
  ...inBoth("rules.*.fix"),
  tools: [
    "The reading tools that its model may call. A role without tools makes one call.",
    "モデルが呼び出せる読み取りツール。ツールのないロールの呼び出しは 1 回です。",
  ],
  categories: ["Categories of finding beyond the built-in ones.", "組み込み以外の指摘のカテゴリ。"],
  tier: ['"strong" uses the config\'s models.strong.', '"strong" にすると設定の models.strong を使います。'],
  schema: [
    "A JSON Schema whose properties are added to its reply, checked, and shown on its page.",
    "JSON Schema。その properties が応答に追加され、検証のうえページに表示されます。",
  ],
};
