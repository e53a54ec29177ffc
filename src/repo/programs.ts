import { existsSync } from "node:fs";
import { win32 } from "node:path";

/**
 * What to spawn for a program on the PATH. Given a bare name, Windows looks in the working folder first, and would
 * start a `git.exe` that came with a stranger's repository.
 */
export function programPath(name: string, exists: (path: string) => boolean = existsSync): string {
  if (process.platform !== "win32") return name;
  const folders = (process.env.PATH ?? "").split(";").map((folder) => folder.replaceAll('"', ""));
  const places = folders.filter(win32.isAbsolute).map((folder) => win32.join(folder, `${name}.exe`));
  // Where it is not installed, spawning fails with ENOENT as it does elsewhere.
  return places.find((path) => exists(path)) ?? win32.join(win32.dirname(process.execPath), `${name}.exe`);
}
