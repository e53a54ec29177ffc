import { type Invocation, openProject, type Project } from "../swarm/project.js";
import { checkRoles } from "../swarm/scene.js";
import { crewTargets } from "../swarm/targets.js";
import { Team } from "../swarm/team.js";
import { type CronJob, type Heartbeat, schedulesOf } from "./schedules.js";

/** A config that has passed every check, and what follows from it. */
export interface Setup {
  readonly project: Project;
  readonly team: Team;
  readonly crons: readonly CronJob[];
  readonly heartbeats: readonly Heartbeat[];
  /** The animas that have a model. */
  readonly wakeable: ReadonlySet<string>;
}

export function loadSetup(invocation: Invocation): Setup {
  const project = openProject(invocation);
  const team = new Team(project);
  checkRoles(project, team);
  const wakeable = new Set([...crewTargets(project, team, {}).keys()].map((anima) => anima.name));
  const { crons, heartbeats } = schedulesOf(project.settings);
  const canRun = ({ request }: CronJob) => request.command !== "ask" || wakeable.has(request.to ?? "");
  if (!crons.every(canRun)) project.warn('A "cron" task needs a model, and none is named, so it will not run.');
  return { project, team, crons: crons.filter(canRun), heartbeats, wakeable };
}
