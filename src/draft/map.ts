/** The planner's reply → the story map. */
import * as z from "zod";
import { PlanGraph } from "../plan/graph.js";
import { serial } from "../reduce/envelope.js";
import type { Evidence } from "../reduce/shapes.js";
import { uniqueBy } from "../text/collections.js";
import { fold } from "../text/strings.js";
import {
  type Checked,
  Citations,
  type Draft,
  type DraftStory,
  Metric,
  type Numbered,
  type Open,
  Persona,
  Priority,
  Text,
  Words,
} from "./shapes.js";

const Planned = z.object({
  key: Words.describe("The id of a story that the map has, or any short name for a new one"),
  title: Words,
  persona: Words.describe("The name of one of the personas"),
  want: Words.describe('What follows "I want to"'),
  benefit: Words.describe('What follows "So that"'),
  priority: Priority.describe("MVP is the first release"),
  depends_on: z.array(Text).max(20).default([]).describe("The keys of the stories that it waits for"),
  answers: z.array(Text).max(20).default([]).describe("The ids of the questions whose answers it rests on"),
  evidence: Citations.describe("Copied from the facts that it describes, or else empty"),
});
type Planned = z.infer<typeof Planned>;

export const MapReply = z.object({
  title: Text.default("").describe("A few words. They name the file"),
  overview: Text.default(""),
  personas: z.array(Persona).max(20).default([]),
  non_goals: z.array(Words).max(30).default([]),
  metrics: z.array(Metric).max(20).default([]),
  epics: z
    .array(z.object({ title: Words, stories: z.array(Planned).max(20) }))
    .max(20)
    .default([]),
  remove: z.array(Text).default([]).describe("The ids of stories to drop from the map"),
});
export type MapReply = z.infer<typeof MapReply>;

export interface MapRules {
  /** The stories that the planner was shown. Any other key is a new story's, though it looks like an id. */
  readonly shown: readonly string[];
  readonly open: Open;
  /** The ids of the questions that were asked. */
  readonly questions: readonly string[];
  /** Those of the citations that hold. */
  readonly check: (cited: readonly Evidence[]) => readonly Evidence[];
  /** A story that describes the code must cite it. */
  readonly needsEvidence: boolean;
}

/** Adds the reply's new stories, and takes its changes to the open parts only. What it leaves out stays. */
export function withMap(draft: Draft, reply: MapReply, rules: MapRules): Checked<Draft> {
  const { open } = rules;
  const faults: string[] = [];
  const stories = new Map(draft.stories.items.map((story) => [story.id, story]));
  const ids = new Map(rules.shown.map((id) => [fold(id), id]));
  const [personas, epics] = [[...draft.personas], [...draft.epics]];
  for (const persona of reply.personas) {
    const known = entryOf(personas, "P", (it) => fold(it.name) === fold(persona.name), persona);
    if (open.framing) personas[personas.indexOf(known)] = { ...persona, id: known.id };
  }

  let { issued } = draft.stories;
  const waits = new Map<string, Planned>();
  for (const { title, stories: planned } of reply.epics) {
    for (const story of planned) {
      // A model may return the whole map again, under keys of its own.
      const known =
        ids.get(fold(story.key)) ?? rules.shown.find((id) => !waits.has(id) && isTwin(story, stories.get(id)));
      if (known) ids.set(fold(story.key), known);
      if (known && !waits.has(known) && !open.stories.includes(known)) continue;
      const cited = rules.check(story.evidence);
      const evidence = cited.length > 0 ? cited : (stories.get(known ?? "")?.evidence ?? []);
      if (rules.needsEvidence && evidence.length === 0) {
        faults.push(`"${story.key}" cites no line that holds its quote. Copy path, line and quote from the facts.`);
        continue;
      }
      const isRepeated = known !== undefined && waits.has(known);
      if (isRepeated) faults.push(`Two stories have the key "${story.key}".`);
      const id = known === undefined || isRepeated ? serial("US", issued++) : known;
      if (!isRepeated) ids.set(fold(story.key), id);
      waits.set(id, story);

      const isPersona = (it: Draft["personas"][number]) => [it.name, it.id].map(fold).includes(fold(story.persona));
      if (!personas.some(isPersona)) faults.push(`"${story.persona}" of "${story.key}" is not among the personas.`);
      stories.set(id, {
        id,
        epic: entryOf(epics, "Epic", (it) => [it.title, it.id].map(fold).includes(fold(title)), { title }).id,
        title: story.title,
        persona: entryOf(personas, "P", isPersona, { name: story.persona, description: "", access: "" }).id,
        ...telling(story),
        priority: story.priority,
        depends_on: [],
        answers: rules.questions.filter((question) => story.answers.map(fold).includes(fold(question))),
        evidence,
        criteria: stories.get(id)?.criteria ?? { items: [], issued: 0 },
      });
    }
  }

  const removed = [...stories.values()].filter(
    ({ id }) => open.stories.includes(id) && !waits.has(id) && reply.remove.map(fold).includes(fold(id)),
  );
  for (const { id } of removed) stories.delete(id);
  if (stories.size === 0) faults.push("The map has no story.");
  if (!draft.title && !reply.title) faults.push("The map has no title.");
  const items = withDependencies(stories, waits, ids, faults);
  const order = (story: DraftStory) => epics.findIndex(({ id }) => id === story.epic);
  const value = {
    ...draft,
    ...(open.framing && framingOf(draft, reply)),
    personas,
    epics,
    stories: { items: items.sort((a, b) => order(a) - order(b)), issued },
    withdrawn: [...draft.withdrawn, ...removed.map(({ id, title }) => ({ id, title }))],
  };
  return { value, faults };
}

function isTwin(planned: Planned, story: DraftStory | undefined): boolean {
  return !!story && (fold(planned.title) === fold(story.title) || fold(telling(planned).want) === fold(story.want));
}

/** Models often repeat the words that the layout already has. */
export function telling({ want, benefit }: Pick<DraftStory, "want" | "benefit">) {
  return {
    want: want.replace(/^(?:I want )?to (?=.)/i, "").replace(/^I want (?=.)/i, "have "),
    benefit: benefit.replace(/^so(?: that)? (?=.)/i, ""),
  };
}

function framingOf(draft: Draft, reply: MapReply) {
  return {
    title: draft.title || reply.title,
    overview: reply.overview || draft.overview,
    non_goals: reply.non_goals.length > 0 ? uniqueBy(reply.non_goals, fold) : draft.non_goals,
    metrics: reply.metrics.length > 0 ? reply.metrics : draft.metrics,
  };
}

/** The entry that fits, which is added under the next id if there is none. */
function entryOf<T>(list: Numbered<T>[], prefix: string, fits: (entry: Numbered<T>) => boolean, fresh: T): Numbered<T> {
  const entry = list.find(fits) ?? { ...fresh, id: serial(prefix, list.length) };
  if (!list.includes(entry)) list.push(entry);
  return entry;
}

/** Keeps the dependencies that name a story and close no cycle. Those of the untouched stories go first, and so stay. */
function withDependencies(
  stories: ReadonlyMap<string, Numbered<DraftStory>>,
  waits: ReadonlyMap<string, Planned>,
  ids: ReadonlyMap<string, string>,
  faults: string[],
): Numbered<DraftStory>[] {
  const graph = new PlanGraph();
  const kept = new Map<string, string[]>();
  const all = [...stories.values()];
  for (const { id, depends_on } of all.toSorted((a, b) => Number(waits.has(a.id)) - Number(waits.has(b.id)))) {
    const planned = waits.get(id);
    const own = new Set<string>();
    for (const key of planned?.depends_on ?? depends_on) {
      const other = planned ? (ids.get(fold(key)) ?? "") : key;
      const relation = { from_node_id: id, to_node_id: other, relation_type: "depends_on" };
      if (!stories.has(other)) {
        if (planned) faults.push(`"${planned.key}" depends on "${key}", which is the key of no story.`);
      } else if (other === id || graph.closesCycle(relation)) {
        faults.push(`"${planned?.key ?? id}" depends on "${key}", which closes a cycle.`);
      } else {
        graph.add({ nodes: [], groups: [], relations: [relation] });
        own.add(other);
      }
    }
    kept.set(id, [...own]);
  }
  return all.map((story) => ({ ...story, depends_on: kept.get(story.id) ?? [] }));
}

/** The MVP stories and all that they wait for, each after its prerequisites. */
export function firstRelease({ stories: { items } }: Draft): Numbered<DraftStory>[] {
  const byId = new Map(items.map((story) => [story.id, story]));
  const release = new Set<Numbered<DraftStory>>();
  const add = (story: Numbered<DraftStory> | undefined) => {
    if (!story || release.has(story)) return;
    for (const id of story.depends_on) add(byId.get(id));
    release.add(story);
  };
  for (const story of items) if (story.priority === "MVP") add(story);
  return [...release];
}
