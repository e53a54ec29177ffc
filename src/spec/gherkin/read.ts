import type { SourceFile } from "../../repo/cite.js";
import type { Say } from "../../text/locale.js";
import type { Criterion, Document, Prose, Story, Unread } from "../document.js";
import { GHERKIN } from "../format.js";
import { GAP, STORY_ID } from "../ids.js";
import { toRow } from "../markup.js";
import { opening } from "../opening.js";
import { readReferences } from "../references.js";
import { narrow, wording } from "../rows.js";
import { type Step, stepOf } from "../steps.js";
import { tellingIn } from "../telling.js";
import { type Feature, parseFeature, type Scenario, scenariosOf } from "./parse.js";

const ID = opening(`(${STORY_ID})${GAP}`);
const STEPS: Readonly<Record<string, Step>> = { Context: "given", Action: "when", Outcome: "then" };

/** The feature is the story, and each scenario or outline a criterion. */
export function readGherkin(file: SourceFile, say: Say): Document {
  const feature = parseFeature(file, say);
  const stories = feature ? [storyOf(feature, file)] : [];
  return {
    path: file.path,
    format: GHERKIN,
    file,
    stories,
    requirements: [],
    ...(feature && { language: feature.language, unread: strayScenarios(feature, file) }),
  };
}

/** Gherkin takes the steps under a misspelt or missing "Scenario:" for description. */
function strayScenarios(feature: Feature, { lines }: SourceFile): Unread[] {
  const steps = lines
    .slice(feature.location.line, descriptionEnd(feature, lines) - 1)
    .map((text) => stepOf(narrow(text).trim()));
  const first = steps.findIndex((step) => step === "given" || step === "when");
  return first >= 0 && steps.includes("then", first)
    ? [{ line: feature.location.line + 1 + first, kind: "criterion" }]
    : [];
}

function descriptionEnd({ children: [child] }: Feature, lines: readonly string[]): number {
  return (child?.rule ?? child?.background ?? child?.scenario)?.location.line ?? lines.length + 1;
}

function storyOf(feature: Feature, { path, lines }: SourceFile): Story {
  const { line } = feature.location;
  const match = ID.exec(narrow(feature.name));
  const id = match?.[1] ?? null;
  const title = feature.name.slice(match?.[0].length ?? 0).trim() || id || path;
  const end = descriptionEnd(feature, lines);
  // The parser gives the description without its lines.
  const description = lines
    .slice(line, end - 1)
    .flatMap((text, i) => (/^[^#@]/.test(text.trim()) ? [toRow("text", text, line + 1 + i, 0, "block")] : []));
  const told = tellingIn(description);
  const words = wording(description, line);
  return {
    id,
    title,
    ...words,
    text: told ? words.text : [title, words.text].filter(Boolean).join(": "),
    // The rest of a description explains, and requires nothing.
    prose: wording(told ?? [], line).prose,
    endLine: lines.findLastIndex((text) => /^[^#]/.test(text.trim())) + 1,
    criteria: scenariosOf(feature).map((scenario) => criterionOf(scenario, lines)),
    references: readReferences(description, id),
  };
}

function criterionOf({ name, keyword, location, steps, examples }: Scenario, lines: readonly string[]): Criterion {
  const { line } = location;
  let step: Step | undefined;
  const prose = steps.map(({ keyword, keywordType, text, location }): Prose => {
    // And and But carry on the step before. `*` does not say what it is.
    if (keywordType !== "Conjunction") step = STEPS[keywordType ?? ""];
    return {
      line: location.line,
      text: keyword + text.replace(/<[^<>]{1,80}>|`[^`]{0,300}`/g, "…"),
      ...(step && { step }),
    };
  });
  const last = steps.at(-1);
  const table = examples.at(-1);
  const final = table ? (table.tableBody.at(-1) ?? table.tableHeader ?? table) : (last?.dataTable?.rows.at(-1) ?? last);
  const doc = table ? undefined : last?.docString;
  const closing = doc && closingLine(lines, doc.location.line, doc.delimiter);
  const told = steps.map(({ keyword, text }) => keyword + text).join(" ");
  return {
    id: null,
    text: [name, told].filter(Boolean).join(": ").replace(/\s+/g, " ") || keyword,
    line,
    endLine: closing || (final?.location.line ?? line),
    prose,
  };
}

function closingLine(lines: readonly string[], opening: number, delimiter: string): number {
  let at = opening;
  while (lines[at]?.trim().startsWith(delimiter) === false) at++;
  return at + 1;
}
