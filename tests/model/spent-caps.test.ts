import { expect, test } from "vitest";
import { Budget, NO_AMOUNT, shareOf, spentCaps } from "../../src/model/budget.js";

const refusal = (purse, worst) => purse.reserve(() => worst).catch((error) => error.message);

test("the cap that ran out is read back from each refusal that a budget words", async () => {
  const budget = new Budget({ tokens: 100, usd: 1 }, NO_AMOUNT);
  expect(spentCaps(await refusal(budget, { tokens: 101, usd: 0 }))).toEqual(["tokens"]);
  expect(spentCaps(await refusal(budget, { tokens: 1, usd: 2 }))).toEqual(["usd"]);
  const share = shareOf(budget, 0.1);
  (await share.reserve(() => NO_AMOUNT)).settle({ tokens: 11, usd: 0 });
  expect(spentCaps(await refusal(share, NO_AMOUNT))).toEqual(["usd", "tokens"]);
  expect(spentCaps("The server did not answer.")).toEqual([]);
});
