import type { Document } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf, type Words } from "../rule.js";
import { isKnownLanguage } from "../words.js";
import { citeTelling, hasTemplate, isHeldToForm, isTheRule, type Told, tellingsOf } from "./told.js";

type Part = "role" | "means" | "reason";

const MOST_WORDS_IN_ROLE = 4;
const PARTS: Readonly<Record<Part, { name: Words; fix: Words }>> = {
  role: { name: ["who wants it", "誰が"], fix: ['Start with "As a ROLE".', "「〜として」で役割を示してください。"] },
  means: {
    name: ["what is wanted", "何をしたいか"],
    fix: ['Add "I want to ACTION".', "「〜したい」で要求を示してください。"],
  },
  reason: {
    name: ["why", "なぜか"],
    fix: ['End with "so that BENEFIT".', "得られる価値を So that に書いてください。"],
  },
};

export const malformedStory: ReviewRule = {
  name: "malformed-story",
  severity: "P0",
  whenLong: "off",
  why: [
    "Without its role or its request, nobody can tell whom a story serves or when it is done.",
    "役割や要求のないストーリーでは、誰のためのものか、何ができれば完了かが分かりません。",
  ],
  fix: [
    'Write "As a ROLE, I want to ACTION, so that BENEFIT".',
    "「誰として、何をしたいか、なぜか」の形で書いてください。",
  ],
  example: {
    bad: "## US-1: Renew a loan\nI want to renew a loan, so that I can finish the job.",
    good: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.",
  },
  *check({ documents, say }) {
    for (const document of documents.filter(hasTemplate)) {
      const tellings = tellingsOf(document);
      const usesTemplate = isTheRule(tellings.filter(({ role, means }) => role && means).length, tellings.length);
      const sequels = sequelsAmong(tellings);
      for (const told of tellings.filter((it) => document.format === OWN_FORMAT || !sequels.has(it))) {
        const missing = missingParts(told, document, usesTemplate).map((part) => PARTS[part]);
        if (missing.length === 0) continue;
        const { story } = told;
        const parts = missing.map(({ name }) => say(name[0], `「${name[1]}」`)).join(say(" or ", ""));
        yield {
          severity: document.format === OWN_FORMAT ? "P0" : "P2",
          category: "malformed",
          description: say(
            `${nameOf(story, say)} does not say ${parts}.`,
            `${nameOf(story, say)}に${parts}が書かれていません。`,
          ),
          fix: missing.map(({ fix }) => say(...fix)).join(say(" ", "")),
          evidence: citeTelling(document, story),
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};

/** Where whole stories never stand on neighbouring lines, a wish on the very next line carries its story on. */
function sequelsAmong(tellings: readonly Told[]): Set<Told> {
  const adjoining = tellings.filter(({ story }, i) => story.line - 1 === tellings[i - 1]?.story.endLine);
  const isSpaced = tellings.filter(({ role }) => role).length > 2 && adjoining.every(({ role }) => !role);
  return new Set(isSpaced ? adjoining.filter(({ means }) => means) : []);
}

function missingParts(told: Told, document: Document, usesTemplate: boolean): Part[] {
  const lacking = (...parts: Part[]) => parts.filter((part) => !told[part]);
  if (document.format === OWN_FORMAT) return lacking("role", "means", "reason");
  // "I want to:" leaves its requests to the list below.
  if (!isKnownLanguage(told.text) || told.text.endsWith(":")) return [];
  // "As a rider, the map should zoom" asks for something, though not in the usual words.
  if (
    told.role &&
    /, (?:the|an?|all|my|it|there)\b[^,]{0,80}? (?:should|must|shall)\b/i.test(told.text.split(/\bso that\b/i)[0] ?? "")
  )
    return [];
  const lacksRole = /^(?:I|we) (?:want|would like|need)\b/i.test(told.text);
  if (isHeldToForm(told.story, document))
    return lacksRole || told.role !== undefined || usesTemplate ? lacking("role", "means") : [];
  // Elsewhere a request may be worded freely, so only a story that goes from its role straight to its reason has none.
  const rest = told.role === undefined ? undefined : told.text.split(told.role)[1];
  const isRoleAlone = (told.role?.split(" ").length ?? 0) <= MOST_WORDS_IN_ROLE;
  const lacksMeans =
    rest !== undefined &&
    isRoleAlone &&
    /^(?:として[、,](?=.{1,60}ため。?$)|,? so that\b(?!.{1,300}, I )|\.?$)/i.test(rest);
  // Unless the others name theirs, a heading or the document as a whole gives the role.
  const isStray = lacksRole && (usesTemplate || document.stories.length === 1 || told.story.id !== null);
  return lacksMeans || isStray ? lacking("role", "means") : [];
}
