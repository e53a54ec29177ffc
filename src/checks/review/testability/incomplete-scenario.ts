import { cite } from "../../../repo/cite.js";
import type { Criterion } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { narrow } from "../../../spec/rows.js";
import { stepOf, THEN, WHEN } from "../../../spec/steps.js";
import { nameOfCriterion, type ReviewRule, subjectOfCriterion, type Words } from "../rule.js";

type Keyword = "Given" | "When" | "Then";

const FIXES: Record<Keyword, Words> = {
  Given: [
    "Add a Given step with the state that the test starts from.",
    "テストの前提となる状態を Given に書いてください。",
  ],
  When: ["Add a When step that names the action or event.", "きっかけとなる操作や出来事を When に書いてください。"],
  Then: ["Add a Then step with a result that a test can observe.", "テストで確認できる結果を Then に書いてください。"],
};

export const incompleteScenario: ReviewRule = {
  name: "incomplete-scenario",
  severity: "P0",
  whenLong: "heavy-only",
  blocksIn: [OWN_FORMAT],
  why: [
    "A scenario without its action or its result cannot be run as a test.",
    "操作や結果のないシナリオは、テストとして実行できません。",
  ],
  fix: ["Add the missing step.", "足りないステップを書き足してください。"],
  example: {
    bad: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- Given a loan, when I renew it",
    good: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- Given a loan, when I renew it, then it is due 14 days later",
  },
  *check({ documents, say }) {
    for (const { file, format, stories } of documents) {
      const isStrict = format === OWN_FORMAT;
      for (const story of stories) {
        for (const criterion of story.criteria) {
          const missing = format === GHERKIN ? missingInGherkin(criterion) : missingSteps(criterion, isStrict);
          if (missing.length === 0) continue;
          const name = nameOfCriterion(story, criterion, say);
          // The code behind any Gherkin step may check a result, so only a scenario without steps surely has none.
          const lacksResult =
            format === GHERKIN ? criterion.prose.length === 0 : missing.includes("Then") && !endsWithAnd(criterion);
          yield {
            severity: isStrict ? "P0" : lacksResult ? "P1" : "P2",
            category: "untestable",
            description: say(
              `${name} has no ${missing.join(" and no ")}.`,
              `${name}に ${missing.join(" と ")} がありません。`,
            ),
            fix: missing.map((step) => say(...FIXES[step])).join(say(" ", "")),
            evidence: [cite(file, criterion.line)],
            return_phase: 4,
            subject: subjectOfCriterion(story, criterion),
          };
        }
      }
    }
  },
};

/** A last And after the When is often the result under the wrong keyword. */
function endsWithAnd({ prose }: Criterion): boolean {
  return stepOf(narrow(prose.at(-1)?.text ?? "")) === "and";
}

/** A background may be the Given, and a state may be checked with no When. */
function missingInGherkin({ prose }: Criterion): Keyword[] {
  if (prose.length === 0) return ["When", "Then"];
  const mayBeResult = prose.some(
    ({ step, text }) => step === undefined || step === "then" || /\b(?:should|must)\b/i.test(text),
  );
  return mayBeResult ? [] : ["Then"];
}

/** Below its name, a scenario has nothing but steps. A "When" among other bullets is prose, and those may be its result. */
function isOnlySteps(lines: readonly string[]): boolean {
  const steps = lines.slice(stepOf(lines[0] ?? "") || lines.length === 1 ? 0 : 1);
  const tellsResult = (line: string) => stepOf(line) === "when" && /.{8}(?:: |:$|, (?!and\b|when\b)\S)/i.test(line);
  return lines.length === 1 || steps.every((line) => stepOf(line) && !tellsResult(line));
}

function missingSteps(criterion: Criterion, isStrict: boolean): Keyword[] {
  const lines = criterion.prose.map(({ text }) => narrow(text)).filter(Boolean);
  if (!isStrict && !isOnlySteps(lines)) return [];
  const steps = lines.map((line) => stepOf(line) ?? stepOf(line.replace(/^[^:]{1,80}: ?/, "")));
  const text = lines.join(" ");
  // "When I save, the list shows it" is a whole sentence. Only a When on a line of its own promises a Then.
  const isScenario =
    steps.includes("given") ||
    (lines.length > 1 &&
      steps.slice(1).some((step) => step === "when" || step === "then") &&
      (isStrict || !steps.includes("then")));
  const isLoneStep =
    isStrict && lines.length === 1 && (steps[0] === "then" || (steps[0] === "when" && !/[,、]/.test(text)));
  if (!isScenario && !isLoneStep) return [];
  const last = lines.at(-1) ?? "";
  const inOneSentence = steps.filter(Boolean).length === 1;
  const tellsResult =
    !isStrict &&
    (/\b(?:shall|should|must|will)\b|→|->|=>/i.test(text) ||
      (inOneSentence && /[,、;] ?(?!when\b|and\b)\S/i.test(last.split(WHEN).at(-1) ?? "")));
  const hasThen = THEN.test(text);
  // A "when" inside a Given or Then line is part of that step's sentence.
  const hasWhen = isStrict && !inOneSentence ? steps.includes("when") : WHEN.test(text);
  // "Given a full cart, the total is shown" is plain prose that happens to start with the word.
  if (!hasThen && tellsResult) return [];
  // "Given a state, then a result" can be tested as it stands, so only our own format prescribes all three.
  const has = {
    Given: !isStrict || steps.includes("given") || /\bgiven\b|前提/i.test(text),
    When: hasWhen || (!isStrict && hasThen),
    Then: hasThen,
  };
  return (["Given", "When", "Then"] as const).filter((step) => !has[step]);
}
