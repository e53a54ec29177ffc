import type { Document } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import type { Say } from "../../../text/locale.js";
import { nameOf, type Remark, type ReviewRule, subjectOf } from "../rule.js";
import { citeTelling, hasTemplate, isTheRule, type Told, tellingsOf } from "./told.js";
import { mayBeVerb } from "./verbs.js";

const MOST_SLIPS = 2;
/** A reason given in other words: "so members know", "for the purpose of", ", saving me a trip". */
const LOOSE_REASON =
  /\b(?:so|since|purposes?|for (?:ease|easy|easier|better|clarity)|in support of)\b|, (?:to|\w{3,30}ing)\b|[.;] \S|\b(?:that|while|without)\b|[しきりみて]、|ため|ように|ので|から|ことで|により|によって/i;
const FILLER =
  /\b(?:i|we|they|can|could|will|am|is|are|be|able|to|an?|the|my|our|their|it|them|that|this|these|those|do|so|have|get|of)\b/g;
const JAPANESE_FILLER =
  /なぜなら|これにより|そうすれば|ことが|ようにする|ようになる|でき[るた]|したい|する|たい|ため|から|です|だ$|[をがはにの、。 ]/g;

export const noValue: ReviewRule = {
  name: "no-value",
  severity: "P0",
  whenLong: "off",
  why: [
    "Without the benefit, nobody can rank a story or offer a cheaper way to the same end.",
    "価値が書かれていないと、優先順位を決めることも、より簡単な代案を出すこともできません。",
  ],
  fix: ['Say in "so that" what the user gains.', "利用者が何を得られるのかを理由として書いてください。"],
  example: {
    bad: "As a member, I want to renew a loan, so that I can renew my loan.",
    good: "As a member, I want to renew a loan, so that I can finish the job.",
  },
  *check({ documents, say }) {
    for (const document of documents) {
      const isOwn = document.format === OWN_FORMAT;
      const whole = tellingsOf(document).filter(({ role, means }) => role && means);
      for (const told of whole.filter(isCircular)) {
        const name = nameOf(told.story, say);
        const description = say(
          `The reason of ${name} only repeats its request.`,
          `${name}の理由は、要求の繰り返しにすぎません。`,
        );
        yield { ...remark(document, told, description, say), severity: isOwn ? "P0" : "P2" };
      }
      // In our own format a story without its reason is malformed.
      if (isOwn || !hasTemplate(document)) continue;
      const silent = whole.filter((told) => !givesReason(told));
      // The reason is optional elsewhere, so its lack is a slip only where it is plainly the custom.
      const reasoned = whole.filter(({ reason }) => reason).length;
      if (!isTheRule(reasoned, whole.length) || silent.length > MOST_SLIPS) continue;
      for (const told of silent) {
        const name = nameOf(told.story, say);
        yield remark(document, told, say(`${name} does not say why.`, `${name}に理由が書かれていません。`), say);
      }
    }
  },
};

function remark(document: Document, { story, reason }: Told, description: string, say: Say): Remark {
  return {
    severity: "P2",
    category: "missing",
    description,
    fix: say(
      'End the story with "so that" and what the user gains, or is spared, once it is built.',
      "実現すると利用者が何を得られるのか、何をせずに済むのかを理由として書いてください。",
    ),
    evidence: citeTelling(document, story, reason),
    return_phase: 4,
    subject: subjectOf(story),
  };
}

function givesReason({ means = "", reason }: Told): boolean {
  if (reason || LOOSE_REASON.test(means)) return true;
  // "A map to plan my route", but not "be able to plan".
  return [...means.matchAll(/(?<!\bable|\bability) to (\w+)/gi)].some(([, word = ""]) => mayBeVerb(word));
}

/** The reason has no word of its own, and leaves out little of the request. */
function isCircular({ means = "", reason }: Told): boolean {
  if (!reason || reason.includes("…")) return false;
  if (/[ぁ-ヿ]/.test(reason)) return reason.replace(JAPANESE_FILLER, "") === means.replace(JAPANESE_FILLER, "");
  const [asked, gained] = [stems(means), stems(reason)];
  if (gained.size === 0) return /\bdo (?:it|so|that|this)$/i.test(reason);
  return gained.size * 2 > asked.size && [...gained].every((stem) => asked.has(stem));
}

function stems(text: string): Set<string> {
  const words = text
    .toLowerCase()
    .replace(FILLER, " ")
    .replace(/\bview\b/g, "see");
  return new Set(words.match(/[\p{L}\p{N}]+/gu)?.map((word) => word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "")));
}
