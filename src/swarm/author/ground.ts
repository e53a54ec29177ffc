/** What phases 2 to 4 start from, and how their prompts tell of it. */
import { termsOf } from "../../draft/questions.js";
import type { Remark } from "../../draft/remarks.js";
import type { Fact } from "../../reduce/shapes.js";
import type { Document } from "../../spec/document.js";
import { framingOf } from "../../spec/outline.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";
import { dataBlock, digestBlock, factLines } from "../brief.js";
import type { Studio } from "./studio.js";

export interface Ground {
  readonly goal: string;
  readonly facts: readonly Fact[];
  /** What the swarms could not find out. */
  readonly open_questions: readonly string[];
  /** The stories and non-goals that the project has already, a line each. */
  readonly known: readonly string[];
}

const MAX_KNOWN = 2000;
const STRUCTURE = ["entity", "endpoint", "page"];

export function knownIn(documents: readonly Document[]): string[] {
  const lines = documents.flatMap((document) => [
    ...(framingOf(document, "nonGoals")?.rows ?? []).map(({ text }) => `non-goal (${document.path}): ${text}`),
    ...[...document.stories, ...document.requirements].map(
      ({ id, text }) => `${id ?? "-"} (${document.path}): ${text}`,
    ),
  ]);
  return lines.slice(0, MAX_KNOWN).map((line) => clip(maskSecrets(line), 300));
}

/** The goal, the answers, and as much of the map and of the older requirements as fits, the most related first. */
export function groundBlocks({ ground, asked }: Pick<Studio, "ground" | "asked">, background: number, topic = "") {
  const answers = asked.map(({ id, question, answer }) => {
    return `${id} ${question} → ${answer?.text ?? "(undecided)"}${answer?.assumed ? " (assumed)" : ""}`;
  });
  const blocks = [
    dataBlock("goal", ground.goal),
    ...(asked.length > 0 ? [dataBlock("answers", answers.join("\n"))] : []),
  ];
  if (background === 0) return blocks;
  const wanted = termsOf(`${ground.goal} ${topic}`);
  const related = <T>(all: readonly T[], textOf: (item: T) => string) =>
    all
      .map((item) => ({ item, shared: [...termsOf(textOf(item))].filter((term) => wanted.has(term)).length }))
      .sort((a, b) => b.shared - a.shared)
      .map(({ item }) => item);
  const facts = related(ground.facts, ({ key }) => key);
  const [structure, others] = [true, false].map((is) => facts.filter(({ kind }) => STRUCTURE.includes(kind) === is));
  return [
    ...blocks,
    ...digestBlock("entities, endpoints and pages of the code", factLines(structure ?? []), background * 1.5),
    ...digestBlock("other facts about the code", factLines(others ?? []), background / 2),
    ...digestBlock("requirements that the project has", related(ground.known, String), background / 2),
  ];
}

/** Numbered, so that a second try at the same faults is not answered from the cache. */
export function remarkBlocks(
  { sendBacks }: Pick<Studio, "sendBacks">,
  remarks: readonly Remark[],
  allowance = 6000,
): string[] {
  const lines = remarks.map(({ text, places: [place] }) => `- ${text}${place ? ` (at: ${place.quote})` : ""}`);
  return digestBlock(`findings, round ${sendBacks}`, lines, allowance);
}
