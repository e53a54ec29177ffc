import { chartRecord } from "../mail/chart.js";
import type { Office } from "../mail/office.js";
import { forwardLetter } from "../mail/records.js";
import { heirsOf, noticesOf, type Positions } from "../org/changes.js";
import { inspectRuns } from "../run/inspect.js";
import { isOpen } from "../run/state.js";
import type { Project } from "../swarm/project.js";
import type { Team } from "../swarm/team.js";
import { listSome } from "../text/strings.js";

/** Logs the chart if it is not the one last logged, and tells each anima that the change touches. */
export async function logChart({ work, say }: Project, team: Team, office: Office): Promise<void> {
  const positions: Positions = team.org.animas.map((anima) => {
    const duty = [anima.speciality ?? [], team.rolesOf(anima).map((role) => role.name)].flat().join(", ");
    return [anima.name, anima.supervisor?.name ?? null, duty];
  });
  await chartRecord(office).update((old) => {
    if (JSON.stringify(old?.positions) === JSON.stringify(positions)) return undefined;
    const gone = heirsOf(old?.positions ?? positions, positions);
    const notices = noticesOf(old?.positions ?? positions, positions, say);
    const runs = gone.length > 0 ? inspectRuns(work, () => {}).filter(({ state }) => state.status === "running") : [];
    for (const [name, heir] of gone) {
      const tasks = runs.flatMap(({ id, state }) =>
        [...state.tasks.values()]
          .filter((task) => task.assignee === name && isOpen(task))
          .map((task) => `"${task.title}" (${id})`),
      );
      const list = listSome(tasks, 20);
      const handover = say(
        `The open tasks of ${name} are now yours: ${list}.`,
        `${name} の未完了タスクを引き継いでください: ${list}`,
      );
      if (tasks.length > 0) notices.set(heir, [notices.get(heir) ?? [], handover].flat().join(" "));
    }
    // An heir that has itself been removed passes on what it took over.
    const [remains, next] = [new Set(positions.map(([name]) => name)), new Map(gone)];
    const earlier = (old?.heirs ?? [])
      .filter(([name]) => !remains.has(name))
      .map(([name, heir]): [string, string] => [name, next.get(heir) ?? heir]);
    return {
      value: {
        positions: positions.map((it): [string, string | null, string] => [...it]),
        heirs: [...earlier, ...gone],
      },
      notices,
    };
  });
}

/** Passes on the waiting mail of those who are gone. Work in flight under the old chart may write to them still. */
export async function forwardMail({ say }: Project, office: Office): Promise<void> {
  for (const [name, heir] of chartRecord(office).value?.heirs ?? []) {
    const preface = say(`(For ${name}, who has left the team.)`, `（チームを離れた ${name} 宛て）`);
    while (await forwardLetter(office, name, heir, preface));
  }
}
