import type { ModelPrice } from "@pydantic/genai-prices";
import type { Settings } from "../config/settings.js";
import type { Target, TokenUsage } from "./model.js";

export interface Tariff {
  /** Dollars, or `null` where no price is known. Unknown is never zero. */
  cost(usage: TokenUsage): number | null;
  readonly contextTokens: number | undefined;
}

/** Models that nobody can run at home. Behind a proxy they still cost their list price; `llama3` on it does not. */
const HOSTED_ONLY = /^(?:[\w-]+\/)?(?:gpt-(?!oss)\d|o\d(?:-|$)|claude-|gemini-)[^:]*$/;

/** The config's price for a model, or else the one that `@pydantic/genai-prices` lists for it at that endpoint. */
export async function tariffOf({ name, endpoint }: Target, prices: Settings["prices"]): Promise<Tariff> {
  const own = Object.hasOwn(prices, name) ? prices[name] : undefined;
  if (own) {
    const cost = (usage: TokenUsage) => (usage.input_tokens * own.input + usage.output_tokens * own.output) / 1e6;
    return { cost, contextTokens: undefined };
  }
  const { calcPrice } = await import("@pydantic/genai-prices");
  const probe = { input_tokens: 1, output_tokens: 1 };
  const listed = () =>
    calcPrice(probe, name, { providerApiUrl: endpoint }) ??
    (HOSTED_ONLY.test(name) ? calcPrice(probe, name.replace(/^.*\//, "")) : null);
  const known = listed();
  if (!known) return { cost: () => null, contextTokens: undefined };
  const { prices: terms, context_window } = known.model;
  // A look-up costs a tenth of what a call does, so it is repeated only for prices that change by the hour.
  const isHourly = Array.isArray(terms) && terms.some(({ constraint }) => constraint?.type === "time_of_date");
  return {
    cost: (usage) => costAt(((isHourly && listed()) || known).model_price, usage),
    contextTokens: context_window,
  };
}

function costAt(price: ModelPrice, { input_tokens, output_tokens }: TokenUsage): number {
  // The size of the input decides the tier, for the output too.
  const rate = (of: ModelPrice[string] = 0) =>
    typeof of === "number" ? of : (of.tiers.findLast(({ start }) => input_tokens > start)?.price ?? of.base);
  const tokens = (rate(price.input_mtok) * input_tokens) / 1e6 + (rate(price.output_mtok) * output_tokens) / 1e6;
  return tokens + rate(price.requests_kcount) / 1000;
}
