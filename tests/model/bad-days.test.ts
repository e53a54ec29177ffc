import { describe, expect, onTestFinished, test, vi } from "vitest";
import { postTo } from "../../src/model/client.js";
import { Throttle } from "../../src/model/throttle.js";
import { completion, latch, modelServer, SENT, send } from "../support/server.js";
import { FAULTS } from "./chaos.js";
import { byModel, FOUND, failing, inTurn, KEY, reviewers, swarm, verdictOf } from "./support.js";

const raw = (status, body, headers) => (_call, response) => send(response, status, body, headers);

describe("a failed call", () => {
  test("is tried again, and the run is whole, after each passing fault", async () => {
    const faults = Object.values({
      ...FAULTS,
      408: failing(408, "Timeout"),
      409: failing(409, "Conflict"),
      529: failing(529, "Overloaded"),
      gateway: raw(502, "<html>Bad gateway</html>"),
      html: raw(200, "<html>Sign in</html>", { "content-type": "text/html" }),
      errorIn200: raw(200, { error: { code: 502, message: "Provider returned error" } }),
      errorOnChoice: raw(200, { choices: [{ error: { message: "Lost" }, message: { content: '{"findings":[]}' } }] }),
      noHeaders: () => SENT,
    });
    const scripts = Object.fromEntries(faults.map((fault, i) => [`r${i}`, inTurn(fault)]));
    const script = (call, response) => scripts[call.speciality](call, response) ?? FOUND;
    const { perform } = await swarm(script, {
      animas: reviewers(faults.length),
      concurrency: 32,
      calls: { timeout_seconds: 1.5 },
    });
    const result = await perform("review");
    expect(verdictOf(result)).toBe("pass");
    expect(byModel(result.findings)[0].sources).toHaveLength(faults.length);
  });

  test("is given up after five tries, with its cause, and what may have been billed is shown", async () => {
    const faults = { r0: FAULTS[500], r1: FAULTS.reset };
    const script = (call, response) => faults[call.speciality](call, response);
    const [late, broken] = await Promise.all([
      swarm(FAULTS.stall, { calls: { timeout_seconds: 0.1 } }),
      swarm(script, { animas: reviewers(2) }),
    ]);
    const results = await Promise.all([late.perform("review"), broken.perform("review")]);
    expect(results.map(verdictOf)).toEqual(["blocked", "blocked"]);
    expect(results[0].blockers.join()).toMatch(/no reply within 0.1 s.*calls\.timeout_seconds.*tried 5 times/);
    expect(results[1].blockers.join()).toMatch(/HTTP 500.*tried 5 times.*broke off.*tried 5 times/);
    expect(broken.calls).toHaveLength(10);
    expect((await broken.perform("cost")).unanswered.calls).toBe(5);
    await vi.waitFor(() => expect(late.load.now).toBe(0), 30_000);
  });

  test.each([
    ["400", failing(400, "Bad request"), /HTTP 400: Bad request/],
    ["401", failing(401, `Incorrect API key: ${KEY}`), /Incorrect API key: .*masked.*Check the API key/],
    ["402", failing(402, "Insufficient credits, or fewer max_tokens"), /Add credit/],
    ["403", failing(403, "Forbidden"), /Check what the API key may use/],
    ["404", raw(404, "no such page"), /no such page.*Check the model's name/],
    [
      "an exhausted quota",
      failing(429, { message: "Over quota", code: "insufficient_quota" }),
      /Over quota.*Add credit/,
    ],
    ["a 402 inside a 200", raw(200, { error: { code: 402, message: "No credit" } }), /No credit/],
    ["Gemini's list", raw(400, [{ error: { message: "API key not valid." } }]), /API key not valid.*Check the API key/],
    ["a wait of an hour", failing(429, "Slow down", { "retry-after": "3600" }), /a wait of 3600 s/],
    ["a key where the message is cut", raw(200, { error: { code: 401, message: "x ".repeat(143) + KEY } }), /HTTP 401/],
  ])("is not retried after %s, and blocks with the cause", async (_name, fault, cause) => {
    const { perform, calls } = await swarm(fault);
    const result = await perform("review");
    expect(verdictOf(result)).toBe("blocked");
    expect(result.blockers.join()).toMatch(cause);
    expect(calls).toHaveLength(1);
    expect(JSON.stringify(await perform("log"))).not.toContain(KEY.slice(0, 12));
  });

  test("by a caller's own function is permanent, and a count that is no number is estimated", async () => {
    const { perform, context } = await swarm(undefined, { animas: reviewers(2) });
    context.modelFunction = vi
      .fn()
      .mockRejectedValueOnce(new Error("boom"))
      .mockResolvedValue({ text: FOUND, usage: { input_tokens: Number.NaN } });
    const { blockers, usage } = await perform("review");
    expect(blockers.join()).toContain("boom");
    expect(usage.input_tokens).toBeGreaterThan(100);
    expect(context.modelFunction).toHaveBeenCalledTimes(2);
  });
});

describe("a 429", () => {
  test.each([
    ["seconds", { "retry-after": "2" }, {}, 2000],
    ["milliseconds", { "retry-after": "2", "retry-after-ms": "1500" }, {}, 1500],
    ["a date", { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, {}, expect.toSatisfy((ms) => ms > 1e12)],
    ["the body", {}, { details: [{ retryDelay: "37s" }] }, 37_000],
    ["nonsense", { "retry-after": "soon" }, {}, undefined],
  ])("may tell its wait in %s", async (_name, headers, error, retryAfterMs) => {
    const { url } = await modelServer(failing(429, error, headers));
    const sent = postTo({ url })({ messages: [{ content: "" }] }, new AbortController().signal);
    await expect(sent).rejects.toMatchObject({ kind: "rate_limit", retryAfterMs });
  });

  // A lower bound, which a slow machine cannot break.
  test("holds back every anima until Retry-After has passed", async () => {
    const times = [];
    const first = inTurn(failing(429, "Slow down", { "retry-after-ms": "600" }));
    const script = (call, response) => times.push(performance.now()) && first(call, response);
    const { perform } = await swarm(script, { animas: reviewers(3), concurrency: 1 });
    expect(verdictOf(await perform("review"))).toBe("pass");
    expect(times).toHaveLength(4);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(600);
  });

  test("halves the calls in flight once for a burst, and successes win them back", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const throttle = new Throttle(64, new AbortController().signal);
    const inFlight = async (calls, meanwhile = () => {}) => {
      const held = latch();
      let started = 0;
      const all = Array.from({ length: calls }, () => throttle.run(() => ++started && held));
      const seen = started;
      meanwhile();
      held.open();
      await Promise.all(all);
      await new Promise(setImmediate);
      return seen;
    };
    expect(await inFlight(8, () => [1, 2, 3].map(() => throttle.slowDown(1000)))).toBe(8);
    expect(await inFlight(20)).toBe(4);
    for (let i = 0; i < 4; i++) throttle.speedUp();
    expect(await inFlight(20)).toBe(6);
  });

  test("does not use up a call's tries while other calls get through", async () => {
    const refused = Array.from({ length: 6 }, latch);
    const answered = Array.from({ length: 6 }, latch);
    let tries = 0;
    const script = async (call, response) => {
      const i = Number(call.speciality.slice(1));
      if (i < 6) {
        await refused[i];
        send(response, 200, completion({ content: FOUND }));
        return SENT;
      }
      if (tries === 6) return FOUND;
      refused[tries].open();
      await answered[tries++];
      return failing(429, "Busy")(call, response);
    };
    // Each of six others is answered between two tries of the seventh, whatever the throttle's pace.
    const run = vi.spyOn(Throttle.prototype, "run").mockImplementation(async (call) => {
      const answer = await call();
      answered[tries - 1]?.open();
      return answer;
    });
    onTestFinished(() => run.mockRestore());
    const { perform } = await swarm(script, { animas: reviewers(7) });
    expect(verdictOf(await perform("review"))).toBe("pass");
    expect(tries).toBe(6);
  });

  test("does not keep an interrupted run waiting", async () => {
    const { perform, context, events } = await swarm(failing(429, "Slow down", { "retry-after": "110" }));
    const stop = new AbortController();
    context.signal = stop.signal;
    const result = perform("review").catch((error) => error);
    await vi.waitFor(async () => expect(await events("llm.failed")).toHaveLength(1), 30_000);
    stop.abort();
    expect(await result).toMatchObject({ code: "interrupted" });
  });
});
