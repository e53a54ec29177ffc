import type { Call, Terms } from "../model/caller.js";
import { jsonIn } from "../model/json-reply.js";
import {
  type JsonSchema,
  type Message,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Target,
} from "../model/model.js";
import type { Cause } from "../model/recorder.js";
import type { OpenTask } from "../run/task.js";
import type { Say } from "../text/locale.js";
import { remembered } from "../text/remembered.js";
import { clip } from "../text/strings.js";
import type { ReplyShape } from "./brief.js";
import type { Job } from "./scene.js";

type Asked = Omit<ModelRequest, "model" | "max_tokens">;

/** One anima talking to its model about one thing. */
export interface Conversation {
  readonly job: Job;
  /** The start of its steps' keys. */
  readonly key: string;
  readonly maxTokens: number;
  /** How often the task has been tried before. Each try replays the ones before it, and then asks afresh. */
  readonly retries: number;
  /** What the next step follows from: the last reply, and whatever its tools brought about. */
  readonly cause: Cause;
  /** How the last reply ended. */
  readonly finish: ModelReply["finish"];
  follows(event: string): void;
  /** From now on, streams each reply. */
  listen(listener: Terms["listen"]): void;
  say(step: string, request: Asked, maxTokens?: number): Promise<Call>;
}

interface Setting extends Pick<Terms, "purse"> {
  readonly key: string;
  readonly target: Target;
  readonly task: OpenTask;
  readonly maxTokens: number;
}

export function startConversation(job: Job, { key, target, task, maxTokens, purse }: Setting): Conversation {
  let listen: Terms["listen"];
  const talk = {
    job,
    key,
    maxTokens,
    retries: task.retries,
    cause: task.cause as Cause,
    finish: undefined as ModelReply["finish"],
    follows(event: string) {
      talk.cause = { ...talk.cause, parents: [...talk.cause.parents, event] };
    },
    listen(listener: Terms["listen"]) {
      listen = listener;
    },
    async say(step: string, request: Asked, max_tokens = maxTokens): Promise<Call> {
      const whole = { model: target.name, ...request, max_tokens };
      const call = await job.caller.call(`${key}/${step}`, target, whole, { purse, listen, cause: talk.cause });
      talk.cause = { ...talk.cause, parents: [call.event] };
      talk.finish = call.value.finish;
      return call;
    },
  };
  return talk;
}

/** A request did not fit the model's context. */
export class Overflow extends Error {
  /** Caches the overflow, so that the next run goes straight to the smaller requests. */
  readonly keep: () => void;

  /** @param first the request that the next run will make, if that is not the one that overflowed */
  constructor(call: Call, first = call) {
    super(call.value.text);
    this.keep = () => first.keep(call.value);
  }
}

export interface Answered<Answer> {
  readonly value: Answer;
  /** The `llm.response` that holds it. */
  readonly event: string;
  /** How often it had to be asked for again. */
  readonly retries: number;
}

const MAX_ASKS = 3;
const CUT_OFF = "The reply was cut off at its length limit.";

const schemaText = remembered(({ $schema: _draft, ...schema }: JsonSchema) => JSON.stringify(schema));

/** The schema goes in the prompt too, for the servers that ignore `response_format`. */
export function askFor(shape: ReplyShape<unknown>, say: Say): string {
  const words = say(
    "Answer now, with one JSON object that fits this schema:",
    "次のスキーマに合う JSON オブジェクトを 1 つだけ返してください:",
  );
  return `${words}\n${schemaText(shape.schema)}`;
}

// Some chat templates refuse two user messages in a row.
export function withUserText(messages: readonly Message[], text: string): Message[] {
  const last = messages.at(-1);
  return last?.role === "user"
    ? [...messages.slice(0, -1), { role: "user", content: `${last.content}\n\n${text}` }]
    : [...messages, { role: "user", content: text }];
}

/** Asks for the answer, and again with the errors while it is not valid. */
export async function takeAnswer<Answer>(
  talk: Conversation,
  messages: readonly Message[],
  shape: ReplyShape<Answer>,
): Promise<Answered<Answer>> {
  const { say } = talk.job;
  const schema = { name: shape.name, schema: shape.schema };
  let first: Call | undefined;
  let correction: Message[] = [];
  let maxTokens = talk.maxTokens;
  let usable: { readonly call: Call; readonly value: Answer } | undefined;
  let refusals = 0;
  for (let ask = 1; ; ask++) {
    const call = await talk.say(`answer-${ask}`, { messages: [...messages, ...correction], schema }, maxTokens);
    first ??= call;
    const { text, finish } = call.value;
    if (finish === "overflow") throw new Overflow(call, first);
    if (finish === "refusal" && ++refusals > talk.retries) {
      throw new ModelError("permanent", `the model refused: ${clip(text, 300)}`);
    }
    // Looked at before the text is: what was cut off may parse, as a shorter list than the model meant.
    const json = finish === "length" ? { errors: [CUT_OFF] } : jsonIn(text);
    const read: ReturnType<typeof shape.read> = "value" in json ? shape.read(json.value) : json;
    const offered = "value" in read ? read.value : read.usable;
    if (offered !== undefined) usable = { call, value: offered };
    if (usable && ("value" in read || call.cached || ask % MAX_ASKS === 0)) {
      // Under the first request, so that the next run does not go through the bad replies again.
      first.keep(usable.call.value);
      return { value: usable.value, event: usable.call.event, retries: ask - 1 };
    }
    const errors = ("errors" in read ? read.errors : []).slice(0, 12).map((error) => clip(error, 300));
    if (ask >= MAX_ASKS * (talk.retries + 1)) {
      const next = finish === "length" ? " (Raise calls.max_output_tokens, or set calls.context_tokens)" : "";
      throw new ModelError("permanent", `no valid reply in ${ask} tries: ${errors[0]}${next}`);
    }
    if (finish === "length") maxTokens = talk.maxTokens * 2;
    const again = say(
      "That reply cannot be used. Mend this, and give the whole answer again:",
      "この回答は使えません。次の点を直し、回答全体をもう一度返してください:",
    );
    correction = [
      { role: "assistant", content: clip(text.trim(), finish === "length" ? 400 : 6000) || "(no text)" },
      { role: "user", content: [again, ...errors.map((error) => `- ${error}`)].join("\n") },
    ];
  }
}
