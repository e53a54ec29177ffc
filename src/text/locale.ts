export const LOCALES = ["en", "ja"] as const;
export type Locale = (typeof LOCALES)[number];

/** Picks one of two wordings. Both stand side by side in the code, so neither can be forgotten. */
export type Say = (en: string, ja: string) => string;

export function sayIn(locale: Locale): Say {
  return locale === "ja" ? (_en, ja) => ja : (en) => en;
}

/** "1 story", "2 stories". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${n} ${n === 1 ? one : many}`;
}

/** What ends a list that was cut. */
export function andMore(say: Say): (n: number) => string {
  return (n) => say(` and ${n} more`, ` ほか ${n} 件`);
}
