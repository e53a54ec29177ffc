import { cite } from "../../../repo/cite.js";
import type { Document, Statement, Story } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { stepOf } from "../../../spec/steps.js";
import { nameOf, nameOfCriterion, type ReviewRule, subjectOf, subjectOfCriterion, type Words } from "../rule.js";
import { ownWords, wordsOf } from "../words.js";

const TRIGGER = /^(?:WHEN|IF|WHILE|WHERE|THEN)\b/i;
const WHEN_THEN = /^(?:WHEN|IF)\b.{1,500}\bTHEN\b/;
/** MAY and SHOULD in capitals are chosen on purpose. */
const BINDS = /\b(?:[Ss]hall|SHALL|[Mm]ust|MUST|MAY|SHOULD)\b|なければならない|てはならない|ものとする/;
const SHALL = /\bshall\b/i;
const USUAL_SHARE = 0.6;
const LONGEST_BARE_TRIGGER = 120;

interface Fault {
  readonly blocks: boolean;
  readonly lacks: Words;
  readonly fix: Words;
}

interface Found {
  readonly item: Statement;
  readonly story?: Story;
  readonly fault: Fault;
}

const NO_RESPONSE: Fault = {
  blocks: true,
  lacks: ["has no response", "に応答がありません"],
  fix: ['Say what happens: "THEN the system SHALL …".', "「THEN システムは … SHALL」の形で応答を書いてください。"],
};
const NO_TRIGGER: Fault = {
  blocks: true,
  lacks: ["has no trigger before its response", "に契機となる条件がありません"],
  fix: ['Start with the event or state: "WHEN … THEN".', "「WHEN … THEN」の形で契機を書いてください。"],
};
const NO_SHALL: Fault = {
  blocks: false,
  lacks: [
    "has no SHALL, unlike the others, so it may be read as optional",
    "にはほかと違って SHALL がなく、任意とも読めます",
  ],
  fix: ['Write the response as "the system SHALL …".', "応答に SHALL を付けてください。"],
};

export const earsForm: ReviewRule = {
  name: "ears-form",
  severity: "P1",
  blocksIn: [OWN_FORMAT],
  whenLong: "heavy-only",
  why: [
    "An EARS sentence binds only through its SHALL: a trigger without one requires nothing.",
    "EARS の文は SHALL の応答があって初めて要求になります。契機だけでは何も求めていません。",
  ],
  fix: [
    'Write "WHEN trigger THEN the system SHALL response".',
    "「WHEN 契機 THEN システムは 応答 SHALL」の形で書いてください。",
  ],
  example: {
    bad: "### Requirement 1\nAs a member, I want to renew a loan.\n#### Acceptance Criteria\n1. WHEN I renew THEN the system SHALL add 14 days\n2. WHEN I renew THEN the system SHALL email me\n3. IF the tool is reserved",
    good: "### Requirement 1\nAs a member, I want to renew a loan.\n#### Acceptance Criteria\n1. WHEN I renew THEN the system SHALL add 14 days\n2. WHEN I renew THEN the system SHALL email me\n3. IF the tool is reserved THEN the system SHALL refuse",
  },
  *check({ documents, say }) {
    for (const document of documents.filter(({ format }) => format !== GHERKIN)) {
      const found = document.format === "openspec" ? faultsInOpenSpec(document) : faultsIn(document);
      for (const { item, story, fault } of found) {
        const name = story ? nameOfCriterion(story, item, say) : nameOf(item, say);
        yield {
          severity: fault.blocks ? "P1" : "P2",
          category: "malformed",
          description: say(`${name} ${fault.lacks[0]}.`, `${name}${fault.lacks[1]}。`),
          fix: say(...fault.fix),
          evidence: [cite(document.file, item.line)],
          return_phase: 4,
          subject: story ? subjectOfCriterion(story, item) : subjectOf(item),
        };
      }
    }
  },
};

function faultsIn({ stories, requirements }: Document): Found[] {
  const criteria = stories.flatMap((story) => story.criteria.map((item) => ({ item, story })));
  // A document may write its criteria in EARS and its other requirements freely, or the reverse.
  // A WHEN bullet and the THEN bullet below it are two halves of one sentence.
  const results = new Set(requirements.flatMap(({ id, text, line }) => (!id && stepOf(text) === "then" ? line : [])));
  const whole = requirements.filter(({ line, endLine }) => !results.has(line) && !results.has(endLine + 1));
  return [criteria, whole.map((item) => ({ item }))].flatMap((entries: Omit<Found, "fault">[]) => {
    const sentences = entries.map((entry) => ({ ...entry, text: sentenceOf(entry.item) }));
    const isUsual = (pattern: RegExp) => isMost(sentences, ({ text }) => pattern.test(text));
    const saysShall = isUsual(SHALL);
    if (!saysShall && !isUsual(WHEN_THEN)) return [];
    const isAllEars = entries === criteria && isUsual(/\bSHALL\b/);
    return sentences.flatMap(({ text, ...entry }) => {
      const fault = TRIGGER.test(text) ? faultIn(text) : isAllEars && !BINDS.test(text) ? NO_SHALL : undefined;
      return fault && (saysShall || fault !== NO_SHALL) ? [{ ...entry, fault }] : [];
    });
  });
}

/** An OpenSpec scenario is an example, and the text of its requirement carries the SHALL. */
function faultsInOpenSpec({ stories, file }: Document): Found[] {
  const binds = ({ line, criteria, endLine }: Story) =>
    file.lines.slice(line - 1, (criteria[0]?.line ?? endLine + 1) - 1).some((text) => BINDS.test(text));
  return isMost(stories, binds)
    ? stories.filter((item) => !binds(item)).map((item) => ({ item, fault: NO_SHALL }))
    : [];
}

function isMost<T>(items: readonly T[], holds: (item: T) => boolean): boolean {
  const count = items.filter(holds).length;
  return count >= 2 && count >= items.length * USUAL_SHARE;
}

function sentenceOf({ prose }: Statement): string {
  return ownWords(wordsOf(prose)).replace(/^\d[\d.]{0,8} /, "");
}

function faultIn(text: string): Fault | undefined {
  if (/^(?:(?:WHEN|IF|WHILE|WHERE)[ ,]{1,3})?THEN\b/i.test(text)) return NO_TRIGGER;
  // Japanese puts its verb first and SHALL last.
  const endsEarly = /[ぁ-ヿ]/.test(text)
    ? /\bTHEN[ .。]{0,3}$/i
    : /\b(?:THEN(?: the \w{1,30})?|SHALL(?: NOT)?)[ .:]{0,3}$/i;
  if (endsEarly.test(text)) return NO_RESPONSE;
  if (BINDS.test(text)) return undefined;
  // A long sentence may run into its response with no comma, so only a short one surely has none.
  const responds =
    text.length > LONGEST_BARE_TRIGGER ||
    /\b(?:then|should|will|may|can)\b|[,、:→]|\bthe (?:system|app|application) \w/i.test(text.slice(8));
  // In Japanese EARS, "THE" and a subject bring in the response.
  return responds || /.{8}\bTHE \S.{3}|こと。?$/.test(text) ? NO_SHALL : NO_RESPONSE;
}
