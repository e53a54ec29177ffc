export interface Quantity {
  /** In the smallest unit of its dimension, so that 60 s equals 1 minute. */
  readonly amount: number;
  /** Empty for a bare number. */
  readonly dimension: string;
  readonly bound: "least" | "most" | undefined;
}

/** The dimension of a number that names a thing, as in "step 3". */
export const SERIAL = "serial";

const [SECOND, DAY, KILO] = [1000, 86_400_000, 1024];
const UNITS: readonly [names: string, dimension: string, size: number][] = [
  ["milliseconds?|msecs?|ms|ミリ秒", "time", 1],
  ["seconds?|secs?|s|秒間?", "time", SECOND],
  ["minutes?|mins?|分間?", "time", 60 * SECOND],
  ["hours?|hrs?|h|時間", "time", 3600 * SECOND],
  ["days?|日間?", "time", DAY],
  ["weeks?|週間?", "time", 7 * DAY],
  ["months?|[かヶカヵケ]月間?", "time", 30 * DAY],
  ["years?|年間?", "time", 360 * DAY],
  ["bytes?|バイト", "size", 1],
  ["ki?b|kilobytes?", "size", KILO],
  ["mi?b|megabytes?", "size", KILO ** 2],
  ["gi?b|gigabytes?", "size", KILO ** 3],
  ["ti?b|terabytes?", "size", KILO ** 4],
  ["mm|millimet(?:er|re)s?", "length", 1],
  ["cm|centimet(?:er|re)s?", "length", 10],
  ["met(?:er|re)s?|m|メートル", "length", 1000],
  ["km|kilomet(?:er|re)s?", "length", 1e6],
  ["grams?", "mass", 1],
  ["kg|kilograms?", "mass", 1000],
  ["%|percent|パーセント", "share", 1],
  ["px|pixels?", "pixels", 1],
  ["fps", "frames", 1],
  ["hz", "frequency", 1],
  ["khz", "frequency", 1000],
  ["x|times|倍|回", "times", 1],
  ["st|nd|rd|th", SERIAL, 1],
  ["k|thousand|千", "", 1000],
  ["万", "", 1e4],
  ["million", "", 1e6],
];
const UNIT_PATTERNS = UNITS.map(([names, ...rest]) => [new RegExp(`^(?:${names})$`, "i"), ...rest] as const);
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const LEAST =
  "at least|(?:no|not) (?:less|fewer) than|(?:more|greater|longer) than|(?:a )?minimum of|over|above|>=?|≥|最低|最小|少なくとも";
const MOST =
  "at most|(?:no|not) (?:more|longer|later) than|(?:less|fewer|shorter) than|(?:a )?maximum of|up to|within|under|below|<=?|≤|最大|最長";
const IS_LEAST = new RegExp(`^(?:${LEAST}|以上)$`, "i");

/** The source of a pattern, for the `i` and `u` flags. Its groups are what `quantityOf` takes. */
export const QUANTITY =
  `(?:(${LEAST}|${MOST}) ?)?[$€£¥]?(\\d{1,15}(?:,\\d{3}){0,4}(?:\\.\\d{1,9})?|(?:${[...NUMBERS, ...TENS].join("|")})(?![a-z]))` +
  `(?:[ -]?(${UNITS.map(([names]) => names).join("|")}))?(?![a-wyz\\d]|x(?!\\d))` +
  "(?:[件個人名円]|文字)?(?: ?(以上|以下|以内|未満|まで|or (?:more|less|fewer)))?";

export function quantityOf(before: string | undefined, figure: string, unit?: string, after?: string): Quantity {
  const word = figure.toLowerCase();
  const spelt = TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : NUMBERS.indexOf(word);
  const [, dimension = "", size = 1] = (unit && UNIT_PATTERNS.find(([names]) => names.test(unit))) || [];
  const amount = Number(((spelt < 0 ? Number(word.replaceAll(",", "")) : spelt) * size).toPrecision(15));
  const limit = after ?? before;
  const bound = limit === undefined ? undefined : IS_LEAST.test(limit) || /^or more/i.test(limit) ? "least" : "most";
  return { amount, dimension, bound };
}

/** `apart`: they measure different things, or are the two ends of one range. */
export function compareQuantities(a: Quantity, b: Quantity): "same" | "clash" | "apart" {
  if (a.dimension !== b.dimension && a.dimension !== "" && b.dimension !== "") return "apart";
  if (a.bound && b.bound && a.bound !== b.bound) {
    const [least, most] = a.bound === "least" ? [a, b] : [b, a];
    return least.amount < most.amount ? "apart" : "clash";
  }
  // A year is twelve months and also 365 days; a gigabyte is 1,000 or 1,024 megabytes.
  const ratio = Math.max(a.amount, b.amount) / Math.min(a.amount, b.amount);
  const isRounding =
    (a.dimension === "size" && ratio === 1.024) ||
    (a.dimension === "time" && ratio === 365 / 360 && Math.max(a.amount, b.amount) % (365 * DAY) === 0);
  return a.amount === b.amount || isRounding ? "same" : "clash";
}
