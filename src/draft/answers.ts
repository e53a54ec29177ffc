/** What a person typed or ticked → an answer. */
import { fold } from "../text/strings.js";
import { plain } from "./shapes.js";

export const MAX_ANSWER = 4000;

/** An option, the person's own words, or both. With neither, the question is left undecided. */
export interface Choice {
  readonly option?: string;
  readonly comment?: string;
}

const UNDECIDED = /^(?:\?|undecided|skip|tbd|未定|保留)[.。]?$/;

/** An option's own words or its number choose it. Any other text is the answer itself. */
export function choiceOf(typed: string, options: readonly string[]): Choice {
  const words = fold(typed);
  const option = options.find((it) => fold(it) === words) ?? options[Number(/^(\d)\.?$/.exec(words)?.[1]) - 1];
  if (option !== undefined) return { option };
  return UNDECIDED.test(words) ? {} : { comment: plain(typed) };
}

/** `q1`, `Q-1` and `Ｑ－００１` as `Q-001`. */
export function questionId(name: string): string | undefined {
  const digits = /^q[- ]?0*(\d{1,3})$/.exec(fold(name))?.[1];
  return digits && `Q-${digits.padStart(3, "0")}`;
}

const OPENING = /^(#{0,6}) ?(?:[-*] )?\**(q[- ]?\d{1,3})\** ?(?:[:.)]\**|$) ?/;
const BOX = /^(?:[-*+] ?)?\\?[[［]([^[\]［］]{0,4}?)\\?[\]］] ?(?:(\d)\\?\. )?(.*)/;
const LABEL = /^(?:[-*] )?\**(?:answer|回答)\** ?[:：]\**/i;
const RECOMMENDED = / ?\(recommended\)|（推奨）/;

/**
 * The answers in a questions file, by question id. Under a question's heading, a ticked box chooses its option, and
 * whatever is not a box, a quote or a comment is the person's own words. So is the rest of a line such as `Q-001: yes`.
 */
export function answersIn(file: string, optionsOf: ReadonlyMap<string, readonly string[]>): Map<string, Choice> {
  const answers = new Map<string, Choice>();
  for (const [id, lines] of sectionsIn(file)) {
    const options = optionsOf.get(id);
    const choices = options ? choicesIn(lines, options) : [];
    if (choices.length === 0) continue;
    const [option, ...more] = new Set(choices.flatMap((choice) => choice.option ?? []));
    const comment = [...more, ...choices.flatMap((choice) => choice.comment ?? [])].join("; ");
    answers.set(id, { ...(option !== undefined && { option }), ...(comment && { comment }) });
  }
  return answers;
}

function sectionsIn(file: string): Map<string, string[]> {
  const sections = new Map<string, string[]>();
  let section: string[] | undefined;
  for (const line of file.split("\n").map((it) => it.trim().replace(/\s+/g, " "))) {
    const key = fold(line.slice(0, 200));
    const [opening, hashes, name = ""] = OPENING.exec(key) ?? [];
    if (opening !== undefined) {
      const id = questionId(name) ?? "";
      section = sections.get(id) ?? [];
      sections.set(id, section);
      if (!hashes) section.push(line.replace(/^[^:：.)]*(?:[:：.)]\**|$)/, ""));
    } else if (/^#{1,6} /.test(key)) section = undefined;
    else if (!/^(?:>|<!--|[-*_]{3,}$)/.test(key)) section?.push(line);
  }
  return sections;
}

function choicesIn(lines: readonly string[], options: readonly string[]): Choice[] {
  const boxes: { isTicked: boolean; option: string | undefined; words: string }[] = [];
  const typed: string[] = [];
  let above: (typeof boxes)[number] | undefined;
  for (const line of lines) {
    const [box, tick = "", number, words = ""] = BOX.exec(line) ?? [];
    if (box !== undefined) {
      above = { isTicked: tick.trim() !== "", option: options[Number(number) - 1], words };
      boxes.push(above);
    } else if (above?.option && isWrapped(above.option, above.words, line)) {
      above.words += ` ${line}`;
    } else {
      above = undefined;
      typed.push(line.replace(LABEL, ""));
    }
  }
  const own = typed.join(" ").trim();
  return [
    ...boxes.flatMap(({ isTicked, option, words }) => (isTicked ? tickedChoice(words, option, options) : [])),
    ...(own ? [choiceOf(own, options)] : []),
  ];
}

/** People also write on the line that they tick: after the option, or over it. */
function tickedChoice(written: string, option: string | undefined, options: readonly string[]): Choice[] {
  const words = written.replace(RECOMMENDED, "").replace(/\\(?=[!-/:-@[-`{-~])/g, "");
  if (option !== undefined && ["", lettersOf(option)].includes(lettersOf(words))) return [{ option }];
  const rest = option !== undefined && words.startsWith(option) ? words.slice(option.length) : "";
  if (/^[^\p{L}\p{N}]/u.test(rest)) return [{ option, comment: plain(rest.replace(/^[ ,;:、。–—-]+/, "")) }];
  return words.trim() ? [choiceOf(words, options)] : [];
}

/** Whether a line is only the rest of an option, which an editor has wrapped. */
function isWrapped(option: string, start: string, line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line) && lettersOf(option).startsWith(lettersOf(`${start} ${line}`));
}

/** What stays of a text, however an editor escapes or wraps it. */
function lettersOf(text: string): string {
  return fold(text.replace(RECOMMENDED, "")).replace(/[^\p{L}\p{N}]/gu, "");
}
