import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { PACKAGE_ROOT } from "../../../config/packaged.js";
import { writeWhole } from "../../../log/atomic.js";
import { sha256 } from "../../../text/strings.js";

/** The bundler puts a hash of the sources here. */
declare const BUNDLED_CODE: string | undefined;

const VERSION = 1;
const MAX_BYTES = 2 ** 28;

/** Named texts in the cache folder. Each is replaced whole, so of two processes the later wins, and neither is torn. */
export class Store {
  /** @param believes false for a file that came with the repository, and so could say anything */
  constructor(
    private readonly folder: string,
    private readonly believes: (path: string) => boolean,
  ) {}

  /** `undefined` if it is absent, fails gzip's checksum, or was written by other code than this. */
  get(name: string): string | undefined {
    const path = this.#pathOf(name);
    try {
      const bytes = readFileSync(path);
      if (!this.believes(path)) return undefined;
      const text = gunzipSync(bytes, { maxOutputLength: MAX_BYTES, chunkSize: 2 ** 18 }).toString();
      return text.startsWith(header()) ? text.slice(header().length) : undefined;
    } catch {
      return undefined;
    }
  }

  set(name: string, text: string): void {
    try {
      writeWhole(this.#pathOf(name), gzipSync(header() + text, { level: 1 }));
    } catch {
      // The next run is slower, and no less right.
    }
  }

  #pathOf(name: string): string {
    return join(this.folder, `explore-${name}.gz`);
  }
}

let code: string | undefined;

function header(): string {
  code ??= typeof BUNDLED_CODE === "string" ? BUNDLED_CODE : hashOfCode();
  return `${JSON.stringify({ version: VERSION, code })}\n`;
}

/** Unbundled, the code that a result depends on lies around this file. The manifest stands for the grammars. */
function hashOfCode(): string {
  const files = ["../", "../../../repo/", "../../../text/"].flatMap((near) => {
    const folder = fileURLToPath(new URL(near, import.meta.url));
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
    return names.filter((name) => /(?<!\.d)\.[jt]s$/.test(name)).map((name) => join(folder, name));
  });
  return sha256(Buffer.concat([...files.sort(), join(PACKAGE_ROOT, "package.json")].map((path) => readFileSync(path))));
}
