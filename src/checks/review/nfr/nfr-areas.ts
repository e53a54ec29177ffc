import type { Document, Statement } from "../../../spec/document.js";
import { GHERKIN } from "../../../spec/format.js";
import type { Words } from "../rule.js";

interface Area {
  readonly name: Words;
  readonly example: Words;
  /** Any word that shows the writer thought of it. */
  readonly mention: RegExp;
  /** Outside our format it is asked for only of a product that holds people's data. */
  readonly guardsPeople?: true;
}

export const AREAS: readonly Area[] = [
  {
    name: ["security", "セキュリティ"],
    guardsPeople: true,
    example: ["who must sign in, and how secrets are stored", "認証が必要な操作と秘密情報の保管方法"],
    mention:
      /\b(?:secur|(?:un)?auth(?:[nz]\b|enti|ori[sz]|\b)|oauth|encrypt|password|credential|permission|access control|(?:log|sign)(?:ged|ed|s)?[- ]?in\b|tls|https\b(?!:)|csrf|xss|api key)|セキュリティ|認証|認可|暗号|権限|パスワード|ログイン/i,
  },
  {
    name: ["performance", "性能"],
    example: ["a response time at a stated load", "想定する負荷での応答時間"],
    mention:
      /\b(?:performance|latency|throughput|(?:response|load) times?|p9[059]\b|concurrent|responds? (?:quickly|fast))|\d ?(?:ms|s|(?:milli)?seconds?|secs?|fps)\b|性能|パフォーマンス|応答時間|レスポンスタイム|\d ?(?:ミリ)?秒/i,
  },
  {
    name: ["accessibility", "アクセシビリティ"],
    example: ["a WCAG level, and use by keyboard alone", "WCAG の達成レベルとキーボードだけでの操作"],
    mention:
      /\b(?:accessibility|a11y|wcag|screen[- ]?reader|keyboard|contrast|aria\b)|アクセシビリティ|スクリーンリーダー|読み上げ|キーボード|コントラスト|8341/i,
  },
  {
    name: ["data retention", "データの保持期間"],
    guardsPeople: true,
    example: ["how long data is kept, and when it is deleted", "データを保持する期間と削除する時期"],
    mention:
      /\b(?:retention|retain|purge|gdpr|erasure|backups?\b)|\b(?:kept|keeps?|stored|deleted?|removed|erased|archived|anonymi[sz]ed)\b[^.\n]{0,60}\b(?:days?|weeks?|months?|years?)\b|保持|保[存管]期[間限]|バックアップ|[日月年]間?(?:保[存管]|(?:後に|で|以内に)削除)/i,
  },
];

/** Words that make a statement non-functional wherever it stands, such as a success criterion with a time limit. */
const QUALITY =
  /(?:\b(?:within|under|less than|at most|in|below) |[<≤] ?)\d[\d.,]{0,8} ?(?:ms|s|(?:milli)?seconds?|secs?)\b|\d ?(?:ms|fps)\b|\b(?:latency|throughput|uptime|response times?|p9[59]|concurrent (?:users|requests)|encrypt(?:s|ed|ion)?|hashed|tls|wcag|screen[- ]?readers?|keyboard[- ](?:navigation|accessible|only)|retention|gdpr|rate[- ]limit(?:s|ed|ing)?)\b|秒以内|稼働率|応答時間|暗号化|ハッシュ化|同時接続|スクリーンリーダー|保[持存]期間/i;
const QUALITY_TITLE =
  /\b(?:non[- ]?functional|performance|security|accessibility|reliability|scalability|availability)\b|非機能|性能|パフォーマンス|セキュリティ|アクセシビリティ|可用性/i;

const PERSONAL =
  /\b(?:passwords?|(?:user|customer|bank) accounts?|e-?mail address|phone number|customers?|patients?|payments?|invoices?|personal (?:data|information)|sign[- ]?up|date of birth)\b|パスワード|会員|顧客|患者|決済|個人情報|メールアドレス|電話番号/gi;
const SHORT_TEXT = 3000;

/** Whether accounts, payments or personal records are a theme. In a long text, a word in passing does not show it. */
export function holdsPersonalData(documents: readonly Document[]): boolean {
  const length = documents.reduce((sum, { file }) => sum + file.text.length, 0);
  const found = documents.flatMap(({ file }) => file.text.normalize("NFKC").match(PERSONAL) ?? []);
  const kinds = new Set(found.map((word) => word.toLowerCase().replace(/s$/, "")));
  return found.length * SHORT_TEXT >= length * 2 && kinds.size >= (length > SHORT_TEXT ? 3 : 1);
}

/** Scenarios and capability specs describe behaviour. Their owners keep the qualities elsewhere. */
export function describesBehaviourOnly({ format }: Document): boolean {
  return format === GHERKIN || format === "openspec";
}

/** Whether a quality is spoken of anywhere in the text, though not in a statement that was read. */
export function touchesQuality({ rows = [] }: Document): boolean {
  return rows.some(({ key }) => QUALITY.test(key) || QUALITY_TITLE.test(key) || /\b(?:secure|hash|bcrypt)/i.test(key));
}

/** Whether any line sets a quality, such as a row of the success metrics. */
export function setsQuality({ file }: Document): boolean {
  return QUALITY.test(file.text.normalize("NFKC"));
}

/** The first non-functional requirement of a document; one that is labelled so, if there is any. */
export function firstNfr({ stories, requirements }: Document): Statement | undefined {
  const isQuality = ({ text }: Statement) => QUALITY.test(text.normalize("NFKC"));
  const stated = requirements.find((statement) => statement.nonFunctional) ?? requirements.find(isQuality);
  // No format demands a section for them, so they may stand as stories or criteria.
  if (stated) return stated;
  return stories.find(
    (story) =>
      QUALITY_TITLE.test(`${story.section ?? ""} ${story.title}`) || isQuality(story) || story.criteria.some(isQuality),
  );
}
