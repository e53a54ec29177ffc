import type { Document } from "../../../spec/document.js";
import { remembered } from "../../../text/remembered.js";

/** What a document states exactly somewhere, and so need not repeat beside each loose word. */
export interface SpelledOut {
  /** It is so full of names in code and quoted text that a loose line only sums up exact ones. */
  readonly most: boolean;
  readonly messages: boolean;
  readonly times: boolean;
  readonly contrast: boolean;
}

/** About one name in code or quoted text to five lines. */
const MARKS_A_LINE = 0.375;
/** A few lines leave no room for the details to stand elsewhere. */
const FEWEST_LINES = 40;
const MESSAGE =
  /(?:message|error|メッセージ)[^"“「\n]{0,40}(?:["“]\w{1,30} \w{1,30} |「[^」\n]{6})|」[^。\n]{0,12}メッセージ/i;
const TIME = /\d ?(?:ms|s|secs?|seconds?|ミリ秒|秒)(?![a-z])/i;
const CONTRAST = /\bWCAG\b|\d ?: ?1\b/;

export const spelledOutIn = remembered(
  ({ file: { text, lines } }: Document): SpelledOut => ({
    most: lines.length >= FEWEST_LINES && (text.match(/[`"“”]/g)?.length ?? 0) >= lines.length * MARKS_A_LINE,
    messages: MESSAGE.test(text),
    times: TIME.test(text),
    contrast: CONTRAST.test(text),
  }),
);
