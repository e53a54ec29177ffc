import { ownWords } from "../words.js";

export interface Marker {
  readonly kind: "question" | "undecided" | "template";
  readonly words: string;
}

/** Spares most lines the exact patterns. */
const ANY_SIGN = /[[{?［｛？Ａ-Ｚ〇○]|t\.?b\.?[dc]|todo|fixme|to[ _]be[ _]|lorem|clarification|未定|確認|検討|決/i;
const QUESTION =
  /\[ ?(?:NEEDS?[ _]CLARIFICATION|CLARIFICATION NEEDED|要確認|要明確化)[^\]]{0,300}\]?|\bNEEDS CLARIFICATION:.{0,200}/i;
/** A line that speaks of markers, as a checklist or a template's instruction does. */
const ABOUT_MARKERS =
  /\b(?:no|all|any|use|with|without|remaining|resolved?|removed?) \[?(?:NEEDS CLARIFICATION\]|TB[DC]|TODO)|(?:CLARIFICATION\]|TB[DC]|TODO|FIXME)s? (?:markers?|tags?|comments?|placeholders?|マーカー|コメント)|CLARIFICATION: specific question/;
/** "To be determined" is a value that the product shows or handles. */
const PRODUCT_VALUE =
  /\bTB[DC]\b[^.]{0,40}\b(?:shown|displayed) as\b|\b(?:[Ss]hows?|[Dd]isplays?|[Hh]andles?|marked|labell?ed)\b[^.(:]{0,40}\b(?:as|with \w{1,20}) TB[DC]\b/;
const UNDECIDED = [
  /\b(?:TB[DC]\b|T\.B\.D\b|[Tt]bd\b)(?![-/_.]\w)|(?<!\b(?:needs?|ha(?:s|ve)|able) )\bto(?: be (?:determined|decided|defined|confirmed)|_be_[a-z]{4,12}|(?<=[[(]to) be provided)\b(?= ?(?:[.)\]]|later|$))|(?<![\w?])\?{3}/i,
  // Elsewhere in a sentence TODO is a to-do app's own word, or Spanish.
  /(?<=^|[[(【:.。] ?)(?:TODO|FIXME)(?= ?[\])】]|\.?$)|(?<=^|[[(【 。])(?:TODO|FIXME)(?=:|\(\w{1,30}\):| [-–—] )/,
  // 未定義 is a word of its own, and 未定の予約 or 要確認フラグ is a state in the product.
  /(?:未定|要確認|要検討|検討中|後で決める|追って決定)(?=$|[。、,:)\]】 ]|です|である|とする)|[〇○]{2,}(?=[秒分件円回日%])/,
];
const SLOT =
  "feature(?: name)?|project name|product name|date|brief title|title|role|user type|type of user|persona|action|benefit|goal|capability|initial state|expected outcome|boundary condition|error scenario|entity \\d|#{3}-feature-name|機能名|プロジェクト名|役割|目的";
const TEMPLATE = [
  new RegExp(String.raw`(?<![\w\]/(])\[(?:${SLOT})\](?![([:])`, "i"),
  /\[(?:describe|explain|insert|add more|specific|measurable|your|enter|fill in|what it represents)\b[^\]]{3,200}\](?![([])|\blorem ipsum\b(?! (?:text|placeholder|filler))/i,
  /(?<![$\w{])\{\{ ?[\p{L}_][^{}]{0,60}\}\}/u,
];
/** The product itself fills these in. */
const ABOUT_TEMPLATES =
  /\b(?:templates?|placeholders?|variables?|tokens?|syntax|format|pattern|replaced?|substitut)|テンプレート|プレースホルダ|変数|置換|形式/i;

const RUN_TIME_DATE = /\b(?:on|by|until|since|from|at) \[date\]/i;

/** Whether a document is about templates with `{{name}}` in them, so that each such name is the product's. */
export function hasOwnTemplates(lines: readonly string[]): boolean {
  return lines.some((line) => line.includes("{{") && (line.includes("`{{") || ABOUT_TEMPLATES.test(line)));
}

/** The first sign in a line of prose that it is unfinished. Quoted text is the product's, and may say anything. */
export function markerIn(prose: string): Marker | undefined {
  if (!ANY_SIGN.test(prose) || ABOUT_MARKERS.test(prose) || PRODUCT_VALUE.test(prose)) return undefined;
  const question = QUESTION.exec(prose)?.[0];
  const text = ownWords(prose);
  if (question && QUESTION.test(text)) return { kind: "question", words: question };
  const first = (patterns: readonly RegExp[]) => patterns.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  const undecided = first(UNDECIDED);
  if (undecided) return { kind: "undecided", words: undecided };
  const blank = first(TEMPLATE);
  return blank && !ABOUT_TEMPLATES.test(text) && !RUN_TIME_DATE.test(text)
    ? { kind: "template", words: blank }
    : undefined;
}
