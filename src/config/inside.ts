import { existsSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { InputError } from "../errors.js";
import { realPath } from "../text/file.js";

/** The real path of a project's own file, which a link must not lead out of the project. */
export function ownFile(root: string, path: string): string {
  const real = existsSync(join(root, path)) ? realPath(join(root, path)) : undefined;
  if (real === undefined) throw new InputError("not_found", `${path} is missing, or is a broken link. Check the path.`);
  if (real.startsWith(join(realPath(root), sep))) return real;
  throw new InputError("outside_project", `${path} is a link that leads outside the project. Replace it with a copy.`);
}

/** Refuses a path in a config or a role that could lead out of the project. */
export function checkInside(path: string, where: string): void {
  if (isAbsolute(path) || /^(~|[a-z]:|\\)|(^|[\\/{,])\.\.([\\/},]|$)/i.test(path)) {
    throw new InputError("outside_project", `${where}: "${path}" leads outside the project. Use a path inside it.`);
  }
}
