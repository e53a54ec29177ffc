import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { expect, onTestFinished, test, vi } from "vitest";
import { tariffOf } from "../../src/model/prices.js";

const ENDPOINTS = [
  "https://api.openai.com/v1",
  "https://api.anthropic.com/v1",
  "https://generativelanguage.googleapis.com/v1beta/openai",
  "https://api.perplexity.ai",
  "https://api.deepseek.com",
];
const providers = await waitForUpdate();

// Values only: nothing here sends a request.
test.each(ENDPOINTS)(
  "each model at %s costs what the price list says, in every tier and at any hour",
  async (endpoint) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { models } = providers.find(({ api_pattern }) => new RegExp(`^(?:${api_pattern})`).test(endpoint));
    expect(models.length).toBeGreaterThan(1);
    for (const { id: name } of models) {
      const tariff = await tariffOf({ name, endpoint }, {});
      for (const [hour, input_tokens] of [
        [3, 0],
        [8, 1234],
        [14, 200_000],
        [20, 900_000],
      ]) {
        vi.setSystemTime(new Date().setUTCHours(hour));
        const usage = { input_tokens, output_tokens: 777 };
        const listed = calcPrice(usage, name, { providerApiUrl: endpoint })?.total_price;
        expect(tariff.cost(usage), name).toEqual(listed === undefined ? null : expect.closeTo(listed, 10));
      }
    }
  },
);
