import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** With `node` first on the PATH, and no model or queue of the user's. */
export function envOf(node, more) {
  const own = Object.entries(process.env).filter(([name]) => !/^(?:ANIMAWORKS|OPENAI)_/.test(name));
  return { ...Object.fromEntries(own), PATH: dirname(node) + delimiter + process.env.PATH, ...more };
}

/** Gives the program's stdout, and throws unless it exits with `status`. */
export function run(program, args, { cwd = ROOT, node = process.execPath, env, status = 0 } = {}) {
  const options = { cwd, env: envOf(node, env), encoding: "utf8", timeout: 900_000, maxBuffer: 2 ** 26 };
  const done = spawnSync(program, args, options);
  if (done.status === status) return done.stdout;
  const said = `${done.error ?? ""}${done.stdout?.slice(-2000) ?? ""}${done.stderr ?? ""}`;
  throw new Error(`\`${program} ${args.join(" ")}\` exited ${done.status}, not ${status}.\n${said}`);
}
