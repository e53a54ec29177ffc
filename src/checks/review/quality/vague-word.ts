import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Document, Prose, Statement, Story } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { groupBy, uniqueBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import { byText } from "../../../text/strings.js";
import { nameOf, type Remark, type ReviewRule, subjectOf } from "../rule.js";
import { spelledOutIn } from "./spelled-out.js";
import { advice, type VagueUse, vagueUses } from "./vague-uses.js";
import { inRule, inSummary, inWish } from "./vague-weight.js";

const TOO_MANY_IN_STORY = 3;
const TOO_MANY_IN_DOCUMENT = 5;

export const vagueWord: ReviewRule = {
  name: "vague-word",
  severity: "P0",
  why: [
    "Each reader gives a vague word a different meaning, and each builds or tests a different thing.",
    "曖昧な語は読む人ごとに意味が変わり、作るものもテストするものも食い違います。",
  ],
  fix: [
    "Replace the word with a figure, a full list or the exact behaviour.",
    "数値、一覧または具体的な動作に置き換えてください。",
  ],
  example: {
    bad: "- FR-1: The system shall send reminders periodically.",
    good: "- FR-1: The system shall send reminders at 09:00 each day.",
  },
  *check({ documents, say }) {
    for (const document of documents)
      yield* document.format === OWN_FORMAT ? inOwnFormat(document, say) : byStatement(document, say);
  },
};

function* inOwnFormat(document: Document, say: Say): Iterable<Remark> {
  const { file, stories, requirements } = document;
  const scattered: VagueUse[] = [];
  const items: [Story | Statement, VagueUse[]][] = [
    ...stories.map((story): [Story, VagueUse[]] => [story, usesIn(story, document)]),
    ...requirements.map((statement): [Statement, VagueUse[]] => [statement, vagueUses(statement.prose, "rule", true)]),
  ];
  for (const [item, uses] of items) {
    const classic = uses.filter(({ isClassic }) => isClassic);
    if ("title" in item && distinct(classic).length >= TOO_MANY_IN_STORY) {
      yield { ...remark(file, item, uses, say), severity: "P0" };
      continue;
    }
    for (const use of classic) scattered.push(use);
    for (const same of groupBy(uses, (use) => use.word).values()) yield remark(file, item, same, say);
  }
  if (scattered.length >= Math.max(TOO_MANY_IN_DOCUMENT, stories.length / 2)) yield widespread(file, scattered, say);
}

function usesIn(story: Story, document: Document): VagueUse[] {
  const isHeaded = story.prose.every(({ line }) => line !== story.line) && !story.title.endsWith("…");
  const inTitle = (line: number, text: string) => vagueUses([{ line, text }], "title", true);
  const inCriterion = (criterion: Statement) => {
    const steps = stepsOf(criterion, document);
    const name = steps === criterion.prose ? "" : (document.file.lines[criterion.line - 1] ?? "");
    return [...inTitle(criterion.line, name.trim()), ...vagueUses(steps, "rule", true)];
  };
  return [
    ...(isHeaded ? inTitle(story.line, story.title) : []),
    ...vagueUses(story.prose, "telling", true),
    ...story.criteria.flatMap(inCriterion),
  ];
}

function* byStatement(document: Document, say: Say): Iterable<Remark> {
  const { file, format, stories, requirements } = document;
  // A line of plain text is the whole requirement, with nothing around it to explain a word.
  const isPlain = format === "plain";
  const elsewhere = spelledOutIn(document);
  const ruleUses = (prose: readonly Prose[]) => (isPlain ? vagueUses(prose, "rule", false) : inRule(prose, elsewhere));
  const storyUses = (story: Story) =>
    isPlain ? vagueUses(story.prose, "telling", false) : (format === "openspec" ? inSummary : inWish)(story, elsewhere);
  for (const story of stories) {
    const told = storyUses(story);
    if (told.length > 0) yield remark(file, story, told, say);
    for (const criterion of story.criteria) {
      const uses = ruleUses(stepsOf(criterion, document));
      if (uses.length > 0) yield remark(file, story, uses, say);
    }
  }
  for (const statement of requirements) {
    const uses = ruleUses(statement.prose);
    if (uses.length > 0) yield remark(file, statement, uses, say);
  }
}

/** A criterion less the name of its scenario. */
function stepsOf({ line, prose }: Statement, { format, file }: Document): readonly Prose[] {
  const hasName = format === GHERKIN || (file.lines[line - 1]?.startsWith("#") && prose.length > 1);
  return hasName ? prose.filter((part) => part.line !== line) : prose;
}

function remark(file: SourceFile, item: Story | Statement, uses: readonly VagueUse[], say: Say): Remark {
  const words = distinct(uses);
  return {
    severity: "P2",
    category: "ambiguous",
    description: say(
      `${nameOf(item, say)} uses ${words.length > 1 ? `${words.length} vague words:` : "the vague word"} ${quoted(words, say)}.`,
      `${nameOf(item, say)}に曖昧な表現${quoted(words, say)}があります。`,
    ),
    fix: words.map((use) => advice(use, say)).join(say(" ", "")),
    evidence: evidence(file, uses),
    return_phase: 4,
    subject: `${subjectOf(item)}: ${words
      .map((use) => use.word)
      .sort(byText)
      .join(", ")}`,
  };
}

function widespread(file: SourceFile, uses: readonly VagueUse[], say: Say): Remark {
  return {
    severity: "P1",
    category: "ambiguous",
    description: say(
      `Vague wording runs through ${file.path}, in ${uses.length} places: ${quoted(distinct(uses), say)}.`,
      `${file.path} 全体で、曖昧な表現が ${uses.length} 箇所あります: ${quoted(distinct(uses), say)}。`,
    ),
    fix: say(
      "Replace each with a figure, a full list or the exact behaviour. Each place has a finding of its own.",
      "それぞれを数値、一覧または具体的な動作に置き換えてください。各箇所は個別の指摘にもあります。",
    ),
    evidence: evidence(file, uses),
    return_phase: 4,
    subject: "vague words across the document",
  };
}

function distinct(uses: readonly VagueUse[]): VagueUse[] {
  return uniqueBy(uses, (use) => use.word);
}

function quoted(uses: readonly VagueUse[], say: Say): string {
  return uses.map(({ written }) => say(`"${written}"`, `「${written}」`)).join(say(", ", ""));
}

function evidence(file: SourceFile, uses: readonly VagueUse[]) {
  return uniqueBy(uses, (use) => use.line).map((use) => cite(file, use.line, use.written));
}
