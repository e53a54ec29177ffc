import type { Usage } from "../../run/ledger.js";
import { locale, say } from "./prefs.js";

export function figure(n: number): string {
  return n.toLocaleString("en");
}

/** "1 anima", "2 animas". The Japanese has `#` where the figure goes. */
export function counted(n: number, one: string, ja: string, many = `${one}s`): string {
  return say(`${figure(n)} ${n === 1 ? one : many}`, ja.replace("#", figure(n)));
}

export function tokensOf({ input_tokens, output_tokens }: Usage): string {
  const n = input_tokens + output_tokens;
  const short = n < 1000 ? `${n}` : n < 999_950 ? `${(n / 1e3).toFixed(1)}k` : `${(n / 1e6).toFixed(1)}M`;
  return say(`${short} tokens`, `${short} トークン`);
}

/** Dollars, or tokens where a price is unknown. Blank if no model was called. */
export function costOf(usage: Usage): string {
  const { usd, calls } = usage;
  if (calls === 0) return "";
  if (usd && usd < 0.0001) return "<$0.0001";
  return usd === null ? tokensOf(usage) : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function spanOf(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} ${say("s", "秒")}`;
  const [minutes, seconds] = [Math.floor(ms / 60_000), Math.floor(ms / 1000) % 60];
  return say(`${minutes} min ${seconds} s`, `${minutes} 分 ${seconds} 秒`);
}

export function timeOf(stamp: string, withSeconds = false): string {
  const time = new Date(stamp);
  if (Number.isNaN(time.getTime())) return "";
  const day = time.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  const clock = { hour: "2-digit", minute: "2-digit", second: withSeconds ? "2-digit" : undefined } as const;
  return time.toLocaleString(locale(), { ...day, ...clock, hourCycle: "h23" });
}

/** A pair of wordings for each of the API's words. One from a later version is shown as it is. */
export function wordsFor(table: Readonly<Record<string, readonly [en: string, ja: string]>>) {
  const pairs = new Map(Object.entries(table));
  return (word: string) => say(...(pairs.get(word) ?? [word, word]));
}
