import { Office } from "../../mail/office.js";
import { presenceOf } from "../../run/presence.js";
import type { Driver, RunOptions } from "../../swarm/drive.js";
import { openProject } from "../../swarm/project.js";
import type { JobRequest } from "../../swarm/request.js";
import { crewTargets } from "../../swarm/targets.js";
import { addressees } from "../../swarm/tasks/addressees.js";
import { Team } from "../../swarm/team.js";
import { checkedText } from "./text.js";

/** How much of the mail that has been dealt with `inbox` still shows. */
const RECENT_LETTERS = 20;

// Mail with no model needs none of the swarm's code.
async function start(driver: Driver, request: JobRequest, options: RunOptions) {
  const { startJob } = await import("../../swarm/drive.js");
  return startJob(driver, request, options);
}

export function ask(driver: Driver, { text, to, ...options }: RunOptions & { text: string; to?: string }) {
  return start(driver, { command: "ask", text: checkedText(text), to }, options);
}

/** Never from the cache: a person who says the same thing again wants another reply. */
export function chat(driver: Driver, { text, to, budget }: RunOptions & { text: string; to: string }) {
  // A conversation opens with an empty text, to hear of a wrong name or a missing model before anything is typed.
  if (text === "") {
    const project = openProject({ ...driver, warn() {} });
    addressees(project, new Team(project), driver, { command: "chat", to });
  }
  return start(driver, { command: "chat", text: checkedText(text), to }, { budget, cache: false });
}

/** Delivers the message, and then wakes its receiver if that has a model, unless the daemon will. */
export async function send(driver: Driver, input: RunOptions & { from: string; to: string; text: string }) {
  const { from: _from, to: _to, text, ...options } = input;
  const project = openProject(driver);
  const team = new Team(project);
  const [from, to] = [team.org.find(input.from), team.org.find(input.to)];
  const wakes = crewTargets(project, team, driver).has(to) && from !== to && !presenceOf(project.work)?.wakes;
  project.work.prepare();
  const receipt = await new Office(project.work.teamFolder, project).send(from, to, checkedText(text));
  if ("refused" in receipt) throw new Error("A guard refused a person's message.");
  // The warnings of the config have been given once already.
  const quiet = { ...driver, warn: (message: string) => project.warn(message) };
  return { ...receipt, ...(wakes && { result: await start(quiet, { command: "mail", to: to.name }, options) }) };
}

export function inbox(driver: Driver, { name, all }: { name: string; all?: boolean }) {
  const project = openProject(driver);
  const anima = new Team(project).org.find(name);
  const office = new Office(project.work.teamFolder, project);
  return { messages: office.letters(anima.name, all ? 1 : office.desk(anima.name).read + 1 - RECENT_LETTERS) };
}
