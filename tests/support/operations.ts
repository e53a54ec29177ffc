import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { Fault } from "../../src/errors.js";
import { operations } from "../../src/ops/table.js";
import { project, write } from "./project.js";

/** Until the test ends, this process has an empty home folder, and no key unless `env` has one. */
export function cleanEnvironment(env = {}, home = project()) {
  const clean = { HOME: home, USERPROFILE: home, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", ANIMAWORKS_MODEL: "" };
  for (const [key, value] of Object.entries({ ...clean, ANIMAWORKS_QUEUE_URL: "", ...env })) vi.stubEnv(key, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/**
 * Calls an operation in this process, as a door would, in a clean environment.
 * The output is checked against the operation's own schema.
 */
export async function call(root, name, input = {}, { env, ...flags } = {}) {
  cleanEnvironment(env);
  const operation = operations[name];
  const output = await operation.call({ root, warn: () => {}, ...flags }, { files: [], ...input });
  operation.output.parse(output);
  return output;
}

/**
 * Like `cliIn`, but in this process and so one command at a time: the same flags, views and exit codes at a fraction
 * of the cost. Signals, usage errors, the daemon and the bundle itself need `cliIn`.
 */
export function commandsIn(root, env = {}, home = project()) {
  const cli = async (...args) => {
    cleanEnvironment(env, home);
    const out = { code: 0, stdout: "", stderr: "" };
    const spies = ["stdout", "stderr"].map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((out[name] += text))),
    );
    try {
      await buildProgram().parseAsync(["-C", root, ...args], { from: "user" });
      out.code = process.exitCode;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const { code, message, exitCode } = error;
      if (args.includes("--json")) out.stdout += JSON.stringify({ error: { code, message } });
      Object.assign(out, { code: exitCode, stderr: `${out.stderr}${message}\n` });
    } finally {
      process.exitCode = undefined;
      for (const spy of spies) spy.mockRestore();
    }
    return Object.defineProperty(out, "json", { get: () => JSON.parse(out.stdout) });
  };
  return Object.assign(cli, {
    root,
    home,
    json: async (...args) => (await cli(...args, "--json")).json,
    read: (path) => readFileSync(join(root, path), "utf8"),
    write: (files) => write(root, files),
  });
}
