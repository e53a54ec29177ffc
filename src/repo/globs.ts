/** Globs that a config or a role file gives. `where` names that place in errors. */
import picomatch from "picomatch";
import { InputError, messageOf } from "../errors.js";
import { overLimit } from "../text/size.js";
import { clip, listSome } from "../text/strings.js";

const MAX_GLOB = 1000;

export function globMatcher(globs: readonly string[], where: string): (path: string) => boolean {
  if (globs.some((glob) => glob.length > MAX_GLOB))
    throw overLimit(`${where}: a glob`, MAX_GLOB, "characters", "Shorten it");
  try {
    const matches = picomatch([...globs], { dot: true });
    return (path) => matches(path);
  } catch (error) {
    throw new InputError("invalid_setting", `${where}: a glob is broken (${clip(messageOf(error), 200)}). Correct it.`);
  }
}

export function slowGlobs(globs: readonly string[], where: string): InputError {
  const shown = listSome(
    globs.map((glob) => JSON.stringify(clip(glob, 80))),
    5,
  );
  return new InputError("slow_pattern", `${where}: matching ${shown} takes too long. Use fewer wildcards.`);
}
