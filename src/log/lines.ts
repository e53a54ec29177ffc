import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../errors.js";
import { decode } from "../text/decode.js";
import { MB, readText } from "../text/file.js";

const CHUNK = 256 * 1024;
const MAX_LINE = 8 * MB;
const MAX_RESAVED = 64 * MB;

export interface Line {
  readonly text: string;
  /** The byte after it. */
  readonly end: number;
  /** False for a last line with no line end. */
  readonly closed: boolean;
}

/** Streams a log's lines from a byte offset, so that memory does not grow with the log. */
export function* readLines(path: string, from = 0): Generator<Line> {
  const fd = openSync(path, "r");
  try {
    let buffer = Buffer.allocUnsafe(CHUNK);
    // Every read begins at the start of a line. Joining two reads could join a torn line to what has replaced it.
    for (let start = from; ; ) {
      const chunk = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
      if (chunk.length === 0) return;
      if (start === 0 && isUtf16(chunk)) return yield* resavedLines(path);
      let at = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, at)) {
        yield { text: chunk.toString("utf8", at, end).trim(), end: start + end + 1, closed: true };
        at = end + 1;
      }
      start += at;
      if (at > 0) continue;
      if (chunk.length < buffer.length) {
        return yield { text: chunk.toString().trim(), end: start + chunk.length, closed: false };
      }
      if (buffer.length >= MAX_LINE) {
        throw new InputError(
          "too_large",
          `${path} has a line over ${MAX_LINE / MB} MB. Check that it is an event log.`,
        );
      }
      buffer = Buffer.allocUnsafe(buffer.length * 2);
    }
  } finally {
    closeSync(fd);
  }
}

function isUtf16(start: Buffer): boolean {
  return start.subarray(0, 4).includes(0) && decode(start.subarray(0, 64)) !== undefined;
}

/** A copy that PowerShell or an editor saved as UTF-16. It can be read and verified, but not appended to. */
function* resavedLines(path: string): Generator<Line> {
  for (const text of readText(path, path, MAX_RESAVED).split("\n")) yield { text: text.trim(), end: -1, closed: true };
}
