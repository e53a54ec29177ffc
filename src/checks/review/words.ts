import type { Prose, Statement } from "../../spec/document.js";
import { narrow } from "../../spec/rows.js";

const QUOTED =
  /"[^"]{0,300}"|“[^“”]{0,300}”|「[^「」]{0,300}」|『[^『』]{0,300}』|['‘](?<![\p{L}\p{N}].)[^'‘’]{1,120}['’](?![a-z])|https?:\/\/\S{1,500}/giu;

/** A line less its quoted text, which is the product's wording and not the requirement's. */
export function ownWords(prose: string): string {
  const words = narrow(prose);
  return /["“「『'‘]|:\/\//.test(words) ? words.replace(QUOTED, '"…"') : words;
}

/** A statement line by line, less its quoted text. */
export function ownLines({ prose }: Statement): Prose[] {
  return prose.map(({ line, text }) => ({ line, text: ownWords(text) }));
}

export function wordsOf(lines: readonly Prose[]): string {
  return lines.map(({ text }) => text).join(" ");
}

const KANA = /[ぁ-ヿ]/g;
const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/gu;
const ENGLISH = /\b(?:the|is|are|to|of|with|and|for|that|it)\b/g;
const OTHER_LATIN = /\b(?:el|la|los|las|del?|que|para|una?|uma|com|le|les|des|der|das|und|het|di|il|yang|dan)\b/g;

/** Rules that conclude something from the absence of a word must know the language: English or Japanese. */
export function isKnownLanguage(text: string, declared = "en"): boolean {
  if (!/^(?:en|ja)\b/.test(declared)) return false;
  const uses = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  if (uses(KANA) > 0) return true;
  const english = uses(ENGLISH);
  return uses(OTHER_SCRIPT) <= english * 4 + 4 && uses(OTHER_LATIN) <= english + 1;
}
