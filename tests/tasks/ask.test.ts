import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { ask, buildOrg } from "../../src/index.js";
import { cliIn } from "../support/cli.js";
import { call, commandsIn } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { completion, latch, send } from "../support/server.js";
import { CODE, chartOf, delegating, edges, QUOTE, SIX, teamServer, toldTo } from "../support/team.js";

const ALL_EDGES = ["user>alice", "alice>bob", "bob>dave", "bob>eve", "alice>carol", "carol>frank"];

async function team(supervisors, script, config = {}) {
  const server = await teamServer(script);
  const root = project({ ...CODE, "config.json": { ...config, animas: chartOf(supervisors) } });
  const op = (name, input = {}) => call(root, name, input, { model: "scripted", env: server.env });
  const report = ({ run_id }) => readFileSync(join(root, `.work/tasks/${run_id}.md`), "utf8");
  return { server, root, op, report, ask: (input = {}) => op("ask", { text: "Why is checkout slow?", ...input }) };
}

describe("ask", () => {
  it("goes down the six-person chart with both departments at once, and why reaches dave's quote", async () => {
    const [arrived, together] = [new Set(), latch()];
    const { ask, op, server, report } = await team(SIX, async (step) => {
      if (["dave", "eve", "frank"].includes(step.who)) {
        if (arrived.add(step.who).size === 3) together.open();
        await together;
      }
      return delegating(SIX)(step);
    });
    const result = await ask();
    expect(edges(result)).toEqual(ALL_EDGES);
    expect(result).toMatchObject({ status: "ok", answer: "Answer of alice.", usage: { calls: 15 } });
    expect(toldTo(server, "bob")[0]).toContain(QUOTE.quote);
    expect(report(result).match(/^## .*/gm)).toEqual([
      "## Answer",
      "## Evidence",
      "## Who Did What",
      "## Not Done",
      "## Cost",
      "## Each Task's Answer",
    ]);
    expect(report(result)).toContain(`\`${QUOTE.quote}\` (dave)`);
    expect((await op("status")).tasks.completed.map((task) => task.id).sort()).toEqual(
      result.tasks.map((task) => task.id).sort(),
    );
    for (const id of ["answer", result.artifacts[0].path, result.run_id]) {
      const { story } = await op("why", { id });
      expect(story.filter((node) => node.details.join().includes(QUOTE.quote))).toMatchObject([
        { label: expect.stringContaining("(dave)") },
      ]);
    }
    expect((await ask()).usage).toMatchObject({ calls: 0, cached: 15 });
  });

  it("works at concurrency 1 on a chain 20 deep", async () => {
    const chain = Object.fromEntries(
      Array.from({ length: 21 }, (_, i) => [i === 20 ? "dave" : `a${i}`, i ? `a${i - 1}` : null]),
    );
    const { ask, op, server } = await team(chain, delegating(chain), { concurrency: 1 });
    const result = await ask();
    expect(result.tasks.map((task) => task.state)).toEqual(Array(21).fill("completed"));
    expect(server.load.peak).toBe(1);
    expect(JSON.stringify((await op("why", { id: "answer" })).story)).toContain(QUOTE.quote);
  });

  it("stops delegating at 32 levels", async () => {
    const chain = Object.fromEntries(Array.from({ length: 35 }, (_, i) => [`a${i}`, i ? `a${i - 1}` : null]));
    const { ask, server } = await team(chain, delegating(chain));
    expect((await ask()).tasks).toHaveLength(33);
    expect(toldTo(server, "a32")[0]).toContain("which is the limit");
  });

  it("lets the tops of a flat chart share the task, and the first put the parts together", async () => {
    const { ask, server } = await team({ alice: null, bob: null, carol: null }, ({ answering, call }) =>
      answering && call.text.includes("Answer of carol")
        ? { answer: "All in all.", disagreements: ["Bob says no."] }
        : undefined,
    );
    const result = await ask();
    expect(edges(result)).toEqual(["user>alice", "user>alice", "user>bob", "user>carol"]);
    expect(result.answer).toBe("All in all.");
    expect(server.calls.at(-1).text).toMatch(/Answer of alice.*Answer of bob.*Answer of carol/s);
  });

  it("lets only an anima's supervisor delegate to it, and tells anyone else the route", async () => {
    const { ask, server, root } = await team(SIX, ({ turn, who }) =>
      turn === 0 && who !== "dave" ? [["delegate", { to: " Dave", task: "Look." }]] : undefined,
    );
    expect(edges(await ask({ to: "bob" }))).toEqual(["user>bob", "bob>dave"]);
    expect(edges(await ask({ to: "carol" }))).toEqual(["user>carol"]);
    expect(toldTo(server, "carol")[0]).toContain("The route is carol → alice → bob → dave.");
    await ask();
    expect(toldTo(server, "alice")[0]).toContain("Delegate to bob, who may pass it on.");
    await ask({ to: "eve" });
    expect(toldTo(server, "eve")[0]).toContain("The route is eve → dave.");
    expect(JSON.stringify(server.calls.at(-2).body.tools)).not.toContain('"delegate"');

    write(root, { "config.json": { animas: chartOf({ ...SIX, dave: "carol" }) } });
    expect(edges(await ask({ to: "carol" }))).toEqual(["user>carol", "carol>dave"]);
    expect(edges(await ask({ to: "bob" }))).toEqual(["user>bob"]);
  });

  it("makes no task of a model's mere word, and keeps an invented citation apart", async () => {
    const evidence = [QUOTE, { ...QUOTE, quote: "sleep(5000)" }];
    const { ask, report } = await team(SIX, ({ answering }) =>
      answering ? { answer: "I delegated it to bob.\n# <b>Yes</b>", evidence } : "I delegated it to bob.",
    );
    const result = await ask();
    expect([edges(result), result.evidence]).toEqual([["user>alice"], [QUOTE]]);
    expect(report(result)).toMatch(
      /## Unverified Citations\n\n- `src\/checkout.js:2` `sleep\(5000\)`.*Nothing was delegated/s,
    );
    expect(report(result)).toContain("\\# \\<b\\>Yes");
  });

  it("lets a supervisor send work back once, with the earlier answer", async () => {
    const { ask, server } = await team(SIX, ({ who, turn }) =>
      who === "carol" && turn < 3 ? [["delegate", { to: "frank", task: `Try ${turn + 1}.` }]] : undefined,
    );
    expect((await ask({ to: "carol" })).tasks.map((task) => task.title).slice(1)).toEqual(["Try 1.", "Try 2."]);
    expect(server.calls.findLast((it) => it.speciality === "frank").text).toMatch(
      /Try 2\..*your earlier answer.*Answer of frank/s,
    );
    expect(toldTo(server, "carol")[2]).toContain("once already");
  });

  it("reports a subordinate that fails, and keeps the work of the others, even of those below it", async () => {
    const { ask, server, report } = await team(SIX, (step) =>
      step.who === "bob" && step.answering
        ? send(step.response, 400, { error: { message: "Out of ink" } })
        : delegating(SIX)(step),
    );
    const result = await ask();
    expect(result).toMatchObject({ status: "ok", warnings: [expect.stringContaining("bob did not finish")] });
    expect(result.tasks.filter((task) => task.state !== "completed")).toMatchObject([{ to: "bob", state: "failed" }]);
    expect(toldTo(server, "alice")[0]).toMatch(/Out of ink.*One query per item/s);
    expect(report(result)).toContain("## Not Done\n\n- **bob**: HTTP 400: Out of ink");
  });

  it("stops a subordinate that has spent its share, answers from the rest, and goes on with a raised cap", async () => {
    const costly = completion(
      { content: null, tool_calls: [{ id: "c", function: { name: "list_files", arguments: "{}" } }] },
      { usage: { prompt_tokens: 5000, completion_tokens: 8000 } },
    );
    const { ask, op } = await team(SIX, (step) =>
      step.who === "dave" && !step.answering ? send(step.response, 200, costly) : delegating(SIX)(step),
    );
    const result = await ask({ to: "bob", budget: { tokens: 150_000 } });
    expect(result).toMatchObject({
      status: "blocked",
      answer: "Answer of bob.",
      blockers: [expect.stringContaining("its share of the budget")],
    });
    expect(result.tasks.map((task) => task.state)).toEqual(["completed", "blocked", "completed"]);
    expect((await op("resume", { budget: { tokens: 900_000 } })).tasks.map((task) => task.state)).toEqual(
      Array(3).fill("completed"),
    );
  });

  it.each([
    [{ to: "dav" }, { model: "scripted", env: { OPENAI_BASE_URL: "http://127.0.0.1:1" } }, 'Did you mean "dave"?'],
    [{ to: "zebediah" }, {}, "Choose from: alice, bob"],
    [{}, {}, "--model NAME"],
    [{ text: " " }, {}, "The text takes 1 to"],
  ])("refuses %j before any work", async (input, flags, message) => {
    const asked = call(project({ "config.json": { animas: chartOf(SIX) } }), "ask", { text: "Why?", ...input }, flags);
    await expect(asked).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
  });
});

describe("ask on the built CLI", () => {
  it("survives a kill -9 at each stage, and repeats no answered call", async () => {
    let [driver, killed] = [undefined, new Set()];
    const answered = [];
    const server = await teamServer((step) => {
      const stage = `${step.who} ${step.turn} ${step.answering}`;
      if (["alice", "bob", "dave"].includes(step.who) && !killed.has(stage)) {
        killed.add(stage);
        driver.child.kill("SIGKILL");
        return driver.done.then(() => undefined);
      }
      answered.push(stage);
      return delegating(SIX)(step);
    });
    const cli = cliIn(project({ ...CODE, "config.json": { concurrency: 1, animas: chartOf(SIX) } }), server.env);
    let last;
    for (let args = ["ask", "Why is checkout slow?", "--model", "scripted"]; last?.signal !== null; args = ["resume"]) {
      driver = cli.start(...args, "--json");
      last = await driver.done;
    }
    expect([killed.size, last.code, edges(last.json)]).toEqual([8, 0, ALL_EDGES]);
    expect([answered.length, new Set(answered).size]).toEqual([15, 15]);
    const here = commandsIn(cli.root, cli.env, cli.home);
    expect((await here("verify", "--all")).code).toBe(0);
    expect((await here("why", "answer")).stdout).toContain(`evidence: src/checkout.js:2 "${QUOTE.quote}"`);
  });

  it("waits for a person with exit 4, once the others have finished, and goes on with the answer", async () => {
    const server = await teamServer((step) =>
      step.who === "dave" && step.turn === 0
        ? [["ask_person", { question: "Which shop?", options: ["EU", "US"] }]]
        : delegating(SIX)(step),
    );
    const cli = cliIn(project({ ...CODE, "config.json": { animas: chartOf(SIX) } }), server.env);
    expect(await cli("ask", "Why?", "--model", "scripted")).toMatchObject({
      code: 4,
      stderr: expect.stringMatching(/waiting: dave: Which shop\?.* --option "EU"\|"US"/),
    });
    const here = commandsIn(cli.root, cli.env, cli.home);
    const status = await here.json("status");
    expect([status.state, status.tasks.completed.length]).toEqual(["waiting", 3]);
    expect((await here("approve", "--all")).stderr).toContain(`Name ${status.pending_requirements[0].id} to answer`);
    await here("approve", status.pending_requirements[0].id, "--option", "EU", "--comment", "Berlin only");
    const { code, stdout } = await cli("resume");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^│ Answer of alice\.\n.*bob → dave +completed/s)]);
    expect(toldTo(server, "dave")[0]).toContain('"option":"EU","comment":"Berlin only"');
  });
});

describe("the library", () => {
  it("runs the example program, which brings its own org, model function and tool", async () => {
    const server = await teamServer(({ who, turn, answering, results }) => {
      if (answering) return { answer: results.join().includes("2400") ? "Orders take 2400 ms." : "No idea." };
      if (turn === 0)
        return who === "Engineering lead" ? [["delegate", { to: "backend", task: "Time it." }]] : [["latency", {}]];
    });
    // Inside the package, where "animaworks" resolves to the built library.
    const outfile = "examples/.built/ask.mjs";
    buildSync({
      entryPoints: ["examples/ask.ts"],
      outfile,
      bundle: true,
      packages: "external",
      format: "esm",
      platform: "node",
    });
    const { stdout } = await promisify(execFile)(process.execPath, [outfile, project(CODE)], {
      env: { ...server.env, HOME: project() },
    });
    expect(stdout).toBe("user → lead: Why is checkout slow?\nlead → backend: Time it.\nOrders take 2400 ms.\n");
  });

  it("gives the model what a tool throws, and refuses a tool named like one of ours", async () => {
    const told = [];
    const model = {
      name: "scripted",
      async call({ messages, tools }) {
        told.push(...messages.filter((message) => message.role === "tool").map((message) => message.content));
        return tools && messages.length === 2
          ? { text: "", tool_calls: [{ id: "1", name: "boom", arguments: "{}" }] }
          : { text: '{"answer": "Fine."}' };
      },
    };
    const tool = { name: "boom", description: "Fails.", run: () => Promise.reject(new Error("No signal")) };
    const options = { root: project(), org: buildOrg({ solo: {} }), model };
    expect((await ask("Try it.", { ...options, tools: [tool] })).answer).toBe("Fine.");
    expect(told[0]).toContain("Error: No signal");
    await expect(ask("Try it.", { ...options, tools: [{ ...tool, name: "delegate" }] })).rejects.toThrow(
      "cannot name a tool",
    );
  });
});
