import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { verifyLog } from "../../src/index.js";
import { Office } from "../../src/mail/office.js";
import { Org } from "../../src/org/org.js";
import { sayIn } from "../../src/text/locale.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";
import { send } from "../support/server.js";
import { chartOf, SIX, teamServer, toldTo } from "../support/team.js";

const org = new Org(chartOf(SIX), "chart");
const officeIn = (folder, segmentEvents?) => new Office(folder, { say: sayIn("en"), warn() {}, segmentEvents });
const sixProject = () => project({ "config.json": { animas: chartOf(SIX) } });
const segmentsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith(".jsonl"));

describe("mail", () => {
  it("follows the chart hop by hop, and with no model is delivered and waits", async () => {
    const root = sixProject();
    const sent = await call(root, "send", { from: "dave", to: "FRANK", text: "顧客に連絡を 🙂" });
    expect(sent).toEqual({ message_id: expect.any(String), route: ["dave", "bob", "alice", "carol", "frank"] });
    const { events } = await call(root, "log", { source: "team" });
    expect(events.slice(1).map(({ type, actor }) => `${type} ${actor}`)).toEqual([
      ...["mail.sent dave", "mail.relayed bob", "mail.relayed alice", "mail.relayed carol", "mail.delivered frank"],
    ]);
    expect((await call(root, "inbox", { name: "frank" })).messages).toMatchObject([
      { message_id: sent.message_id, from: "dave", text: "顧客に連絡を 🙂", read: false },
    ]);
    expect((await call(root, "inbox", { name: "bob" })).messages).toEqual([]);
    expect(await call(root, "verify", { all: true })).toMatchObject({ ok: true, events: 6 });
  });

  it("wakes only its receiver, with the mail that was waiting, and keeps mail that a failed task did not deal with", async () => {
    let isDown = true;
    const server = await teamServer(({ response }) => (isDown ? send(response, 400, { error: "down" }) : undefined));
    const [root, flags] = [sixProject(), { model: "scripted", env: server.env }];
    const reads = async () => (await call(root, "inbox", { name: "frank" })).messages.map((message) => message.read);
    expect((await call(root, "send", { from: "dave", to: "frank", text: "First." }, flags)).result.status).toBe(
      "blocked",
    );
    expect(await reads()).toEqual([false]);
    isDown = false;
    expect((await call(root, "send", { from: "eve", to: "frank", text: "Second." }, flags)).result.answer).toBe(
      "Answer of frank.",
    );
    expect(new Set(server.calls.map((it) => it.speciality))).toEqual(new Set(["frank"]));
    expect(server.calls.at(-1).text).toMatch(/mail from dave.*First\..*mail from eve.*Second\./s);
    expect(await reads()).toEqual([true, true]);
  });

  it("stops two animas that would thank each other for ever, and tells their supervisor once", async () => {
    const server = await teamServer(({ who, turn }) =>
      turn < 2 ? [["send_message", { to: who === "dave" ? "eve" : "dave", text: "Thank you!" }]] : undefined,
    );
    const root = sixProject();
    const { result } = await call(
      root,
      "send",
      { from: "dave", to: "eve", text: "Thanks." },
      { model: "scripted", env: server.env },
    );
    expect(result).toMatchObject({ status: "ok", warnings: [expect.stringContaining("A loop guard stopped mail")] });
    const inbox = async (name) => (await call(root, "inbox", { name })).messages;
    expect((await inbox("dave")).length + (await inbox("eve")).length).toBe(7);
    expect(await inbox("bob")).toMatchObject([
      { from: "system", text: expect.stringMatching(/stopped the exchange between dave and eve/) },
    ]);
  });

  it("lets an anima escalate only to its supervisor, wake nobody by writing to itself, and keep notes", async () => {
    const acts = [
      ["escalate", { text: "The index is missing." }],
      ["send_message", { to: "dave", text: "Hi." }],
      ["write_note", { text: "Orders have no index." }],
    ];
    const server = await teamServer(({ turn, call }) => (turn === 0 && call.text.includes("Look.") ? acts : undefined));
    const [root, flags] = [sixProject(), { model: "scripted", env: server.env }];
    const { tasks } = await call(root, "ask", { text: "Look.", to: "dave" }, flags);
    expect(tasks).toMatchObject([{ escalations: ["The index is missing."] }]);
    expect(toldTo(server, "dave")[1]).toContain("that is you");
    expect((await call(root, "inbox", { name: "bob" })).messages).toMatchObject([
      { from: "dave", text: "The index is missing." },
    ]);
    await call(root, "ask", { text: "Anything new?", to: "dave" }, flags);
    expect(server.calls.at(-1).text).toContain("- Orders have no index.");
    await call(root, "ask", { text: "Look." }, flags);
    expect(toldTo(server, "alice")[0]).toContain("you are at the top");
  });
});

describe("the team's log", () => {
  it("holds a model to 6 messages a pair in 10 minutes, 30 an hour and 100 a day, across segments", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const folder = project();
    let serial = 0;
    const sentOf = async (tries, minutesBetween) => {
      const office = officeIn(folder, 25);
      let sent = 0;
      for (let i = 0; i < tries; i++) {
        vi.setSystemTime(Date.now() + minutesBetween * 60_000);
        const act = { key: `k${serial++}`, run_id: "r", parents: [] };
        if ("message_id" in (await office.send(org.find("dave"), org.find("eve"), "x", act))) sent++;
      }
      return sent;
    };
    expect(await sentOf(9, 0)).toBe(6);
    vi.setSystemTime(Date.now() + 25 * 60 * 60_000);
    expect(await sentOf(34, 1.7)).toBe(30);
    expect(await sentOf(90, 5)).toBe(70);
  });

  it("does once what a resumed run asks twice", async () => {
    const folder = project();
    const post = () =>
      officeIn(folder, 3).send(org.find("dave"), org.find("eve"), "x", { key: "k", run_id: "r", parents: [] });
    expect(await post()).toEqual(await post());
    expect(officeIn(folder).letters("eve", 1)).toHaveLength(1);
  });

  it("opens from its last segment alone, each segment naming the hash that closed the one before", async () => {
    const folder = project();
    const office = officeIn(folder, 10);
    await office.writeNote("eve", "Keep me.", { key: "n", run_id: "r", parents: [] });
    await Promise.all(Array.from({ length: 40 }, (_, i) => office.send(org.find("dave"), org.find("eve"), `m${i}`)));
    expect(office.letters("eve", 1).map((letter) => letter.text)).toEqual(
      Array.from({ length: 40 }, (_, i) => `m${i}`),
    );
    const paths = segmentsIn(folder).map((name) => join(folder, name));
    expect(paths.length).toBeGreaterThan(5);
    const previous = paths.map((path) => JSON.parse(readFileSync(path, "utf8").split("\n")[0]).payload.previous);
    expect(previous).toEqual([null, ...paths.slice(0, -1).map((path) => verifyLog(path).hash)]);
    for (const path of paths.slice(0, -1)) rmSync(path);
    expect(officeIn(folder).desk("eve")).toMatchObject({ delivered: 40, notes: ["Keep me."] });
    expect(officeIn(folder).letters("eve", 40)).toMatchObject([{ text: "m39" }]);
  });

  // For each of two senders.
  const [MESSAGES, KILLS] = process.env.ANIMAWORKS_LONG ? [500, 10] : [100, 2];

  it(`has each of ${2 * MESSAGES} messages in its inbox once, in order per sender, across ${2 * KILLS} kill -9s`, async () => {
    const folder = project();
    const script = join(project(), "sender.mjs");
    // As a user would, it goes on after the last message that is in the inbox, whether or not that was acknowledged.
    const contents = `import { Office } from "./src/mail/office.js";
       import { Org } from "./src/org/org.js";
       const [folder, from, until] = process.argv.slice(2);
       const org = new Org(${JSON.stringify(chartOf(SIX))}, "");
       const office = new Office(folder, { say: String, warn() {}, segmentEvents: ${MESSAGES * 0.6} });
       for (let n = office.letters("frank", 1).filter((it) => it.from === from).length; n < Number(until); n++) {
         console.log(n, (await office.send(org.find(from), org.find("frank"), String(n))).message_id);
       }
       // One that is to be killed must not end first, however late the signal comes.
       if (Number(until) < ${MESSAGES}) process.stdin.resume();`;
    const stdin = { contents, resolveDir: process.cwd() };
    buildSync({ stdin, outfile: script, bundle: true, format: "esm", platform: "node" });
    const acknowledged = [];
    let kills = 0;
    const sender = async (from) => {
      for (let round = 1; round <= KILLS + 1; round++) {
        const until = round <= KILLS ? round * 30 + 25 : MESSAGES;
        const child = spawn(process.execPath, [script, folder, from, String(until)], {
          stdio: ["pipe", "pipe", "inherit"],
        });
        const closed = once(child, "close");
        for await (const line of createInterface(child.stdout)) {
          acknowledged.push(line.split(" ")[1]);
          if (round <= KILLS && Number.parseInt(line, 10) >= round * 30) child.kill("SIGKILL");
        }
        if ((await closed)[1] === "SIGKILL") kills++;
      }
    };
    await Promise.all(["dave", "carol"].map(sender));
    const letters = officeIn(folder).letters("frank", 1);
    expect(kills).toBe(2 * KILLS);
    for (const from of ["dave", "carol"]) {
      expect(letters.filter((it) => it.from === from).map((it) => Number(it.text))).toEqual([
        ...Array(MESSAGES).keys(),
      ]);
    }
    const ids = new Set(letters.map((it) => it.message_id));
    expect(acknowledged.filter((id) => !ids.has(id))).toEqual([]);
    expect(segmentsIn(folder).filter((name) => !verifyLog(join(folder, name)).ok)).toEqual([]);
  });
});
