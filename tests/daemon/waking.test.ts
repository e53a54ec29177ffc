import { describe, expect, it } from "vitest";
import { schedulesOf } from "../../src/daemon/schedules.js";
import { operations } from "../../src/ops/table.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { completion, nothingFound, send } from "../support/server.js";
import { CODE, chartOf, SIX, teamServer } from "../support/team.js";
import { daemonsIn, eventually, fakeClock } from "./support.js";

async function team(dave = {}, { script = () => undefined, ...config } = {}) {
  const server = await teamServer(script);
  const animas = chartOf(SIX);
  const root = project({
    ...CODE,
    [STORIES]: CLEAN,
    "team.json": { ...config, animas: { ...animas, dave: { ...animas.dave, ...dave } } },
  });
  return { server, root, start: daemonsIn(root, { env: server.env, model: "scripted" }) };
}

const runsOf = async (daemon, command) => (await daemon.op("runs")).runs.filter((run) => run.command === command);

describe("waking", () => {
  it("makes no model call in an idle week, and wakes on a heartbeat once the project has changed", async () => {
    fakeClock("2026-06-01T00:00:00Z");
    const { server, root, start } = await team({ heartbeat: "30m" });
    const daemon = await start();
    await daemon.pass(7 * 24 * 60, process.env.ANIMAWORKS_LONG ? 30 : 240);
    expect([server.calls.length, (await daemon.op("runs")).runs.length, daemon.warnings]).toEqual([0, 1, []]);
    write(root, { "src/new.js": "export {};\n" });
    await daemon.pass(120);
    expect(server.calls.map((call) => call.speciality)).toEqual(["dave", "dave"]);
    const [{ run_id }] = await runsOf(daemon, "ask");
    expect(daemon.read(`.work/tasks/${run_id}.md`)).toContain("Answer of dave.");
  });

  it.each([
    ["the clocks go back", "2026-11-01T02:00:00Z", "30 1 * * *"],
    ["the clocks go forward", "2026-03-08T02:00:00Z", "30 2 * * *"],
  ])(
    "fires a cron task once on the night that %s, with a restart every two hours",
    async (_when, evening, schedule) => {
      fakeClock(evening);
      const { start } = await team({ cron: [{ schedule, timezone: "America/New_York", task: "Sum up." }] });
      let daemon;
      for (let hours = 0; hours < 10; hours += 2) {
        await daemon?.close();
        daemon = await start();
        await daemon.pass(120, 10);
      }
      expect(await runsOf(daemon, "ask")).toMatchObject([{ goal: "Sum up.", state: "completed" }]);
    },
  );

  it("makes up once for the firings that it missed, and can run a model's review on a schedule", async () => {
    fakeClock("2026-06-01T00:00:00Z");
    const { server, start } = await team(
      { cron: [{ schedule: "0 9 * * *", timezone: "Asia/Tokyo", run: "review" }] },
      { script: ({ call }) => nothingFound(call) },
    );
    await (await start()).close();
    fakeClock("2026-06-05T12:00:00Z");
    const daemon = await start();
    await daemon.pass(60);
    expect([await runsOf(daemon, "review"), server.calls.length]).toMatchObject([[{ verdict: "pass" }], 5]);
  });

  it("wakes an anima for a person's mail, and gives up on mail that it keeps failing on", async () => {
    fakeClock("2026-06-01T00:00:00Z");
    const { server, root, start } = await team(
      {},
      { script: ({ who, response }) => (who === "eve" ? send(response, 400, { error: "no" }) : undefined) },
    );
    const daemon = await start();
    // Sent with no model, so that only the daemon can wake them.
    for (const to of ["frank", "eve"])
      await operations.send.call({ root, config: "team.json", warn() {} }, { from: "dave", to, text: "Hello." });
    await eventually(async () =>
      expect((await daemon.op("inbox", { name: "frank" })).messages).toMatchObject([{ read: true }]),
    );
    await daemon.pass(6 * 60);
    expect([server.calls.length, (await daemon.op("inbox", { name: "eve" })).messages[0].read]).toEqual([2 + 3, false]);
  });

  it.each([
    ["the team's daily budget", {}, { budget: { daily_tokens: 100_000 } }],
    ["the daily budget of dave", { budget: { daily_usd: 0.1 } }, { prices: { scripted: { input: 1, output: 1 } } }],
  ])("holds %s across a restart, until the next day", async (title, dave, config) => {
    fakeClock("2026-06-01T12:00:00");
    const costly = completion(
      { content: '{"answer": "Done."}' },
      { usage: { prompt_tokens: 4000, completion_tokens: 8000 } },
    );
    const { server, start } = await team(dave, { ...config, script: ({ response }) => send(response, 200, costly) });
    let serial = 0;
    const askOnce = async () => {
      const daemon = await start();
      const result = await daemon.op("ask", { text: `Question ${serial++}`, to: "dave" });
      await daemon.close();
      return result;
    };
    const results = [];
    for (let i = 0; i < 5; i++) results.push(await askOnce());
    expect(results.map((result) => result.status)).toEqual(["ok", "ok", "ok", "ok", "blocked"]);
    expect(results[4].blockers[0]).toContain(title);
    expect(server.calls.length * 12_000).toBeLessThanOrEqual(100_000);
    fakeClock("2026-06-02T12:00:00");
    expect((await askOnce()).status).toBe("ok");
  });

  it.each([
    [{ cron: [{ schedule: "* * * * * *", task: "x" }] }, "it has 6 fields"],
    [{ cron: [{ schedule: "0 9 31 2 *", task: "x" }] }, "never comes"],
    [{ cron: [{ schedule: "0 25 * * *", task: "x" }] }, 'cannot use "0 25 * * *"'],
    [{ cron: [{ schedule: "0 9 * * *", timezone: "Mars/Olympus", task: "x" }] }, "Mars/Olympus"],
    [{ cron: [{ schedule: "0 9 * * *" }] }, 'either a "task"'],
    [{ heartbeat: "often" }, '"animas.dave.heartbeat" must be a time'],
  ])("refuses %j", (dave, message) => {
    expect(() => schedulesOf({ file: "config.json", animas: { dave } })).toThrow(message);
  });
});
