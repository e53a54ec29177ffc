import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { withAnimas } from "../../config/edit.js";
import { ownFile } from "../../config/inside.js";
import { PACKAGE_ROOT } from "../../config/packaged.js";
import { isAnotherProgramsConfig, type Settings } from "../../config/settings.js";
import { InputError } from "../../errors.js";
import type { Invocation, Project } from "../../swarm/project.js";
import { readText, realPath } from "../../text/file.js";
import { parseJson } from "../../text/json.js";

export function isPackaged({ file }: Settings): boolean {
  return file === "the packaged chart";
}

/** The file in which to edit the chart. A project that has been using the packaged chart gets a copy of it. */
export function chartFile({ root, settings }: Project, config: Invocation["config"]) {
  if (typeof config === "object") {
    throw new InputError("usage", "The chart was given by a program, and has no file. Change it in that program.");
  }
  const shown = config ?? "config.json";
  const packaged = readFileSync(join(PACKAGE_ROOT, "config.json"));
  if (!existsSync(resolve(root, shown))) return { shown, path: resolve(root, shown), bytes: packaged };
  const path = config === undefined ? ownFile(root, shown) : realPath(resolve(root, shown));
  if (config === undefined && isAnotherProgramsConfig(parseJson(readText(path, shown), shown))) {
    throw new InputError(
      "foreign_config",
      `${shown} is another program's, so it is left alone. Run \`animaworks init --config FILE\`, and use that file.`,
    );
  }
  const own = readFileSync(path);
  const bytes = isPackaged(settings) ? withAnimas(own, JSON.parse(packaged.toString()).animas, shown) : own;
  return { shown, path, bytes, mode: statSync(path).mode & 0o777 };
}
