import { cite } from "../../../repo/cite.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { ownLines } from "../words.js";

/** The "it" of "it is possible to" stands for nothing. */
const PRONOUN =
  /\b(?:it(?! (?:is|(?:shall|should|must|will) (?:not )?be) (?:not )?(?:possible|necessary|important|required|easy|clear))|its|they|them|their)\b/gi;
/** A singular noun has an article, and a plural one its "s". */
const SINGULAR = /\b(?:the|an?|each|every|this) ([a-z-]{2,30})\b(?<![^s]s)/gi;
const PLURAL = /\b([a-z]{3,30}[^\Wsiu]s)\b(?! (?:the|an?|that|to)\b)/gi;
const REACH = 300;

export const vaguePronoun: ReviewRule = {
  name: "vague-pronoun",
  severity: "P2",
  // Counting nouns cannot tell which of them makes sense, and readers mostly can.
  offByDefault: true,
  why: [
    "A pronoun that may stand for either of two things gives the sentence two meanings.",
    "指す対象が 2 つ考えられる代名詞は、文に 2 通りの意味を与えます。",
  ],
  fix: ["Repeat the noun.", "代名詞を名詞に置き換えてください。"],
  example: {
    bad: "- FR-1: The server shall send the report to the printer when it is ready.",
    good: "- FR-1: The server shall send the report to the printer when the printer is ready.",
  },
  *check({ documents, say }) {
    for (const { file, stories, requirements } of documents) {
      for (const item of [...stories.flatMap(({ criteria }) => criteria), ...requirements]) {
        for (const { line, text } of ownLines(item)) {
          const pronoun = [...text.matchAll(PRONOUN)].find(hasRivals)?.[0];
          if (!pronoun) continue;
          yield {
            severity: "P2",
            category: "ambiguous",
            description: say(
              `In ${nameOf(item, say)}, "${pronoun}" may stand for more than one thing.`,
              `${nameOf(item, say)}の「${pronoun}」は、指す対象が複数考えられます。`,
            ),
            fix: say(`Replace "${pronoun}" with the noun.`, `「${pronoun}」を名詞に置き換えてください。`),
            evidence: [cite(file, line, pronoun)],
            return_phase: 4,
            subject: `${subjectOf(item)}: ${pronoun}`,
          };
        }
      }
    }
  },
};

function hasRivals({ 0: pronoun, index, input }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(0, index - REACH), index).toLowerCase();
  const nouns = before.matchAll(/^it/i.test(pronoun) ? SINGULAR : PLURAL);
  return new Set([...nouns].map(([, noun]) => noun)).size >= 2;
}
