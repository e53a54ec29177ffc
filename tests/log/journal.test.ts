import fs, { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { hashEvent, timestampOf } from "../../src/log/event.js";
import { Journal } from "../../src/log/journal.js";
import { acquire } from "../../src/log/lock.js";
import { verifyLog } from "../../src/log/read.js";
import { sha256 } from "../../src/text/strings.js";
import { journalAt, linesOf, logOf, writeLines } from "./support.js";

/** Puts a function in the place of the system's fdatasync. */
function onSync(replacement) {
  const spy = vi.spyOn(fs, "fdatasync").mockImplementation(replacement);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy;
}

test("a hash is of the RFC 8785 form, in which integer-like keys sort as text", () => {
  const event = { payload: { b: 1e21, 10: "é\n", 9: -0, "": 0.1, "😀": 1, "\uff5e": null }, hash: "left out" };
  expect(hashEvent(event)).toBe(sha256('{"payload":{"":0.1,"10":"é\\n","9":0,"b":1e+21,"😀":1,"\uff5e":null}}'));
});

test("timestamps have six digits or none, and +00:00", () => {
  expect([120, 0].map((ms) => timestampOf(new Date(ms)))).toEqual([
    "1970-01-01T00:00:00.120000+00:00",
    "1970-01-01T00:00:00+00:00",
  ]);
});

test("half an emoji is stored as U+FFFD, and text that only spells one is kept", async () => {
  const journal = journalAt();
  await journal.add(
    { cut: "a\ud83d", "k\ude00": "😀", spelt: "\\ud83d" },
    { actor: "\ud83d", task_id: "\ud83d", parents: ["\ud83d"] },
  );
  expect(journalAt(journal.path).state).toEqual(journal.state);
  expect(journal.state[0]).toMatchObject({
    actor: "\ufffd",
    payload: { cut: "a\ufffd", "k\ufffd": "😀", spelt: "\\ud83d" },
  });
  expect(verifyLog(journal.path).ok).toBe(true);
});

test("200 writers of 5 events each share 5 fsyncs, and none hears of an event before its fsync", async () => {
  const journal = journalAt();
  let synced = 0;
  const syncs = onSync((_fd, done) => {
    const written = linesOf(journal.path).length;
    setImmediate(() => {
      synced = written;
      done(null);
    });
  });
  let heard = 0;
  const writer = async () => {
    for (let n = 0; n < 5; n++) {
      await journal.add({ n });
      expect(++heard).toBeLessThanOrEqual(synced);
    }
  };
  await Promise.all(Array.from({ length: 200 }, writer));
  expect(syncs).toHaveBeenCalledTimes(5);
  expect(verifyLog(journal.path)).toMatchObject({ ok: true, events: 1000 });
});

test("a writer that is never idle lets another in, and leaves a head that is up to date", async () => {
  const path = await logOf(1);
  const [busy, other] = [journalAt(path), journalAt(path)];
  const added = [];
  let isBusy = true;
  // Each fsync finds the next commit waiting.
  onSync((_fd, done) => {
    if (isBusy) added.push(busy.add());
    setImmediate(done, null);
  });
  await busy.add();
  await other.add();
  isBusy = false;
  await Promise.all(added);
  const events = added.length + 3;
  expect(verifyLog(path)).toMatchObject({ ok: true, events });
  expect(JSON.parse(readFileSync(`${path}.head`, "utf8")).count).toBe(events);
  expect(readdirSync(dirname(path)).sort()).toEqual(["events.jsonl", "events.jsonl.head"]);
});

test("a writer that expects more lets go all the same, once its head is written", async () => {
  const path = await logOf(1);
  const busy = new Journal(path, { initial: () => null, evolve: () => null }, { isBusy: () => true });
  await busy.commit(() => [{ type: "note", actor: "system", payload: {} }]);
  const lock = await acquire(`${path}.lock`);
  expect(JSON.parse(readFileSync(`${path}.head`, "utf8")).count).toBe(2);
  lock.release();
});

test("a write that the disk refuses is taken back, explained, and never acknowledged", async () => {
  const path = await logOf(3);
  const before = readFileSync(path);
  onSync((_fd, done) => done(Object.assign(new Error("no space"), { code: "ENOSPC" })));
  await expect(journalAt(path).add()).rejects.toMatchObject({
    exitCode: 3,
    message: expect.stringContaining("events.jsonl: the disk is full"),
  });
  expect(readFileSync(path)).toEqual(before);
  expect(verifyLog(path).ok).toBe(true);
});

test("a refused commit writes nothing, and spares the rest of its batch", async () => {
  const journal = journalAt();
  const refused = journal.commit(() => {
    throw new Error("no");
  });
  const outcomes = await Promise.allSettled([journal.add(), refused, journal.add()]);
  expect(outcomes.map((it) => it.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(verifyLog(journal.path)).toMatchObject({ ok: true, events: 2 });
});

test("a large field is stored once, under its hash, and comes back whole", async () => {
  const journal = journalAt();
  const text = "長".repeat(100_000);
  await Promise.all([journal.add({ text, n: 1 }), journal.add({ text, n: 2 })]);
  const hash = sha256(JSON.stringify(text));
  expect(JSON.parse(linesOf(journal.path)[1]).payload).toEqual({ text: { $blob: hash }, n: 2 });
  expect(readdirSync(join(dirname(journal.path), "blobs"))).toEqual([`${hash}.json`]);
  expect(journalAt(journal.path).state.map((event) => event.payload.text)).toEqual([text, text]);
});

test("a value that looks like a stored field's reference is just a value", async () => {
  const journal = journalAt();
  const output = { $blob: "a".repeat(64) };
  await journal.add({ output });
  expect(journalAt(journal.path).state[0].payload.output).toEqual(output);
});

test("a line longer than the reader's buffer is read whole", async () => {
  const journal = journalAt();
  const parents = Array.from({ length: 30_000 }, (_, i) => `親の番号-${i}`);
  await Promise.all([journal.add(), journal.add({}, { parents }), journal.add()]);
  expect(journalAt(journal.path).state.map((event) => event.parents.length)).toEqual([0, 30_000, 0]);
});

test("a torn last line fails verify, is set aside by the next write, and is reported from then on", async () => {
  const path = await logOf(2);
  const torn = Buffer.from('{"id":"01","payload":"日').subarray(0, -1);
  appendFileSync(path, torn);
  expect(verifyLog(path).error).toMatchObject({ line: 3, reason: expect.stringContaining("torn") });

  const warn = vi.fn();
  const journal = journalAt(path, { warn });
  await journal.add();
  const { type, payload } = journal.state[2];
  expect(type).toBe("system.torn_line");
  expect(readFileSync(path + payload.kept_as)).toEqual(torn);
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("line 3 was torn"));
  expect(verifyLog(path)).toMatchObject({
    ok: true,
    events: 4,
    warnings: [expect.stringContaining("Line 3 was torn")],
  });
});

test.each([
  ["without its last line end", (text) => text.trimEnd()],
  ["with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("a log saved %s verifies and takes more events", async (_how, save) => {
  const path = await logOf(2);
  writeFileSync(path, save(readFileSync(path, "utf8")));
  await journalAt(path).add();
  expect(verifyLog(path)).toMatchObject({ ok: true, events: 3, warnings: [] });
});

test("a log saved as UTF-16 verifies, and is not appended to", async () => {
  const path = await logOf(2);
  writeFileSync(path, `\ufeff${readFileSync(path, "utf8")}`, "utf16le");
  await expect(journalAt(path).add()).rejects.toThrow(/UTF-16/);
  expect(verifyLog(path)).toMatchObject({ ok: true, events: 2 });
});

test("nothing is built on a broken or a cut log", async () => {
  const path = await logOf(3);
  const lines = linesOf(path);
  writeLines(path, lines.with(1, lines[1].replace("ann", "bob")));
  expect(() => journalAt(path)).toThrow(/events\.jsonl:2: .*edited/);
  writeLines(path, lines.slice(0, 2));
  expect(() => journalAt(path)).toThrow(/events\.jsonl:3: .*cut/);
});

test("a commit that could not take the lock does not stop the next", async () => {
  const journal = journalAt();
  await journal.add({ n: 1 });
  writeFileSync(`${journal.path}.lock`, "");
  await expect(journal.add({ n: 2 })).rejects.toMatchObject({ code: "write_failed" });
  rmSync(`${journal.path}.lock`);
  await journal.add({ n: 3 });
  expect(journal.state.map(({ payload }) => payload.n)).toEqual([1, 3]);
  expect(verifyLog(journal.path)).toMatchObject({ ok: true, events: 2 });
});
