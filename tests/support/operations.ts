import { onTestFinished, vi } from "vitest";
import { operations } from "../../src/ops/table.js";
import { project } from "./project.js";

/** Until the test ends, this process has an empty home folder, and no key unless `env` has one. */
export function cleanEnvironment(env = {}) {
  const home = project();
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
