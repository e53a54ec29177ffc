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
  const known =
    calcPrice(probe, name, { providerApiUrl: endpoint }) ??
    (HOSTED_ONLY.test(name) ? calcPrice(probe, name.replace(/^.*\//, "")) : null);
  if (!known) return { cost: () => null, contextTokens: undefined };
  // A list of this one model, as searching the whole list for each call costs more than making the call.
  const provider = { ...known.provider, models: [{ ...known.model, match: { equals: "it" } }] };
  return {
    cost: ({ input_tokens, output_tokens }) =>
      calcPrice({ input_tokens, output_tokens }, "it", { provider })?.total_price ?? null,
    contextTokens: known.model.context_window,
  };
}
