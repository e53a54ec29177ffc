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
const BOX = /^(?:[-*+] ?)?\\?\[([^[\]]{0,4}?)\\?\] ?(?:(\d)\\?\. ?)?/;
const LABEL = /^(?:[-*] )?\**(?:answer|回答)\** ?[:：]\**/i;

/**
 * The answers in a questions file, by question id. Under a question's heading, a ticked box chooses its option, and
 * whatever is not a box, a quote or a comment is the person's own words. So is the rest of a line such as `Q-001: yes`.
 */
export function answersIn(file: string, optionsOf: ReadonlyMap<string, readonly string[]>): Map<string, Choice> {
  const sections = new Map<string, { ticked: string[]; typed: string[] }>();
  let section: { ticked: string[]; typed: string[] } | undefined;
  for (const line of file.split("\n").map((it) => it.trim())) {
    const key = fold(line.slice(0, 200));
    const [opening, hashes, name = ""] = OPENING.exec(key) ?? [];
    const [box, tick = "", number] = BOX.exec(key) ?? [];
    if (opening !== undefined) {
      const id = questionId(name) ?? "";
      section = sections.get(id) ?? { ticked: [], typed: [] };
      sections.set(id, section);
      if (!hashes) section.typed.push(line.replace(/^[^:：.)]*(?:[:：.)]\**|$)/, ""));
    } else if (/^#{1,6} /.test(key)) section = undefined;
    else if (box !== undefined) {
      if (tick.trim() !== "") section?.ticked.push(number ?? line.replace(/^[^\]］]*[\]］]/, "").trim());
    } else if (!/^(?:>|<!--|[-*_]{3,}$)/.test(key)) section?.typed.push(line.replace(LABEL, ""));
  }

  const answers = new Map<string, Choice>();
  for (const [id, { ticked, typed }] of sections) {
    const options = optionsOf.get(id);
    const said = [...ticked, typed.join(" ").trim()].filter(Boolean);
    if (!options || said.length === 0) continue;
    const choices = said.map((words) => choiceOf(words, options));
    const [option, ...more] = new Set(choices.flatMap((choice) => choice.option ?? []));
    const comment = [...more, ...choices.flatMap((choice) => choice.comment ?? [])].join("; ");
    answers.set(id, { ...(option !== undefined && { option }), ...(comment && { comment }) });
  }
  return answers;
}
