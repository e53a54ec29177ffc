import { type Locale, type Say, sayIn } from "../../text/locale.js";
import { remembered, Store } from "./store.js";

/** `null` follows the system. */
export const theme = remembered("theme");
export const chosenLocale = remembered("locale");
export const projectLocale = new Store<Locale>("en");

/** The person's choice; or else Japanese, if the project or the browser is. */
export function locale(): Locale {
  const given = chosenLocale.value ?? (projectLocale.value === "ja" ? "ja" : navigator.language);
  return given.startsWith("ja") ? "ja" : "en";
}

export const say: Say = (en, ja) => sayIn(locale())(en, ja);
