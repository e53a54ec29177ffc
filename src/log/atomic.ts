import * as fs from "node:fs";
import { dirname } from "node:path";
import { attempt, errno, writeFault } from "../errors.js";
import { scratchPath } from "./owner.js";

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
    renamePatiently(temporary, path);
    if (options.durable) syncFolder(dirname(path));
    if (options.durable && made) syncFolder(dirname(made));
  } catch (error) {
    attempt(() => fs.rmSync(temporary));
    throw writeFault(path, error);
  }
}

const PATIENCE_MS = [1, 2, 5, 10, 20, 50, 100, 200, 400, 800];

/** Windows refuses a rename while a reader, an indexer or a virus scanner has either file open, mostly for a moment. */
export function renamePatiently(from: string, to: string, rename = fs.renameSync): void {
  for (const pause of process.platform === "win32" ? PATIENCE_MS : []) {
    try {
      rename(from, to);
      return;
    } catch (error) {
      if (!isInUse(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  rename(from, to);
}

export function isInUse(error: unknown): boolean {
  return process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(errno(error) ?? "");
}

/** A new file's name survives a power cut only once its folder is synced. Windows has no such call, and needs none. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const fd = fs.openSync(path, "r");
  try {
    fs.fsyncSync(fd);
  } catch (error) {
    // Nor have some file systems, such as network shares and the folders that a virtual machine is lent.
    if (!["EINVAL", "ENOTSUP", "ENOSYS"].includes(errno(error) ?? "")) throw error;
  } finally {
    fs.closeSync(fd);
  }
}
