import * as z from "zod";
import { oneOf } from "../config/keys.js";
import { Evidence } from "../reduce/shapes.js";
import { maskSecrets } from "../text/secrets.js";
import { oneLine } from "../text/strings.js";
import { isRecord } from "../text/values.js";

/** A model's text as one line that holds no secret, and that cannot waive the findings against itself. */
export function plain(text: string): string {
  return oneLine(maskSecrets(text))
    .replace(/\s+/g, " ")
    .replace(/(animaworks)-(ignore)/gi, "$1 $2");
}

export const Text = z.string().max(2000).overwrite(plain);
export const Words = Text.min(1);

export const Priority = oneOf("MVP", "Next", "Later");
export const Persona = z.object({ name: Words, description: Text.default(""), access: Text.default("") });
export const Metric = z.object({ metric: Words, target: Text.default(""), measure: Text.default("") });
export const Scenario = z.object({
  kind: oneOf("normal", "failure", "boundary", "alternative"),
  given: Words,
  when: Words,
  // biome-ignore lint/suspicious/noThenProperty: Gherkin's word. It holds text, so nothing takes this for a promise.
  then: Words,
});

export type Numbered<T> = T & { readonly id: string };

/** A list whose ids are never used twice: `issued` counts those that were dropped too. */
export interface Series<T> {
  readonly items: readonly Numbered<T>[];
  readonly issued: number;
}

export interface DraftStory {
  readonly epic: string;
  readonly title: string;
  readonly persona: string;
  readonly want: string;
  readonly benefit: string;
  readonly priority: z.infer<typeof Priority>;
  readonly depends_on: readonly string[];
  /** The questions whose answers it rests on. */
  readonly answers: readonly string[];
  /** Checked citations of the code. */
  readonly evidence: readonly Evidence[];
  readonly criteria: Series<z.infer<typeof Scenario>>;
}

/** The story map, and as much of the stories as is written. Code gives every id in it. */
export interface Draft {
  readonly title: string;
  readonly overview: string;
  readonly personas: readonly Numbered<z.infer<typeof Persona>>[];
  readonly non_goals: readonly string[];
  readonly metrics: readonly z.infer<typeof Metric>[];
  readonly epics: readonly Numbered<{ readonly title: string }>[];
  readonly stories: Series<DraftStory>;
  readonly nfrs: Series<{ readonly text: string }>;
  /** Stories that a later round removed. */
  readonly withdrawn: readonly Numbered<{ readonly title: string }>[];
}

/** @param issued the highest story number that the project has already */
export function emptyDraft(issued: number): Draft {
  const lists = { personas: [], non_goals: [], metrics: [], epics: [], withdrawn: [] };
  return { title: "", overview: "", ...lists, stories: { items: [], issued }, nfrs: { items: [], issued: 0 } };
}

/** The parts of a draft that may be rewritten. */
export interface Open {
  readonly stories: readonly string[];
  readonly nfrs: readonly string[];
  /** The overview, personas, non-goals and metrics. */
  readonly framing: boolean;
}

/** What was made of a model's reply. With `faults` it is asked again, and `value` is what can be saved. */
export interface Checked<T> {
  readonly value: T;
  readonly faults: readonly string[];
}

export const Citations = z.array(Evidence).max(10).default([]);

/** A list of entries about the things that were asked for. One about anything else is ignored, and spoils no reply. */
export function entriesFor<Entry extends z.ZodType>(field: string, asked: readonly string[], entry: Entry) {
  const isStray = (it: unknown) => isRecord(it) && typeof it[field] === "string" && !asked.includes(it[field]);
  // If all are strays, the model has mistaken the names, and should be told.
  const wanted = (all: unknown) => (Array.isArray(all) && !all.every(isStray) ? all.filter((it) => !isStray(it)) : all);
  return z.preprocess(wanted, z.array(entry));
}
