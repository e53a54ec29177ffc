import type * as z from "zod";
import { withSupervisor } from "../../../config/edit.js";
import { InputError } from "../../../errors.js";
import { writeWhole } from "../../../log/atomic.js";
import { lineOf } from "../../../org/org.js";
import { type Invocation, openProject } from "../../../swarm/project.js";
import { Team } from "../../../swarm/team.js";
import type { Moved } from "../../view-shapes.js";
import { chartFile, isPackaged } from "../chart-file.js";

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
  const { path, bytes, mode } = chartFile(project, invocation.config);
  writeWhole(path, withSupervisor(bytes, name, supervisor, file), { mode, durable: true });
  const before = new Set(team.unplayed.map((role) => role.name));
  const unplayed = after.unplayed.map((role) => role.name).filter((role) => !before.has(role));
  return { name, supervisor, was, file, copied: isPackaged(settings), unplayed };
}
