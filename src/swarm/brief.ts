import * as z from "zod";
import type { Parsed } from "../model/json-reply.js";
import { estimateTokens, type JsonSchema } from "../model/model.js";
import type { Fact, FactDraft } from "../reduce/shapes.js";
import { groupBy } from "../text/collections.js";
import { remembered } from "../text/remembered.js";
import { maskSecrets } from "../text/secrets.js";
import { clip } from "../text/strings.js";
import { listWithin } from "./tools/tool.js";

/** What a model is asked about. If the items do not fit one request they are split among several, never cut. */
export interface Brief<Item, Answer> {
  readonly items: readonly Item[];
  /** How good a place it is to split just before this item. */
  readonly seam?: (item: Item) => number;
  readonly maxItems?: number;
  /** What no one shard shows whole. It is asked about in further requests. */
  across?(shards: readonly (readonly Item[])[]): readonly Item[];
  /** @param background how many tokens it may spend on what only helps, such as known facts */
  render(items: readonly Item[], background: number): string;
  reply(items: readonly Item[]): ReplyShape<Answer>;
}

export interface ReplyShape<Answer> {
  readonly name: string;
  readonly schema: JsonSchema;
  /** `usable` is what to fall back on if the model cannot mend the errors. */
  read(data: unknown): Parsed<Answer> & { readonly usable?: Answer };
}

export function replyShape<Answer>(name: string, shape: z.ZodType<Answer>): ReplyShape<Answer> {
  return {
    name,
    // Of the output side, where defaults are filled in: the model is asked for every key, and forgiven some.
    schema: z.toJSONSchema(shape, { io: "output" }),
    read(data) {
      const parsed = shape.safeParse(data);
      if (parsed.success) return { value: parsed.data };
      return { errors: parsed.error.issues.map(({ path, message }) => `${path.join(".") || "the reply"}: ${message}`) };
    },
  };
}

/** For a brief that many animas share. */
export function renderedOnce<Item, Answer>(brief: Brief<Item, Answer>): Brief<Item, Answer> {
  const textsOf = remembered((_items: readonly Item[]) => new Map<number, string>());
  return {
    ...brief,
    render(items, background) {
      const text = textsOf(items).get(background) ?? brief.render(items, background);
      textsOf(items).set(background, text);
      return text;
    },
  };
}

/** The items of each request: the shards, and then what lies across them. */
export function shardsOf<Item>(brief: Brief<Item, unknown>, items: readonly Item[], room: number): (readonly Item[])[] {
  const shards = split(brief, items, room);
  const across = brief.across?.(shards) ?? [];
  return across.length > 0 ? [...shards, ...split(brief, across, room)] : shards;
}

/** Splits until each shard fits `room` tokens with as much again to spare. */
function split<Item>(brief: Brief<Item, unknown>, items: readonly Item[], room: number): (readonly Item[])[] {
  const fits = () =>
    items.length <= (brief.maxItems ?? items.length) && estimateTokens(brief.render(items, 0)) <= room / 2;
  return items.length <= 1 || fits() ? [items] : halves(brief, items).flatMap((half) => split(brief, half, room));
}

/** At the middle one of the best seams. Counting seams, not tokens, means that an edit seldom moves a shard's edge. */
export function halves<Item>({ seam = () => 0 }: Brief<Item, unknown>, items: readonly Item[]): (readonly Item[])[] {
  const seams = items.map((item, i) => (i === 0 ? -1 : seam(item)));
  const best = seams.reduce((a, b) => Math.max(a, b));
  const places = seams.flatMap((strength, i) => (strength === best ? i : []));
  const at = places[Math.floor(places.length / 2)];
  return [items.slice(0, at), items.slice(at)];
}

/** Fences text that others wrote. It cannot close its own block, and so cannot pass for our words. */
export function dataBlock(name: string, text: string): string {
  return `<data name=${JSON.stringify(name.replace(/[<>]/g, ""))}>\n${maskSecrets(text).replace(/<\/(?=\s*data)/gi, "<\\/")}\n</data>`;
}

/** A block of as many lines as the allowance holds, which says how many it left out. Nothing if there are none. */
export function digestBlock(name: string, lines: readonly string[], allowance: number): string[] {
  if (lines.length === 0 || allowance <= 0) return [];
  return [dataBlock(name, listWithin(lines, allowance))];
}

/** Ten of each kind at a time, so that a cut leaves some of every kind. Dependencies and settings say least, and come last. */
export function factLines(facts: readonly (FactDraft | Fact)[]): string[] {
  const weight = ({ kind }: FactDraft) => Number(["dependency", "config", "script"].includes(kind));
  const believed = facts.filter((fact) => !("verified" in fact) || fact.verified);
  return [...groupBy(believed, ({ kind }) => kind).values()]
    .flatMap((same) => same.map((fact, i) => ({ fact, turn: Math.floor(i / 10) })))
    .sort((a, b) => weight(a.fact) - weight(b.fact) || a.turn - b.turn)
    .map(({ fact: { kind, key, value, evidence } }) =>
      [`${kind} ${key}`, value && `: ${clip(value, 300)}`, evidence[0] && ` (${evidence[0].path})`].join(""),
    );
}
