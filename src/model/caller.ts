import type { Settings } from "../config/settings.js";
import { sha256 } from "../text/strings.js";
import { attempt } from "./attempt.js";
import { type Amount, NO_AMOUNT, type Purse, reserveIn } from "./budget.js";
import type { Cache } from "./cache.js";
import type { ModelReply, ModelRequest, OnText, Target, TokenUsage } from "./model.js";
import { estimateTokens, ModelError, requestText } from "./model.js";
import { type Tariff, tariffOf } from "./prices.js";
import type { Cause, Recorded, Recorder } from "./recorder.js";
import { Throttle } from "./throttle.js";

const MAX_ATTEMPTS = 5;
export const FIRST_BACKOFF_MS = 200;
export const MAX_RETRY_AFTER_MS = 120_000;

interface Answer {
  readonly reply: ModelReply;
  /** Absent if the reply came from the cache. */
  readonly bill?: TokenUsage & { readonly usd: number | null; readonly estimated: boolean; readonly request: string };
}

export interface Terms {
  readonly cause: Cause;
  /** Defaults to the run's budget. */
  readonly purse?: Purse;
  /** Asks for a stream. Called as each attempt begins, since a retry starts the text again. */
  readonly listen?: () => OnText;
}

interface Order extends Terms {
  readonly key: string;
  readonly target: Target;
  readonly request: ModelRequest;
  /** The size of the request as JSON. */
  readonly bytes: number;
}

export interface Call extends Recorded<ModelReply> {
  /** True if the cache gave the reply, which means that an earlier run settled for it. */
  readonly cached: boolean;
  /** Caches a reply for this request. The asker calls it once a reply has proved usable, so no bad one is kept. */
  keep(reply: ModelReply): void;
}

/** Makes each request one step: from the log, or from the cache, or paid for within the budget, with retries. */
export class Caller {
  readonly #throttle: Throttle;
  readonly #tariffs = new Map<Target, Promise<Tariff>>();
  /** The most that a server has billed beyond a reservation, such as by ignoring `max_tokens`. */
  readonly #excess = new Map<Target, TokenUsage>();

  constructor(
    private readonly recorder: Recorder,
    readonly budget: Purse,
    private readonly cache: Cache,
    private readonly settings: Pick<Settings, "concurrency" | "prices" | "calls">,
    /** Further caps on what an anima spends, beyond this run's. */
    private readonly limits: (anima: string) => readonly Purse[] = () => [],
  ) {
    this.#throttle = new Throttle(settings.concurrency, recorder.signal);
  }

  /** Keeps this many calls in flight, in place of the settings' `concurrency`. */
  resize(concurrency: number): void {
    this.#throttle.resize(concurrency);
  }

  /** Begins a turn when its calls will soon have room. */
  admit<T>(turn: () => Promise<T>): Promise<T> {
    return this.#throttle.admit(turn);
  }

  tariff(target: Target): Promise<Tariff> {
    const tariff = this.#tariffs.get(target) ?? tariffOf(target, this.settings.prices);
    this.#tariffs.set(target, tariff);
    return tariff;
  }

  /** Throws a `ModelError` or a `BudgetError` when no reply can be had. */
  async call(key: string, target: Target, request: ModelRequest, terms: Terms): Promise<Call> {
    const { cause } = terms;
    const { content, bytes } = digestOf(request);
    const cacheKey = sha256(target.endpoint + content);
    const answer = async (): Promise<Answer> => {
      const reply = this.cache.get(cacheKey);
      return reply ? { reply } : this.recorder.waiting(() => this.#persist({ key, target, request, bytes, ...terms }));
    };
    const { value, event, replayed } = await this.recorder.step(key, content, answer, {
      type: "llm.response",
      ...cause,
      describe: ({ bill }) => ({
        payload: { model: target.name, cached: !bill, ...bill },
        parents: bill && [bill.request],
      }),
    });
    const keep = (reply: ModelReply) => {
      if (value.bill || reply !== value.reply) this.cache.set(cacheKey, reply);
    };
    return { event, replayed, value: value.reply, cached: !value.bill, keep };
  }

  async #persist(order: Order): Promise<Answer> {
    let successes = this.#throttle.successes;
    for (let failures = 0; ; ) {
      const backoff = FIRST_BACKOFF_MS * 2 ** failures * (0.75 + Math.random() / 2);
      try {
        return await this.#throttle.run(() => this.#attempt(order, backoff));
      } catch (error) {
        if (!(error instanceof ModelError) || error.kind === "permanent") throw error;
        if (error.isFinal) throw new ModelError("permanent", error.message);
        const asked = error.retryAfterMs ?? 0;
        if (asked > MAX_RETRY_AFTER_MS) {
          throw new ModelError(
            "permanent",
            `${error.message}; the server asks for a wait of ${Math.round(asked / 1000)} s`,
          );
        }
        // While other calls get through, a 429 only says that it was not this one's turn.
        if (error.kind !== "rate_limit" || successes === this.#throttle.successes) failures++;
        successes = this.#throttle.successes;
        if (failures === MAX_ATTEMPTS) throw new ModelError("permanent", `${error.message}; tried ${failures} times`);
        await this.#throttle.rest(Math.max(asked, backoff));
      }
    }
  }

  async #attempt(order: Order, backoff: number): Promise<Answer> {
    const { key, target, request, bytes, cause, purse = this.budget, listen } = order;
    const tariff = await this.tariff(target);
    const amountOf = (usage: TokenUsage, usd = tariff.cost(usage)): Amount => ({
      tokens: usage.input_tokens + usage.output_tokens,
      usd: usd ?? 0,
    });
    // No tokenizer makes more than one token of a byte, and the JSON around the text stands in for the chat template.
    const limit = { input_tokens: bytes, output_tokens: request.max_tokens };
    const input_tokens = estimateTokens(requestText(request));
    // What a call that never answers is taken to have cost.
    const ifLost = amountOf({ input_tokens, output_tokens: Math.ceil(request.max_tokens / 8) });

    await this.#throttle.clear();
    const { reserved, settle } = await reserveIn([purse, ...this.limits(cause.actor)], () =>
      amountOf(larger(limit, this.#excess.get(target))),
    );
    let spent: Amount = NO_AMOUNT;
    try {
      // A request that is logged counts as sent, so none is logged once the run has stopped.
      await this.#throttle.clear();
      const payload = { key, model: target.name, endpoint: target.endpoint, reserved, if_lost: ifLost };
      const event = await this.recorder.record("llm.request", payload, cause);
      await this.#throttle.clear();
      const outcome = await attempt(
        target,
        request,
        this.recorder.signal,
        this.settings.calls.timeout_seconds,
        listen?.(),
      );
      if (outcome instanceof ModelError) {
        const { kind, message, retryAfterMs = 0 } = outcome;
        if (kind === "rate_limit" && retryAfterMs <= MAX_RETRY_AFTER_MS)
          this.#throttle.slowDown(Math.max(retryAfterMs, backoff));
        if (kind === "lost") spent = ifLost;
        await this.recorder.record(
          "llm.failed",
          { key, request: event, kind, error: message },
          { ...cause, parents: [event] },
        );
        throw outcome;
      }
      this.#throttle.speedUp();
      const { usage: told, ...reply } = outcome;
      const usage = told ?? {
        input_tokens,
        output_tokens: estimateTokens(reply.text + JSON.stringify(reply.tool_calls ?? "")),
      };
      const usd = tariff.cost(usage);
      spent = amountOf(usage, usd);
      const over = (side: keyof TokenUsage) => (usage[side] > limit[side] ? usage[side] : 0);
      const excess = { input_tokens: over("input_tokens"), output_tokens: over("output_tokens") };
      this.#excess.set(target, larger(excess, this.#excess.get(target)));
      return { reply, bill: { usd, estimated: !told, request: event, ...usage } };
    } finally {
      settle(spent);
    }
  }
}

function digestOf(request: ModelRequest): { content: string; bytes: number } {
  const json = Buffer.from(JSON.stringify(request));
  return { content: sha256(json), bytes: json.length };
}

function larger(a: TokenUsage, b: TokenUsage = a): TokenUsage {
  return {
    input_tokens: Math.max(a.input_tokens, b.input_tokens),
    output_tokens: Math.max(a.output_tokens, b.output_tokens),
  };
}
