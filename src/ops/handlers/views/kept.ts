/** What is costly to open, kept for as long as it holds, so that a view is cheap to ask for again. */
import { statSync } from "node:fs";
import { Backlog } from "../../../backlog/backlog.js";
import type { Settings } from "../../../config/settings.js";
import { Office } from "../../../mail/office.js";
import { type Invocation, openProject } from "../../../swarm/project.js";
import { crewTargets } from "../../../swarm/targets.js";
import { Team } from "../../../swarm/team.js";
import type { Locale } from "../../../text/locale.js";
import { Recent } from "../served/recent.js";
import { shelfOf } from "../served/shelf.js";

function open(invocation: Invocation) {
  const project = openProject(invocation);
  const team = new Team(project);
  const served = crewTargets(project, team, { needsEndpoint: false });
  return { project, team, served, office: new Office(project.work.teamFolder, project) };
}

// A daemon loads its settings anew whenever the config or a role's file may have changed.
const teams = new WeakMap<Settings, ReturnType<typeof open>>();

export function keptTeam(invocation: Invocation): ReturnType<typeof open> {
  const kept = (invocation.settings && teams.get(invocation.settings)) ?? open(invocation);
  teams.set(kept.project.settings, kept);
  return kept;
}

/** Changes whenever one of these files does. */
export function stampOf(...paths: readonly string[]): string {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return JSON.stringify([paths, stats.map((it) => it && [it.ino, it.size, it.mtimeMs, it.ctimeMs])]);
}

const plans = new Recent<{ plan: Backlog["plan"]; diffs: ReturnType<Backlog["diffs"]> }>(2);

export function keptPlan(invocation: Invocation, locale: Locale = keptTeam(invocation).project.settings.locale) {
  const { planLog } = shelfOf(invocation).work;
  return plans.get(locale + stampOf(planLog), () => {
    const backlog = new Backlog(planLog, { locale, warn: invocation.warn });
    return { plan: backlog.plan, diffs: backlog.diffs() };
  });
}
