import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type * as z from "zod";
import { withAnimas, withSupervisor } from "../../../config/edit.js";
import { PACKAGE_ROOT } from "../../../config/packaged.js";
import { isAnotherProgramsConfig, ownFile, type Settings } from "../../../config/settings.js";
import { InputError } from "../../../errors.js";
import { writeWhole } from "../../../log/atomic.js";
import { lineOf } from "../../../org/org.js";
import { type Invocation, openProject, type Project } from "../../../swarm/project.js";
import { Team } from "../../../swarm/team.js";
import { readText } from "../../../text/file.js";
import { parseJson } from "../../../text/json.js";
import type { Moved } from "../../view-shapes.js";

export function isPackaged({ file }: Settings): boolean {
  return file === "the packaged chart";
}

/** Trust belongs to the project's folder and not to the file's bytes, so a move neither gives it nor takes it. */
export function moveAnima(
  invocation: Invocation,
  input: { name: string; supervisor?: string | null },
): z.infer<typeof Moved> {
  // From the file as it is now. A daemon's last good chart may be behind it.
  const project = openProject({ ...invocation, settings: undefined, warn() {} });
  const { settings, say } = project;
  const team = new Team(project);
  const anima = team.org.find(input.name);
  const above = input.supervisor ? team.org.find(input.supervisor) : null;
  const [name, supervisor, was] = [anima.name, above?.name ?? null, anima.supervisor?.name ?? null];
  if (above && lineOf(above).includes(anima)) {
    throw new InputError(
      "supervisor_cycle",
      say(
        `${name} cannot report to ${supervisor}, as that would make a cycle. Choose someone who is not under ${name}.`,
        `循環するため、${name} の上司を ${supervisor} にはできません。${name} の配下以外から選んでください。`,
      ),
    );
  }
  const file = typeof invocation.config === "string" ? invocation.config : "config.json";
  if (supervisor === was) return { name, supervisor, was, file, copied: false, unplayed: [] };

  const animas = { ...settings.animas, [name]: { ...settings.animas[name], supervisor: supervisor?.trim() } };
  const after = new Team({ ...project, settings: { ...settings, animas } });
  const { path, bytes, mode } = chartFile(project, invocation.config, file);
  writeWhole(path, withSupervisor(bytes, name, supervisor, file), { mode, durable: true });
  const before = new Set(team.unplayed.map((role) => role.name));
  const unplayed = after.unplayed.map((role) => role.name).filter((role) => !before.has(role));
  return { name, supervisor, was, file, copied: isPackaged(settings), unplayed };
}

/** The file to edit. A project that has been using the packaged chart gets a copy of it. */
function chartFile({ root, settings }: Project, config: Invocation["config"], shown: string) {
  if (typeof config === "object") {
    throw new InputError("usage", "The chart was given by a program, and has no file. Change it in that program.");
  }
  const packaged = join(PACKAGE_ROOT, "config.json");
  if (!existsSync(resolve(root, shown))) return { path: resolve(root, shown), bytes: readFileSync(packaged) };
  const path = config === undefined ? ownFile(root, shown) : realpathSync(resolve(root, shown));
  if (config === undefined && isAnotherProgramsConfig(parseJson(readText(path, shown), shown))) {
    throw new InputError(
      "foreign_config",
      `${shown} is another program's, so it is left alone. Run \`animaworks init --config FILE\`, and start with that file.`,
    );
  }
  const bytes = readFileSync(path);
  return {
    path,
    bytes: isPackaged(settings) ? withAnimas(bytes, JSON.parse(readFileSync(packaged, "utf8")).animas, shown) : bytes,
    mode: statSync(path).mode & 0o777,
  };
}
