import { clip } from "../../../text/strings.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { citeTelling, isBare, isHeldToForm, type Told, tellingsOf } from "./told.js";

/** A note has several words, unlike "(s)", "(PDF)" or "(Priority: High)". */
const NOTE =
  /[([](?!(?:priority|size|points?|estimate|優先度)\b)(?=[^()[\]]{0,300}(?:[a-z.,] \S|[ぁ-ん、]))[^()[\]]{6,300}[)\]]/i;
/** An abbreviation or an initial ends no sentence, and a reason may be a sentence of its own. */
const SENTENCE =
  /(?<=(?<!\b(?:e\.g|i\.e|etc|vs|incl|approx|no|mrs?|dr|st|\w))[.?!;] )(?!so\b|in order\b|because\b|I want\b.{0,300}\bso that\b)\p{L}\S* \S.{0,80}/iu;
const DASH = /(?<=\p{L} ?(?:—|--| [-–] ))[^—–]{0,40}\p{L} \p{L}.{0,60}/u;
const EXAMPLES =
  /\b(?:e\.g\b|i\.e\b|for (?:example|instance)\b|such as\b|including\b).{0,60}|(?:例えば|たとえば|※).{0,30}/i;
const LIKENESS = /(?<!\b(?:would|looks?|to|I)) like [A-Z].{0,60}/;
const ASIDE = /(?<=, )(?:which|who|though|although|however)\b.{0,60}/i;
/** "…, and the rest should be hidden" is a rule to test. "What should be hidden" is part of the request. */
const SECOND_RULE =
  /(?<=, )(?![^,]{0,100}\b(?:what|which|that|who|how|when|where|if|whether)\b)[^,]{3,100} (?:should|must|shall) .{0,30}/i;
const POINTER = /\((?:see|note|ask)\b[^()]{1,300}\)/i;
const SECOND_REASON = /\b(?:so that|in order to) .{0,60}/i;

export const extraText: ReviewRule = {
  name: "extra-text",
  severity: "P2",
  why: [
    "Notes, examples and rules inside a story hide what it asks for, and are never tested.",
    "ストーリーの文中にある補足、例、ルールは要求を見えにくくし、テストもされません。",
  ],
  fix: [
    "Keep the role, the request and the reason. Move the rest to criteria or notes.",
    "役割、要求、理由だけを残し、ほかは受け入れ基準か備考に移してください。",
  ],
  example: {
    bad: "As a member, I want to renew a loan (see the sketch from March), so that I can finish the job.",
    good: "As a member, I want to renew a loan, so that I can finish the job.",
  },
  *check({ documents, say }) {
    for (const document of documents) {
      for (const told of tellingsOf(document)) {
        const { story } = told;
        const extra = isHeldToForm(story, document) ? extraIn(told) : isBare(story, document) && tackedOn(told);
        if (!extra) continue;
        const words = clip(extra.trim(), 50);
        yield {
          severity: "P2",
          category: "not-minimal",
          description: say(
            `${nameOf(story, say)} has more than a role, a request and a reason: "${words}".`,
            `${nameOf(story, say)}に、役割、要求、理由以外の記述「${words}」があります。`,
          ),
          fix: say(
            `Move "${words}" to an acceptance criterion if it must hold, or else to a note under the story.`,
            `「${words}」は、満たすべき内容なら受け入れ基準に、そうでなければ備考に移してください。`,
          ),
          evidence: citeTelling(document, story, extra),
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};

/** In a list among other prose, an example or a bracket is a help. A further demand or a pointer gets lost there. */
function tackedOn({ means = "", reason = "" }: Told): string | undefined {
  const [sentence] = [means, reason].flatMap((text) => SENTENCE.exec(text)?.[0] ?? []);
  if (sentence && /\b(?:I|should|must|shall|also)\b/.test(sentence)) return sentence;
  return (POINTER.exec(`${means} ${reason}`) ?? SECOND_RULE.exec(means))?.[0];
}

function extraIn({ means, reason = "" }: Told): string | undefined {
  if (!means) return undefined;
  const places: [text: string, patterns: RegExp[]][] = [
    [means, [NOTE, SENTENCE, DASH, EXAMPLES, LIKENESS, ASIDE, SECOND_RULE]],
    [reason, [NOTE, SENTENCE, DASH, SECOND_REASON]],
  ];
  return places.flatMap(([text, patterns]) => patterns.map((pattern) => pattern.exec(text)?.[0])).find(Boolean);
}
