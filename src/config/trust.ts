import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { writeFault } from "../errors.js";
import { realPath } from "../text/file.js";
import { sha256 } from "../text/strings.js";
import type { ConfigFile } from "./schema.js";

/** The user's own folder, which no repository can write to. */
export function homeFolder(): string {
  return join(homedir(), ".animaworks");
}

// One file per project, so that two processes never race to rewrite a list.
function markOf(root: string): string {
  return join(homeFolder(), "trusted", `${sha256(realPath(root)).slice(0, 32)}.json`);
}

export function isTrusted(root: string): boolean {
  return existsSync(markOf(root));
}

export function trustProject(root: string): void {
  const mark = markOf(root);
  try {
    mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
    writeFileSync(mark, `${JSON.stringify({ version: 1, path: realPath(root) })}\n`);
  } catch (error) {
    throw writeFault(mark, error);
  }
}

export function distrustProject(root: string): void {
  rmSync(markOf(root), { force: true });
}

/**
 * Takes out of a stranger's config whatever could spend the user's money, and names what it took.
 * @param caps the caps that hold without this file; it may lower them
 */
export function withoutSpending(
  file: ConfigFile,
  caps: Required<NonNullable<ConfigFile["budget"]>>,
): { file: ConfigFile; ignored: string[] } {
  const ignored = new Set<string>();
  const drop = <T extends object>(from: T, keys: readonly (keyof T & string)[], prefix = ""): T => {
    const kept = { ...from };
    for (const key of keys) {
      if (kept[key] !== undefined) ignored.add(prefix + key);
      delete kept[key];
    }
    return kept;
  };
  const safe = drop(file, ["model", "models", "credential", "prices", "on_save"]);
  const { budget, animas } = file;
  if (budget) {
    const raised = (["usd", "tokens", "daily_usd", "daily_tokens"] as const).filter(
      (key) => (budget[key] ?? 0) > caps[key],
    );
    safe.budget = drop(budget, raised, "budget.");
  }
  if (animas) {
    const own = ["model", "credential", "heartbeat", "cron"] as const;
    const entries = Object.entries(animas).map(([name, anima]) => [name, drop(anima ?? {}, own, "animas.*.")]);
    safe.animas = Object.fromEntries(entries);
  }
  return { file: safe, ignored: [...ignored] };
}
