/** Version ranges as npm, Composer, Bundler, pip and people write them. No one library reads all of these. */

type Span = readonly [from: number, before: number];
export type Range = readonly Span[];

/** What one step of the major, minor and patch number is worth. */
const STEPS = [1e10, 1e5, 1];
const BOUND = /(\^|~[>=]?|[<>!]=?|={1,3})? ?v?(\d{1,4}(?:\.\d{1,5}){0,2})(?:\.[x*]){0,2}(\+)?/g;

/** `undefined` if the text is anything but a range. */
export function rangeOf(text: string): Range | undefined {
  if (text.length > 200) return undefined;
  const spans: Span[] = [];
  for (const choice of text.toLowerCase().split(/\|\|?/)) {
    const bounds = choice.replace(/^ ?([\d.]+) - /, ">=$1 <=");
    if (!/\d/.test(bounds) || /[^\s,]/.test(bounds.replace(BOUND, ""))) return undefined;
    const each = [...bounds.matchAll(BOUND)].map(([, sign, number = "", plus]) => spanOf(plus ? ">=" : sign, number));
    spans.push([Math.max(...each.map(([from]) => from)), Math.min(...each.map(([, before]) => before))]);
  }
  return spans.every(([from, before]) => from < before) ? spans : undefined;
}

function spanOf(sign: string | undefined, number: string): Span {
  const parts = number.split(".").map(Number);
  const upTo = (index: number) => parts.slice(0, index + 1).reduce((sum, part, i) => sum + part * (STEPS[i] ?? 0), 0);
  const after = (index: number) => upTo(index) + (STEPS[index] ?? 0);
  const last = parts.length - 1;
  if (sign === "^") return [upTo(last), after(parts[0] === 0 ? Math.min(1, last) : 0)];
  // Tools differ on `~1.2`. The widest reading makes no false conflict.
  if (sign?.startsWith("~")) return [upTo(last), after(Math.max(0, last - 1))];
  if (sign?.startsWith(">")) return [upTo(last), Infinity];
  if (sign === "<") return [0, upTo(last)];
  if (sign === "<=") return [0, after(last)];
  return sign === "!=" ? [0, Infinity] : [upTo(last), after(last)];
}

/** Whether one version fits both, judged by its first `depth` numbers. */
export function rangesMeet(a: Range, b: Range, depth = STEPS.length): boolean {
  const step = STEPS[depth - 1] ?? 1;
  const starts = ([from]: Span, [, before]: Span) => Math.floor(from / step) * step < before;
  return a.some((x) => b.some((y) => starts(x, y) && starts(y, x)));
}
