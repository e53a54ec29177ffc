/** The writer's replies → criteria and non-functional requirements. */
import * as z from "zod";
import { serial } from "../reduce/envelope.js";
import { fold } from "../text/strings.js";
import { telling } from "./map.js";
import { type Checked, type Draft, entriesFor, type Numbered, Scenario, type Series, Text, Words } from "./shapes.js";

const KeptId = Text.nullable().default(null).describe("The id that it has already, or null for a new one");

export function storiesReply(ids: readonly string[]) {
  const story = z.object({
    id: z.enum(ids),
    title: Text.default(""),
    want: Text.default("").describe('What follows "I want to"'),
    benefit: Text.default("").describe('What follows "So that"'),
    criteria: z.array(z.object({ id: KeptId, ...Scenario.shape })).max(30),
  });
  return z.object({ stories: entriesFor("id", ids, story) });
}
export type StoriesReply = z.infer<ReturnType<typeof storiesReply>>;

export const NfrsReply = z.object({ nfrs: z.array(z.object({ id: KeptId, text: Words })).max(30) });
export type NfrsReply = z.infer<typeof NfrsReply>;

/** @param ids the stories that were asked for. Whether what is written is any good is for the gate to say. */
export function withStories(draft: Draft, reply: StoriesReply, ids: readonly string[]): Checked<Draft> {
  const written = new Map(reply.stories.filter(({ id }) => ids.includes(id)).map((story) => [story.id, story]));
  const items = draft.stories.items.map((old) => {
    const story = written.get(old.id);
    if (!story) return old;
    const scenarios = story.criteria.map((it) => ({
      ...it,
      given: it.given.replace(/^given (?=.)/i, ""),
      when: it.when.replace(/^when (?=.)/i, ""),
      // biome-ignore lint/suspicious/noThenProperty: see `Scenario`.
      then: it.then.replace(/^then (?=.)/i, ""),
    }));
    const idAt = (n: number) => `AC-${old.id.slice("US-".length)}-${n + 1}`;
    const criteria = renumbered(old.criteria, scenarios, idAt, (it) => `${it.given}\n${it.when}\n${it.then}`);
    const told = telling({ want: story.want || old.want, benefit: story.benefit || old.benefit });
    return { ...old, title: story.title || old.title, ...told, criteria };
  });
  const faults = ids.flatMap((id) => (written.has(id) ? [] : `${id} is missing from "stories".`));
  return { value: { ...draft, stories: { ...draft.stories, items } }, faults };
}

/** Replaces the open requirements with the reply's. The others stay as they are, whatever the reply says of them. */
export function withNfrs(draft: Draft, reply: NfrsReply, open: readonly string[]): Draft {
  const closed = draft.nfrs.items.filter(({ id }) => !open.includes(id));
  const isNews = ({ id, text }: NfrsReply["nfrs"][number]) =>
    !closed.some((it) => it.id === id || fold(it.text) === fold(text));
  const all = [...closed, ...reply.nfrs.filter(isNews)];
  const { items, issued } = renumbered(
    draft.nfrs,
    all,
    (n) => serial("NFR", n),
    ({ text }) => text,
  );
  return {
    ...draft,
    nfrs: { items: items.toSorted((a, b) => a.id.localeCompare(b.id, "en", { numeric: true })), issued },
  };
}

/** An item keeps the id of the old one with its words, or else the old id that it claims. Any other gets a new id. */
function renumbered<T>(
  old: Series<T>,
  given: readonly (T & { readonly id: string | null })[],
  idAt: (issued: number) => string,
  wordsOf: (item: T) => string,
): Series<T> {
  const free = new Set(old.items);
  const take = (fits: (item: Numbered<T>) => boolean) => {
    const item = [...free].find(fits);
    if (item) free.delete(item);
    return item?.id;
  };
  const unchanged = given.map((item) => take((it) => fold(wordsOf(it)) === fold(wordsOf(item))));
  let { issued } = old;
  const items = given.map((item, i) => ({
    ...item,
    id: unchanged[i] ?? take((it) => it.id === item.id) ?? idAt(issued++),
  }));
  return { items, issued };
}
