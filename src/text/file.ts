import { readFileSync, realpathSync, statSync } from "node:fs";
import { errno, InputError, messageOf } from "../errors.js";
import { decode } from "./decode.js";

export const MB = 1024 * 1024;

/** A path's one true spelling. Only the system's own call mends letter case, `c:` and short names like `RUNNER~1`. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // It fails on some virtual drives of Windows. For a missing path, this one throws the same.
    return realpathSync(path);
  }
}

/** Reads a file that the user named, in any encoding that people save. `shown` is its name in errors. */
export function readText(path: string, shown: string, maxBytes = 16 * MB): string {
  const text = decode(readBytes(path, shown, maxBytes));
  if (text === undefined) throw new InputError("binary_file", `${shown} is not a text file. Save it as UTF-8 text.`);
  return text;
}

function readBytes(path: string, shown: string, maxBytes: number): Buffer {
  try {
    const stat = statSync(path);
    if (stat.isDirectory()) throw new InputError("not_a_file", `${shown} is a folder. Name a file instead.`);
    if (stat.size > maxBytes) {
      const size = (stat.size / MB).toFixed(1);
      throw new InputError("too_large", `${shown} is ${size} MB, over the limit of ${maxBytes / MB} MB. Split it.`);
    }
    return readFileSync(path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (errno(error) === "ENOENT") throw new InputError("not_found", `${shown} does not exist. Check the path.`);
    throw new InputError("unreadable", `Cannot read ${shown}: ${messageOf(error)}. Check its permissions.`);
  }
}
