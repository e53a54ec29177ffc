import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from "node:fs";
import { errno, InputError, messageOf } from "../errors.js";
import { decode } from "./decode.js";

export const MB = 1024 * 1024;

const PIPE_SILENCE_MS = 10_000;
const PIPE_POLL_MS = 5;

/** Reads a file that the user named, in any encoding that people save. `shown` is its name in errors. */
export function readText(path: string, shown: string, maxBytes = 16 * MB): string {
  const text = decode(readBytes(path, shown, maxBytes));
  if (text === undefined) throw new InputError("binary_file", `${shown} is not a text file. Save it as UTF-8 text.`);
  return text;
}

function readBytes(path: string, shown: string, maxBytes: number): Buffer {
  const limit = `over the limit of ${maxBytes / MB} MB`;
  const folder = () => new InputError("not_a_file", `${shown} is a folder. Name a file instead.`);
  let fd: number | undefined;
  try {
    // Without waiting, since nobody may ever write to a named pipe.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stat = fstatSync(fd);
    if (stat.isDirectory()) throw folder();
    if (stat.size > maxBytes) {
      throw new InputError("too_large", `${shown} is ${Math.ceil((10 * stat.size) / MB) / 10} MB, ${limit}. Split it.`);
    }
    // A pipe or a device tells no size, and may never end.
    const bytes = upTo(fd, (stat.isFile() && stat.size) || maxBytes + 1);
    if (bytes?.length === 0 ? stat.isFIFO() : !bytes) {
      throw new InputError("not_a_file", `${shown} is a pipe that nothing is written to. Name a file instead.`);
    }
    if (bytes && bytes.length <= maxBytes) return bytes;
    throw new InputError("too_large", `${shown} goes on ${limit}. Name a smaller file.`);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (errno(error) === "ENOENT") throw new InputError("not_found", `${shown} does not exist. Check the path.`);
    if (errno(error) === "EISDIR") throw folder();
    throw new InputError("unreadable", `Cannot read ${shown}: ${messageOf(error)}. Check its permissions.`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** `undefined` if a pipe's writer falls silent. */
function upTo(fd: number, size: number): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(size);
  let [length, silence] = [0, 0];
  while (silence < PIPE_SILENCE_MS) {
    try {
      const read = readSync(fd, bytes, length, size - length, null);
      [length, silence] = [length + read, 0];
      if (read === 0 || length === size) return bytes.subarray(0, length);
    } catch (error) {
      if (errno(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_POLL_MS);
      silence += PIPE_POLL_MS;
    }
  }
  return undefined;
}

/** A path's one true spelling. Only the system's own call mends letter case, `c:` and short names like `RUNNER~1`. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // It fails on some virtual drives of Windows. For a missing path, this one throws the same.
    return realpathSync(path);
  }
}
