import { BudgetError } from "../model/budget.js";
import { estimateTokens, type Message, ModelError, type Target } from "../model/model.js";
import type { Tariff } from "../model/prices.js";
import type { OpenTask } from "../run/task.js";
import { isRecord } from "../text/values.js";
import { type Brief, halves, type ReplyShape, shardsOf } from "./brief.js";
import { type Answered, askFor, Overflow, startConversation, takeAnswer, withUserText } from "./conversation.js";
import type { ExtraFields } from "./extra-fields.js";
import type { Job, Scene } from "./scene.js";
import type { Part } from "./team.js";
import { takeToolTurns } from "./tool-turns.js";
import { TOOLS } from "./tools/index.js";

/** Even where the context is larger, a model reads this much with more care, and an edit repeats less. */
const MAX_ROOM = 48_000;
const MIN_ROOM = 400;

/** How a part's requests are sized. `room` is what is left of the context for the material and the tools' results. */
export function sizesOf(scene: Scene, system: string, tariff: Tariff) {
  const { max_output_tokens, context_tokens = tariff.contextTokens } = scene.settings.calls;
  const context = context_tokens ?? Number.POSITIVE_INFINITY;
  const maxTokens = Math.min(max_output_tokens, Math.floor(context / 4));
  const room = Math.max(MIN_ROOM, Math.min(MAX_ROOM, context - maxTokens - estimateTokens(system) - 800));
  return { system, maxTokens, room };
}

interface Reply<Answer> {
  readonly answer: Answer;
  /** The fields that the role's own schema asked for. */
  readonly extra: Record<string, unknown> | undefined;
}

export interface Consulted<Item, Answer> {
  readonly answers: readonly (Answered<Reply<Answer>> & { readonly items: readonly Item[] })[];
  /** Why some shards got no answer. */
  readonly failures: readonly (ModelError | BudgetError)[];
}

/** The model pass of one turn. A failed shard is a value, so it sinks neither the other shards nor the swarm. */
export async function consult<Item, Answer>(
  job: Job,
  { part, target, task, key }: { part: Part; target: Target; task: OpenTask; key: string },
  brief: Brief<Item, Answer>,
): Promise<Consulted<Item, Answer>> {
  const { system, maxTokens, room } = sizesOf(
    job,
    job.team.prompts.system(part.anima, [part.role]),
    await job.caller.tariff(target),
  );
  const tools = [
    ...part.role.tools.flatMap((name) => TOOLS.get(name) ?? []),
    ...(await job.outsideTools.for(part.anima, [part.role])),
  ];

  async function converse(shard: string, items: readonly Item[], room: number) {
    const talk = startConversation(job, { key: shard, target, task, maxTokens });
    const shape = withExtraFields(brief.reply(items), job.extraFields.get(part.role));
    const [material, ask] = [brief.render(items, room / 8), askFor(shape, job.say)];
    const opening = (content: string): Message[] => [
      { role: "system", content: system },
      { role: "user", content },
    ];
    if (tools.length === 0) return takeAnswer(talk, opening(`${material}\n\n${ask}`), shape);
    const history = await takeToolTurns(talk, opening(material), { tools, room: room - estimateTokens(material) });
    return takeAnswer(talk, withUserText(history, ask), shape);
  }

  async function answer(
    key: string,
    items: readonly Item[],
    room: number,
    tries = 0,
  ): Promise<Consulted<Item, Answer>> {
    try {
      return { answers: [{ items, ...(await converse(key, items, room)) }], failures: [] };
    } catch (error) {
      if (error instanceof ModelError || error instanceof BudgetError) return { answers: [], failures: [error] };
      if (!(error instanceof Overflow)) throw error;
      const size = estimateTokens(brief.render(items, room / 8));
      const smaller = tools.length > 0 ? room / 2 : Math.min(room / 2, size);
      const shards = items.length > 1 && size >= MIN_ROOM / 2 ? halves(brief, items) : [items];
      if (shards.length === 1 && smaller < MIN_ROOM / 2) {
        // A resumed run replays the overflow, though the context may have been raised since.
        if (tries < task.retries) return answer(`${key}/again`, items, room, tries + 1);
        const message = `even the smallest request overflows the context (Give the model a larger one): ${error.message}`;
        return { answers: [], failures: [new ModelError("permanent", message)] };
      }
      // One after the other, so that a context in which nothing fits is found in a few requests, not in one per line.
      const results: Consulted<Item, Answer>[] = [];
      for (const [i, shard] of shards.entries()) {
        const result = await answer(`${key}/shard-${i + 1}`, shard, smaller);
        results.push(result);
        if (result.failures.length > 0) return joined(results);
      }
      error.keep();
      return joined(results);
    }
  }

  const shards = shardsOf(brief, brief.items, room);
  return joined(await Promise.all(shards.map((items, i) => answer(`${key}/shard-${i + 1}`, items, room))));
}

function joined<Item, Answer>(results: readonly Consulted<Item, Answer>[]): Consulted<Item, Answer> {
  return { answers: results.flatMap((it) => it.answers), failures: results.flatMap((it) => it.failures) };
}

function withExtraFields<Answer>(
  shape: ReplyShape<Answer>,
  fields: ExtraFields | undefined,
): ReplyShape<Reply<Answer>> {
  return {
    name: shape.name,
    schema: fields?.extend(shape.schema) ?? shape.schema,
    read(data) {
      const ours = shape.read(data);
      const { fields: extra, errors = [] } = (isRecord(data) && fields?.read(data)) || {};
      if ("value" in ours) return errors.length === 0 ? { value: { answer: ours.value, extra } } : { errors };
      return { errors: [...ours.errors, ...errors], usable: ours.usable && { answer: ours.usable, extra: undefined } };
    },
  };
}
