import type { Operations } from "../../ops/table.js";
import type { CommandName, Views } from "./view.js";

const setup = () => import("./setup.js");
const jobs = () => import("./jobs.js");
const talk = () => import("./talk.js");
const plan = () => import("./plan.js");
const runs = () => import("./runs.js");

type Groups = {
  readonly [Name in CommandName]: () => Promise<{ operations: Pick<Operations, Name>; views: Pick<Views, Name> }>;
};

/** Loads a command's operation and view, and only those of its kind with them. */
export const GROUPS: Groups = {
  ...each(["init", "trust", "doctor", "addRole", "org", "route", "prompt"], setup),
  ...each(
    ["run", "explore", "review", "waive", "aggregate", "organize", "resume", "answer", "estimate", "rules", "spec"],
    jobs,
  ),
  ...each(["ask", "chat", "send", "heartbeat", "inbox"], talk),
  ...each(["plan", "importPlan", "exportPlan", "addNode", "setNode", "diffs", "approve", "reject", "undo"], plan),
  ...each(["runs", "status", "cost", "abort", "prune", "log", "verify", "why"], runs),
};

function each<Name extends CommandName, Group>(names: readonly Name[], group: Group) {
  return Object.fromEntries(names.map((name) => [name, group])) as Record<Name, Group>;
}
