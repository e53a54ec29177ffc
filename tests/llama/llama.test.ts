import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { openaiModel } from "../../src/model/openai.js";
import { replyShape } from "../../src/swarm/brief.js";
import { bookshop, CLEAN, cliIn, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";
import { tinyModel } from "./tiny-model.js";

const BINARY = process.env.LLAMA_SERVER;
const KEY = "llama-key-1234567890";
// The model has a token for each byte, and three for a space.
const CONTEXT = 16_384;

async function freePort() {
  const holder = createServer();
  await new Promise((ready) => holder.listen(0, "127.0.0.1", ready));
  const { port } = holder.address();
  await new Promise((done) => holder.close(done));
  return port;
}

describe.skipIf(!BINARY)("a real llama-server", { timeout: 300_000 }, () => {
  let url = "";
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), "animaworks-llama-"));
    const [model, port] = [join(folder, "tiny.gguf"), await freePort()];
    writeFileSync(model, tinyModel());
    const flags = `--host 127.0.0.1 --port ${port} -c ${CONTEXT} -np 1 -t 1 --seed 1 --api-key ${KEY} --jinja --chat-template chatml`;
    const server = spawn(BINARY, ["-m", model, ...flags.split(" ")], { stdio: "ignore" });
    const stop = () => {
      server.kill("SIGKILL");
      rmSync(folder, { recursive: true });
    };
    url = `http://127.0.0.1:${port}/v1`;
    const ended = new Promise((_, fail) =>
      server.on("error", fail).on("exit", (code) => fail(new Error(`${BINARY} ended with ${code}`))),
    );
    const healthy = vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), 50_000);
    await Promise.race([healthy, ended]).catch((error) => {
      stop();
      throw error;
    });
    return stop;
  });

  const ask = (content, rest = {}, key = KEY) =>
    openaiModel({ url, key, fromEnvironment: true }, () => {})(
      { model: "tiny", messages: [{ role: "user", content }], max_tokens: 2000, ...rest },
      AbortSignal.timeout(60_000),
    );
  const shaped = (shape) => ({ schema: replyShape("reply", shape) });
  const cli = (root) => cliIn(root, { OPENAI_BASE_URL: url, OPENAI_API_KEY: KEY, ANIMAWORKS_MODEL: "tiny" });

  test("holds noise to a schema, even one whose bounds would make it drop the schema", async () => {
    const fields = { verdict: z.enum(["upheld", "refuted"]), ready: z.boolean() };
    const bounded = z.object({ ...fields, id: z.string().regex(/\d/).max(3000) });
    for (let i = 0; i < 10; i++) {
      const { text, finish } = await ask(`Case ${i}`, shaped(bounded));
      expect(finish).toBe("stop");
      expect(z.strictObject({ ...fields, id: z.string() }).safeParse(JSON.parse(text)).error).toBeUndefined();
    }
  });

  test("counts the tokens that it reads and writes", async () => {
    const [short, long] = [await ask("a"), await ask("a".repeat(101), shaped(z.object({ ready: z.boolean() })))];
    expect(long.usage.input_tokens - short.usage.input_tokens).toBe(100);
    expect(long.usage.output_tokens).toBeGreaterThan(long.text.length);
  });

  test("says when a reply is cut off", async () => {
    const reply = await ask("a", { ...shaped(z.object({ ready: z.boolean() })), max_tokens: 4 });
    expect(reply).toMatchObject({ finish: "length", usage: { output_tokens: 4 } });
  });

  test("refuses a prompt beyond its context, and a wrong key", async () => {
    expect(await ask("a".repeat(CONTEXT))).toMatchObject({
      finish: "overflow",
      text: expect.stringContaining("context"),
    });
    await expect(ask("a", {}, "wrong")).rejects.toMatchObject({ kind: "permanent", status: 401 });
  });

  test("passes doctor, but for the tools that its template drops and its unknown price", async () => {
    const { ok, checks } = await cli(bookshop()).json("doctor");
    expect([ok, checks.filter((check) => check.status !== "ok").map((check) => check.name)]).toEqual([
      true,
      ["tools", "price"],
    ]);
  });

  test("serves a review that has to be split, whose noise never counts, and the next one is free", async () => {
    const background = Array.from({ length: 200 }, (_, i) => `Note ${i} is kept in drawer ${i} of the archive.`);
    const config = { concurrency: 1, animas: { rita: { role: "reviewer:quality" } } };
    const animaworks = cli(
      project({ "config.json": config, [STORIES]: `${CLEAN}\n## Background\n\n${background.join("\n")}\n` }),
    );
    const first = await animaworks("review", "--json");
    const { gate_decision, usage, blockers } = first.json;
    expect([first.code, gate_decision.result, blockers]).toEqual([0, "pass", []]);
    expect(usage.input_tokens).toBeGreaterThan(CONTEXT);
    expect(await animaworks.json("cost")).toMatchObject({ usage: { ...usage, usd: null }, estimated_calls: 0 });
    const log = (await animaworks("log", "--json")).stdout;
    expect(log).toContain('"overflow"');
    expect(log).not.toContain(KEY);
    expect((await animaworks.json("review")).usage.calls).toBe(0);
  });
});
