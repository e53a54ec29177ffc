import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// Found by walking up, because this code runs from src/ and from the bundle.
function findRoot(folder: string): string {
  const isRoot = existsSync(join(folder, "config.json")) || dirname(folder) === folder;
  return isRoot ? folder : findRoot(dirname(folder));
}

/** Where the packaged `config.json`, `agents/` and `prompts/` are. */
export const PACKAGE_ROOT = findRoot(dirname(fileURLToPath(import.meta.url)));

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version;
