import { describe, expect, it } from "vitest";
import { addressOf, withoutPassword } from "../../src/config/queue.js";
import { loadSettings } from "../../src/config/settings.js";
import { trustProject } from "../../src/config/trust.js";
import { withQueuePackages } from "../../src/queue/optional.js";
import { maskSecrets } from "../../src/text/secrets.js";
import { isolate } from "../model/support.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project, write } from "../support/project.js";

function queueOf({ flag, env, user, own }) {
  isolate({ ANIMAWORKS_QUEUE_URL: env });
  write(process.env.HOME, { ".animaworks/config.json": { queue_url: user } });
  const root = project({ "config.json": { animas: { ann: {} }, queue_url: own } });
  trustProject(root);
  const warnings = [];
  return { url: loadSettings(root, { queue: flag }, (it) => warnings.push(it)).queue?.url, warnings };
}

describe("a queue's URL", () => {
  const [a, b, c] = ["redis://a.test", "redis://b.test", "redis://c.test"];

  it.each([
    [{ flag: a, env: b, user: c }, a],
    [{ env: b, user: c }, b],
    [{ env: " ", user: c }, c],
    [{ flag: false, env: b, user: c }, undefined],
    [{ flag: a, user: "redis://me:pw@a.test/" }, "redis://me:pw@a.test/"],
    [{ flag: a, env: "redis://:pw@b.test" }, a],
    [{ flag: "redis://:new@a.test", env: "redis://:old@a.test" }, "redis://:new@a.test"],
  ])("given as %j is %s", (given, url) => {
    expect(queueOf(given).url).toBe(url);
  });

  it("cannot come from a project's config, even a trusted one", () => {
    expect(queueOf({ own: a })).toEqual({
      url: undefined,
      warnings: [expect.stringContaining('"queue_url" is ignored')],
    });
  });

  it.each([
    ["redis://box.test", { host: "box.test", port: 6379, db: 0, tls: false, password: undefined }],
    ["REDISS://me:p%40ss%2F@box.test:6380/2", { port: 6380, db: 2, tls: true, username: "me", password: "p@ss/" }],
    ["valkey://:100%@[::1]:7000/", { host: "::1", password: "100%", shown: "valkey://[::1]:7000" }],
  ])("%s is read", (url, address) => {
    expect(addressOf({ url, source: "--queue" })).toMatchObject(address);
  });

  it.each([
    "hunter2.test:6379",
    "http://:hunter2@a.test",
    "redis://:hunter2#x@a.test",
    "redis://me:1/hunter2@a.test",
    "redis://a.test?password=hunter2",
  ])("%s is refused, and neither shown nor stored", (url) => {
    expect(() => addressOf({ url, source: "--queue" })).toThrow(
      /^--queue: the queue's URL must look like(?!.*hunter2)/,
    );
    expect(withoutPassword(url)).not.toContain("hunter2");
  });

  it("has its password masked wherever it turns up", () => {
    queueOf({ env: "redis://:Tr0ub4dor%263@a.test" });
    expect(maskSecrets("it said Tr0ub4dor&3")).toBe("it said [masked]");
  });

  it("is checked before any work, but only if a model is named", async () => {
    const root = project({ [STORIES]: CLEAN });
    const fault = await call(root, "review", {}, { queue: "a.test", model: "m" }).catch((error) => error);
    expect(fault).toMatchObject({ code: "invalid_queue", exitCode: 2 });
    expect(maskSecrets(fault.message)).toBe(fault.message);
    expect((await call(root, "runs")).runs).toEqual([]);
    expect((await call(root, "review", {}, { queue: "a.test" })).gate_decision.result).toBe("pass");
  });
});

it("says how to install the optional packages when they are missing", async () => {
  const missing = Object.assign(new Error("Cannot find package 'bullmq'"), { code: "ERR_MODULE_NOT_FOUND" });
  await expect(withQueuePackages(() => Promise.reject(missing))).rejects.toThrow(
    /bullmq and ioredis.*--include=optional/,
  );
  await expect(withQueuePackages(() => Promise.reject(new Error("other")))).rejects.toThrow("other");
});
