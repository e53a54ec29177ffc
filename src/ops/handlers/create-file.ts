import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ownFile } from "../../config/inside.js";
import { writeFault } from "../../errors.js";

/** Writes a file unless something of that name exists. Unless the user named it, no link may lead it out of the project. */
export function createFile(root: string, file: string, content: string | Buffer, isNamed = false): boolean {
  const path = resolve(root, file);
  if (lstatSync(path, { throwIfNoEntry: false })) return false;
  let folder = dirname(file);
  while (!isNamed && folder !== "." && !existsSync(resolve(root, folder))) folder = dirname(folder);
  if (!isNamed && folder !== ".") ownFile(root, folder);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
  } catch (error) {
    throw writeFault(file, error);
  }
  return true;
}
