import { Office } from "../../mail/office.js";
import { shareOf } from "../../model/budget.js";
import type { Anima } from "../../org/org.js";
import { didNotFinish } from "../../reduce/settle.js";
import { allOf, type Work } from "../../report/task.js";
import { byText, listSome } from "../../text/strings.js";
import { dataBlock } from "../brief.js";
import { allFinished } from "../finished.js";
import type { JobRequest } from "../request.js";
import type { Job, Scene } from "../scene.js";
import { textWithin } from "../tools/tool.js";
import { addressees } from "./addressees.js";
import { chatting } from "./chat.js";
import type { Crew } from "./crew.js";
import { HANDED_DOWN, reportOf } from "./delegate.js";
import { readDesk } from "./desk.js";
import { work } from "./work.js";

/** The loop guards end most exchanges well before this. */
const MAX_MAIL_ROUNDS = 20;
const MERGE_TOKENS = 16_000;

/** What came of a task for the team. */
export interface Asked {
  /** The report's title. A chat has no report. */
  readonly title: string | undefined;
  /** The first is the answer. Any others followed from mail. */
  readonly works: readonly Work[];
  readonly events: readonly string[];
  readonly gaps: readonly string[];
  /** There is no answer, or the budget ran out. A subordinate's failure alone is only a gap. */
  readonly isUnfinished: boolean;
}

type TaskRequest = Extract<JobRequest, { command: "ask" | "chat" | "mail" }>;

/** Checks who is asked and that they have a model, and gives the work to do. */
export function prepareTasks(scene: Scene, request: TaskRequest): (job: Job) => Promise<Asked> {
  const { first, peers, targetOf } = addressees(scene, scene.team, scene.serving, request);
  return async (job) => {
    const crew: Crew = { ...job, targetOf, office: new Office(job.work.teamFolder, job), mailed: new Set() };
    const works: Work[] = [];
    const charge = { key: request.command, anima: first, from: "user", purse: job.caller.budget, depth: 0 };
    if (request.command === "mail") crew.mailed.add(first);
    else if (request.command === "chat") {
      works.push(await work(crew, { ...charge, brief: request.text, manner: chatting(crew, first, request.text) }));
    } else if (peers.length === 0) works.push(await work(crew, { ...charge, brief: request.text }));
    else works.push(await shareAsPeers(crew, [first, ...peers], request.text));
    works.push(...(await wakeForMail(crew)));

    const mailTitle = job.say(`Mail for ${first.name}`, `${first.name} 宛てのメール`);
    const title = request.command === "ask" ? request.text : request.command === "mail" ? mailTitle : undefined;
    return askedOf(crew, title, works);
  };
}

/** With several tops, each does its own part, and the first puts the parts together. */
async function shareAsPeers(crew: Crew, tops: readonly [Anima, ...Anima[]], brief: string): Promise<Work> {
  const { say } = crew;
  const { budget } = crew.caller;
  const names = listSome(
    tops.map(({ name, speciality }) => (speciality ? `${name} (${speciality})` : name)),
    20,
  );
  const sharing = say(
    `These peers have each been given this task: ${names}. Do the part that is your speciality, and leave the rest to them.`,
    `この依頼は次の同格のメンバー全員に届いています: ${names}。自分の専門にあたる部分を担当し、残りは任せてください。`,
  );
  const parts = await allFinished(
    tops.map((anima) => {
      const purse = shareOf(budget, HANDED_DOWN / tops.length);
      return work(crew, { key: `ask/${anima.name}`, anima, from: "user", brief, material: [sharing], purse, depth: 0 });
    }),
  );
  const merging = say(
    "You and your peers have each done a part, as shown below. Put the parts together into one answer, and say where they disagree.",
    "あなたと同格のメンバーが、下記のとおり分担して作業しました。一つの回答にまとめ、意見が食い違う点を示してください。",
  );
  const reports = parts.map((part) =>
    dataBlock(`answer of ${part.to}`, textWithin(reportOf(part), MERGE_TOKENS / parts.length)),
  );
  const parents = parts.map((part) => part.event);
  const charge = { key: "ask/merge", anima: tops[0], from: "user", brief, purse: budget, depth: 0, parents };
  const merged = await work(crew, { ...charge, material: [merging, ...reports] });
  return { ...merged, delegated: [...parts, ...merged.delegated] };
}

/** Wakes whoever was sent mail, round by round, until nobody sends any more. */
async function wakeForMail(crew: Crew): Promise<Work[]> {
  const brief = crew.say(
    "Mail has come for you. Do what it needs, if anything. Reply with send_message only if the sender needs a reply.",
    "メールが届いています。必要な対応があれば行ってください。返信が必要な場合に限り send_message で返信してください。",
  );
  const works: Work[] = [];
  for (let round = 1; round <= MAX_MAIL_ROUNDS && crew.mailed.size > 0; round++) {
    const woken = [...crew.mailed].filter((anima) => crew.targetOf.has(anima)).sort((a, b) => byText(a.name, b.name));
    crew.mailed.clear();
    const keyOf = (anima: Anima) => `mail/${round}/${anima.name}`;
    // Every desk is read before anyone starts, so that no mail of this round is seen in it by the luck of timing.
    const desks = await Promise.all(
      woken.map((anima) => readDesk(crew, anima, keyOf(anima), { actor: anima.name, parents: [] })),
    );
    const charges = woken.flatMap((anima, i) => {
      const papers = desks[i];
      const purse = shareOf(crew.caller.budget, 1 / woken.length);
      return papers?.through ? [{ key: keyOf(anima), anima, from: "system", brief, purse, depth: 0, papers }] : [];
    });
    works.push(...(await allFinished(charges.map((charge) => work(crew, charge)))));
  }
  const left = listSome([...crew.mailed].map(({ name }) => name).sort(byText), 20);
  if (crew.mailed.size > 0) {
    crew.warn(
      crew.say(
        `Mail still waits for ${left} after ${MAX_MAIL_ROUNDS} rounds, the most in one run. \`animaworks inbox\` shows it.`,
        `1 回の実行の上限である ${MAX_MAIL_ROUNDS} 巡を終えても、${left} 宛てのメールが残っています。\`animaworks inbox\` で確認できます。`,
      ),
    );
  }
  return works;
}

function askedOf({ say }: Crew, title: string | undefined, works: readonly Work[]): Asked {
  const stopped = allOf(works).filter((it) => it.error !== null);
  return {
    title,
    works,
    events: works.map((it) => it.event),
    gaps: stopped.map(({ to, error }) => didNotFinish(to, error ?? "", say)),
    isUnfinished: stopped.some((it) => it === works[0] || it.state === "blocked"),
  };
}
