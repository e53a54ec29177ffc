import * as fs from "node:fs";
import { dirname } from "node:path";
import { writeFault } from "../errors.js";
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
