import * as fs from "node:fs";
import { dirname } from "node:path";
import { errno, writeFault } from "../errors.js";
import { attempt, scratchPath } from "./owner.js";

/** Replaces a file whole or not at all. With `durable`, it is on the disk when this returns. */
export function writeWhole(
  path: string,
  data: string | Uint8Array,
  options: { durable?: boolean; mode?: number } = {},
): void {
  const temporary = scratchPath(path);
  try {
    const made = fs.mkdirSync(dirname(path), { recursive: true });
    const fd = fs.openSync(temporary, "wx", options.mode);
    try {
      fs.writeFileSync(fd, data);
      if (options.durable) fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
    fs.renameSync(temporary, path);
    if (options.durable) syncFolder(dirname(path));
    if (options.durable && made) syncFolder(dirname(made));
  } catch (error) {
    attempt(() => fs.rmSync(temporary));
    throw writeFault(path, error);
  }
}

/**
 * For the many small files of a swarm, which can be made again from the log. A new one is written in place, at a third
 * of the cost, so a kill may leave it empty. One that exists is replaced whole.
 */
export function writeLightly(path: string, text: string): void {
  if (!fs.existsSync(path)) {
    try {
      fs.writeFileSync(path, text, { flag: "wx" });
      return;
    } catch (error) {
      if (errno(error) !== "EEXIST") attempt(() => fs.rmSync(path));
    }
  }
  // It also makes the folder, and says what is wrong.
  writeWhole(path, text);
}

/** A new file's name survives a power cut only once its folder is synced. Windows has no such call, and needs none. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const fd = fs.openSync(path, "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}
