import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BIN } from "../support/measure.mjs";

/** The findings of the built CLI, with default settings, on these pairs of a file's name and its text. */
export function review(files) {
  const root = mkdtempSync(join(tmpdir(), "animaworks-review-"));
  for (const [path, text] of files) writeFileSync(join(root, path), text);
  const args = [BIN, "-C", root, "review", "--json", ...files.map(([path]) => path)];
  const env = { ...process.env, HOME: root, ANIMAWORKS_MODEL: undefined };
  const { stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8", maxBuffer: 2 ** 30 });
  rmSync(root, { recursive: true });
  const { findings } = JSON.parse(stdout || "{}");
  if (!findings) throw new Error(`The review gave no findings to score: ${stdout}${stderr}`);
  return findings;
}
