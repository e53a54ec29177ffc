import * as z from "zod";
import type { LogEvent } from "../log/event.js";
import { type Amount, NO_AMOUNT, sum } from "../model/budget.js";
import { isRecord } from "../text/values.js";

export const Usage = z.object({
  /** Answered requests that were paid for. */
  calls: z.number(),
  /** Requests that the cache answered. */
  cached: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  /** `null` if any call's price is unknown. */
  usd: z.number().nullable(),
});
export type Usage = z.infer<typeof Usage>;

export const Spend = Usage.extend({ anima: z.string(), model: z.string() });
export type Spend = z.infer<typeof Spend>;

/** A run's spend, folded from its `llm.*` events. */
export interface Ledger {
  readonly rows: Map<string, Spend>;
  /** Requests with no answer and no clear refusal, by event id. The server may have billed them. */
  readonly lost: Map<string, Amount>;
  /** Calls whose server told no usage. */
  estimated: number;
  billed: Amount;
}

const NO_USAGE: Usage = { calls: 0, cached: 0, input_tokens: 0, output_tokens: 0, usd: 0 };

export function newLedger(): Ledger {
  return { rows: new Map(), lost: new Map(), estimated: 0, billed: NO_AMOUNT };
}

export function evolveLedger(ledger: Ledger, { id, type, actor, payload }: LogEvent): void {
  const number = (value: unknown) => (typeof value === "number" ? value : 0);
  if (type === "llm.request" && isRecord(payload.if_lost)) {
    ledger.lost.set(id, { tokens: number(payload.if_lost.tokens), usd: number(payload.if_lost.usd) });
  } else if (payload.kind !== "lost") ledger.lost.delete(String(payload.request));
  if (type !== "llm.response") return;

  const usage: Usage = {
    calls: payload.cached ? 0 : 1,
    cached: payload.cached ? 1 : 0,
    input_tokens: number(payload.input_tokens),
    output_tokens: number(payload.output_tokens),
    usd: payload.usd === null ? null : number(payload.usd),
  };
  const model = String(payload.model);
  const key = JSON.stringify([actor, model]);
  ledger.rows.set(key, { anima: actor, model, ...addUsage(ledger.rows.get(key) ?? NO_USAGE, usage) });
  ledger.billed = sum(ledger.billed, { tokens: usage.input_tokens + usage.output_tokens, usd: usage.usd ?? 0 });
  if (payload.estimated) ledger.estimated++;
}

function addUsage(a: Usage, b: Usage): Usage {
  return {
    calls: a.calls + b.calls,
    cached: a.cached + b.cached,
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    usd: a.usd === null || b.usd === null ? null : Math.round((a.usd + b.usd) * 1e9) / 1e9,
  };
}

export function totalOf(rows: Iterable<Usage>): Usage {
  return [...rows].reduce(addUsage, NO_USAGE);
}

export function lostOf(ledger: Ledger): Amount {
  return [...ledger.lost.values()].reduce(sum, NO_AMOUNT);
}

/** What counts against the run's caps. */
export function spentOf(ledger: Ledger): Amount {
  return sum(ledger.billed, lostOf(ledger));
}
