import type * as z from "zod";
import { lineOf } from "../../../org/org.js";
import { totalOf } from "../../../run/ledger.js";
import type { Invocation } from "../../../swarm/project.js";
import { groupBy } from "../../../text/collections.js";
import type { AnimaView, TeamView } from "../../view-shapes.js";
import { isPackaged } from "../chart-file.js";
import type { Card } from "../served/shelf.js";
import { keptTeam } from "./kept.js";
import { believedCards, rowOf } from "./runs.js";

const [RUNS, LETTERS] = [5, 20];

type Member = z.infer<typeof TeamView>["animas"][number];

export async function teamView(invocation: Invocation): Promise<z.infer<typeof TeamView>> {
  const cards = await believedCards(invocation);
  const { project, team, office } = keptTeam(invocation);
  const spend = cards.flatMap((card) => card.spend);
  const spendOf = groupBy(spend, (row) => row.anima);
  const doing = doingsIn(cards);
  const { desks } = office.log.state;
  const animas = team.org.topDown.map(({ name, speciality, supervisor }): Member => {
    const { delivered = 0, read = 0 } = desks.get(name) ?? {};
    return {
      name,
      speciality,
      supervisor: supervisor?.name ?? null,
      ...(doing.get(name) ?? { state: "idle", task: null }),
      usage: totalOf(spendOf.get(name) ?? []),
      unread: delivered - read,
    };
  });
  return {
    animas,
    working: animas.filter(({ state }) => state === "working").length,
    usage: totalOf(spend),
    is_packaged: isPackaged(project.settings),
    runs: cards
      .filter(({ command }) => command !== "refresh" && command !== "chat")
      .slice(0, RUNS)
      .map(rowOf),
  };
}

/** Work in hand comes before work that is held up, and a newer run before an older. */
function doingsIn(cards: readonly Card[]) {
  const doing = new Map<string, Pick<Member, "state" | "task">>();
  for (const { state: standing, busy } of cards) {
    for (const [anima, { title, state: own }] of standing === "interrupted" ? [] : busy) {
      const state = own === "working" && (standing === "waiting" || standing === "blocked") ? standing : own;
      const known = doing.get(anima);
      if (!known || (state === "working" && known.state !== "working")) doing.set(anima, { state, task: title });
    }
  }
  return doing;
}

export async function animaView(invocation: Invocation, input: { name: string }): Promise<z.infer<typeof AnimaView>> {
  const { team, office, served } = keptTeam(invocation);
  const anima = team.org.find(input.name);
  const { name } = anima;
  const chatted = (await believedCards(invocation)).find(({ command, to }) => command === "chat" && to === name);
  const { delivered, exchanges } = office.desk(name);
  const roles = team.rolesOf(anima);
  return {
    name,
    speciality: anima.speciality,
    roles: roles.map((role) => role.name),
    supervisor: anima.supervisor?.name ?? null,
    subordinates: anima.subordinates.map((it) => it.name),
    candidates: team.org.topDown.filter((other) => !lineOf(other).includes(anima)).map((it) => it.name),
    prompt: team.prompts.system(anima, roles),
    letters: office.letters(name, Math.max(1, delivered + 1 - LETTERS)).reverse(),
    has_model: served.has(anima),
    chat: exchanges,
    unanswered: chatted && chatted.state !== "completed" && chatted.state !== "aborted" ? rowOf(chatted) : null,
  };
}
