import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { authorServer } from "../author/support.js";
import { CHARTS } from "../support/charts.js";
import { bookshop, CLEAN, cliIn, STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";
import { CODE, chartOf, delegating, SIX, teamServer } from "../support/team.js";
import { eventually } from "./support.js";

function withDaemon(root, env = {}) {
  const cli = cliIn(root, env);
  const pids = new Set();
  onTestFinished(() => {
    for (const pid of pids) if (isAlive(pid)) process.kill(pid, "SIGKILL");
  });
  const up = async (command, ...args) => {
    const { code, json, stderr } = await cli(command, ...args, "--json");
    expect([code, json.error], stderr).toEqual([0, undefined]);
    pids.add(json.pid);
    const post = (name, input) =>
      fetch(`${json.url}/ops/${name}`, {
        method: "POST",
        headers: { authorization: `Bearer ${json.token}` },
        body: JSON.stringify(input),
      });
    return { ...json, op: async (name, input = {}) => (await post(name, input)).json() };
  };
  return Object.assign(cli, { up, here: commandsIn(root, env, cli.home) });
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("the daemon on the built CLI", () => {
  it("starts on the specification's chart with no key, follows a reorganisation, reloads, restarts and stops", async () => {
    const cli = withDaemon(bookshop({ "config.json": { locale: "ja", animas: CHARTS.layered } }));
    const daemon = await cli.up("start", "--port", "0");
    expect(cli.read(".work/02_context_unified.md")).toContain("POST /api/orders");
    expect(cli.read(".work/07_review_unified.md")).toContain("REJECT");
    expect(statSync(join(cli.root, ".work/daemon/daemon.json")).mode & 0o077).toBe(0);

    const mail = { from: "dave", to: "frank", text: "Hello." };
    expect((await cli.json("send", "dave", "frank", "Hello.")).route).toEqual([
      "dave",
      "bob",
      "alice",
      "carol",
      "frank",
    ]);
    cli.write({
      "config.json": {
        locale: "ja",
        animas: { ...CHARTS.layered, dave: { ...CHARTS.layered.dave, supervisor: "carol" } },
      },
    });
    expect((await daemon.op("send", mail)).route).toEqual(["dave", "frank"]);
    expect((await daemon.op("prompt", { name: "dave" })).prompt).toContain("上司: carol (営業部長)");
    expect((await cli.here.json("inbox", "frank")).messages.filter(({ from }) => from === "dave")).toHaveLength(2);

    expect((await cli.up("start")).pid).toBe(daemon.pid);
    cli.write({ "config.json": '{"animas": {' });
    await eventually(async () =>
      expect((await cli.here.json("status")).daemon).toMatchObject({
        running: true,
        error: expect.stringContaining("broken JSON"),
      }),
    );
    expect((await cli("restart")).code).toBe(2);
    cli.write({ "config.json": {} });
    const again = await cli.up("restart");
    expect([again.url, again.pid === daemon.pid]).toEqual([daemon.url, false]);
    expect(await cli.json("stop")).toEqual({ stopped: true, pid: again.pid });
    expect((await cli.here.json("status")).daemon.running).toBe(false);
    expect(await cli("stop")).toMatchObject({ code: 0, stdout: expect.stringContaining("No daemon") });
  });

  it("is one daemon after two starts at once and a deleted .work/, and speaks the config's language", async () => {
    const cli = withDaemon(project({ [STORIES]: CLEAN, "config.json": { locale: "ja", animas: chartOf(SIX) } }));
    const [daemon, twin] = await Promise.all([cli.up("start", "--port", "0"), cli.up("start", "--port", "0")]);
    expect(twin.pid).toBe(daemon.pid);
    try {
      rmSync(join(cli.root, ".work"), { recursive: true });
    } catch (error) {
      // The daemon may begin afresh before the deletion is over.
      if (error.code !== "ENOTEMPTY") throw error;
    }
    await eventually(() =>
      expect(JSON.parse(cli.read(".work/daemon/daemon.json"))).toMatchObject({ pid: daemon.pid, token: daemon.token }),
    );
    rmSync(join(cli.root, ".work/daemon/daemon.json"));
    await eventually(() => expect(JSON.parse(cli.read(".work/daemon/daemon.json")).pid).toBe(daemon.pid));
    expect((await cli("start")).stdout).toMatch(/ルール.*レポートを最新に保ちます/s);
    expect((await cli("stop")).stdout).toContain(`プロセス ${daemon.pid}`);
  });

  it("resumes a run with that run's own model, though it has none itself", async () => {
    const server = await authorServer();
    const cli = withDaemon(project({ [STORIES]: CLEAN }), server.env);
    const { run_id } = await cli.json("run", "returns", "--model", "m");
    const { url, token } = await cli.up("start", "--port", "0");
    const request = {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ run: run_id, yes: true }),
    };
    expect(await (await fetch(`${url}/ops/resume`, request)).json()).toMatchObject({
      models: ["m"],
      requests: [{ kind: "promotion" }],
    });
  });

  it("finishes an ask that it was killed in, past the dead daemon's leftovers", async () => {
    let [daemon, isKilled] = [undefined, false];
    const server = await teamServer((step) => {
      if (step.who === "dave" && !isKilled) isKilled = process.kill(daemon.pid, "SIGKILL");
      return delegating(SIX)(step);
    });
    const cli = withDaemon(project({ ...CODE, "config.json": { animas: chartOf(SIX) } }), server.env);
    daemon = await cli.up("start", "--port", "0", "--model", "scripted");
    await expect(daemon.op("ask", { text: "Why is checkout slow?" })).rejects.toThrow();
    const again = await cli.up("start", "--port", "0");
    await eventually(async () =>
      expect(await again.op("status")).toMatchObject({ goal: "Why is checkout slow?", state: "completed" }),
    );
    expect(cli.read(`.work/tasks/${(await again.op("status")).run_id}.md`)).toContain("Answer of alice.");
    expect((await cli.here("verify", "--all")).code).toBe(0);
  });

  it("loses nothing when it and the CLI work on one .work/ at once, and wakes each receiver once", async () => {
    const server = await teamServer(() => undefined);
    const cli = withDaemon(project({ [STORIES]: CLEAN, "config.json": { animas: chartOf(SIX) } }), server.env);
    const daemon = await cli.up("start", "--port", "0", "--model", "scripted");
    const texts = Array.from({ length: 16 }, (_, i) => `letter-${i}.`);
    await Promise.all([
      ...texts.map((text, i) =>
        i < 3
          ? cli("send", "eve", "frank", text, "--model", "scripted")
          : daemon.op("send", { from: "dave", to: "frank", text }),
      ),
      cli("run"),
      daemon.op("reload"),
    ]);
    const inbox = async () => (await daemon.op("inbox", { name: "frank" })).messages;
    await eventually(async () =>
      expect(
        (await inbox())
          .filter((message) => message.read)
          .map((message) => message.text)
          .sort(),
      ).toEqual(texts.toSorted()),
    );
    const answered = server.calls.filter((call) => call.schema).flatMap((call) => call.text.match(/letter-\d+\./g));
    expect(answered.sort()).toEqual(texts.toSorted());
    expect((await daemon.op("plan")).nodes).toHaveLength(2);
    await cli("stop");
    expect((await cli.here("verify", "--all")).code).toBe(0);
  });

  it("stays in the foreground until it is told to end, and another project cannot take its port", async () => {
    const cli = cliIn(project({ [STORIES]: CLEAN }));
    const { child, done } = cli.start("start", "--foreground", "--port", "0", "--json");
    const { url } = JSON.parse(await new Promise((resolve) => child.stdout.once("data", resolve)));
    expect((await fetch(`${url}/health`)).status).toBe(200);
    expect(await cliIn(project())("start", "--port", new URL(url).port)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("is taken"),
    });
    child.kill("SIGTERM");
    expect((await done).code).toBe(0);
  });
});
