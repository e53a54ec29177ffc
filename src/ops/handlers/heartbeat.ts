import * as z from "zod";
import { Office } from "../../mail/office.js";
import { TeamRecord } from "../../mail/records.js";
import { startJob } from "../../swarm/drive.js";
import { openProject } from "../../swarm/project.js";
import { crewTargets } from "../../swarm/targets.js";
import { Team } from "../../swarm/team.js";
import type { Context } from "../operation.js";

/** Wakes an anima if there is news for it: waiting mail, or a change in the project since its last heartbeat. */
export async function heartbeat(context: Context, { name, mail }: { name: string; mail: boolean }) {
  const project = openProject(context);
  const { work, say } = project;
  const team = new Team(project);
  const anima = team.org.find(name);
  if (!crewTargets(project, team, context).has(anima)) return { woke: false, reason: "no_model" as const };
  const driver = { ...context, settings: project.settings };
  work.prepare();
  const office = new Office(work.teamFolder, project);
  // A notice is read in the anima's next task, and is not worth a call of its own.
  const waiting = office.letters(anima.name, office.desk(anima.name).read + 1);
  if (mail && waiting.some(({ from }) => from !== "system")) {
    return { woke: true, reason: "mail" as const, result: await startJob(driver, { command: "mail", to: anima.name }) };
  }

  const record = new TeamRecord(office, "anima.looked", anima.name, z.string());
  const [seen, stamp] = [record.value, work.openRepo().stamp()];
  const changed = seen !== stamp && (await record.update((old) => (old === stamp ? undefined : { value: stamp })));
  // The first heartbeat only notes how things stand.
  if (!changed || seen === undefined) return { woke: false, reason: "nothing_new" as const };
  const text = say(
    "Files of the project have changed since you last looked. See what changed, and report anything in your speciality that needs attention. If nothing does, say so in a line.",
    "前回の確認以降、プロジェクトのファイルが変更されました。変更内容を確かめ、自分の専門で注意が必要なことがあれば報告してください。なければ一行でそう答えてください。",
  );
  return {
    woke: true,
    reason: "changes" as const,
    result: await startJob(driver, { command: "ask", text, to: anima.name }),
  };
}
