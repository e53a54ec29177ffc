import { type Anima, peersOf, route } from "../../org/org.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { Team } from "../../swarm/team.js";
import type { OrgView } from "../setup-table.js";

const namesOf = (all: readonly { name: string }[]) => all.map(({ name }) => name);

export function chart(invocation: Invocation): OrgView {
  const team = new Team(openProject(invocation));
  const view = (anima: Anima) => ({
    name: anima.name,
    speciality: anima.speciality,
    roles: namesOf(team.rolesOf(anima)),
    supervisor: anima.supervisor?.name ?? null,
    subordinates: namesOf(anima.subordinates),
    // On demand: in a flat team the lists add up to the square of its size, and drawing the tree needs none.
    get peers() {
      return namesOf(peersOf(anima));
    },
  });
  return { animas: team.org.animas.map(view), unplayed: namesOf(team.unplayed) };
}

export function routeOf(invocation: Invocation, { from, to }: { from: string; to: string }) {
  const { org } = new Team(openProject(invocation));
  return { route: namesOf(route(org.find(from), org.find(to))) };
}

/** An anima with several roles gets one role's part of this in each turn. */
export function promptOf(invocation: Invocation, { name }: { name: string }) {
  const team = new Team(openProject(invocation));
  const anima = team.org.find(name);
  return { name: anima.name, prompt: team.prompts.system(anima, team.rolesOf(anima)) };
}
