import * as z from "zod";
import { WaitingError } from "../../errors.js";
import { BudgetError, type Purse } from "../../model/budget.js";
import { estimateTokens, type Message, ModelError } from "../../model/model.js";
import type { Anima } from "../../org/org.js";
import { Evidence } from "../../reduce/shapes.js";
import type { Work } from "../../report/task.js";
import { type OpenTask, openTask } from "../../run/task.js";
import { uniqueBy } from "../../text/collections.js";
import { clip, oneLine, sha256 } from "../../text/strings.js";
import { replyShape } from "../brief.js";
import { sizesOf } from "../consult.js";
import { askFor, type Conversation, Overflow, startConversation, takeAnswer, withUserText } from "../conversation.js";
import { checkEvidence } from "../handoff.js";
import { type Toolbox, takeToolTurns } from "../tool-turns.js";
import { TOOLS } from "../tools/index.js";
import type { Crew } from "./crew.js";
import { delegation } from "./delegate.js";
import { type Papers, readDesk } from "./desk.js";
import { teamTools } from "./team-tools.js";

const MAX_TURNS = 10;
const MAX_OVERFLOWS = 3;

const Reply = z.object({
  answer: z.string().trim().min(1),
  evidence: z.array(Evidence).default([]),
  disagreements: z.array(z.string()).default([]),
  not_done: z.array(z.string()).default([]),
});
type Reply = z.infer<typeof Reply>;
const REPLY = replyShape("task_reply", Reply);

/** A task as it is handed to an anima. */
export interface Charge {
  readonly key: string;
  readonly anima: Anima;
  /** An anima, or `user`. */
  readonly from: string;
  readonly brief: string;
  /** Blocks that follow the brief. */
  readonly material?: readonly string[];
  readonly purse: Purse;
  /** How many delegations lie above it. */
  readonly depth: number;
  readonly parents?: readonly string[];
  /** Its desk, if that has been read already. */
  readonly papers?: Papers;
  readonly manner?: Manner;
}

/** How an anima gets from its brief to its reply. */
export interface Manner {
  readonly prompts: readonly string[];
  converse(talk: Conversation, start: { system: string; blocks: readonly string[]; box: Toolbox }): Promise<Reply>;
}

/** One anima does one task, with the tools that its position gives it. A failure is a value, so the others' work is kept. */
export async function work(crew: Crew, charge: Charge): Promise<Work> {
  const { anima, from, brief, parents } = charge;
  // Keys grow with each delegation, and only need to be the same again on resume.
  const key = `task/${anima.name}/${sha256(charge.key).slice(0, 12)}`;
  const title = clip(oneLine(brief), 200);
  const task = await openTask(crew.run, {
    key,
    title,
    description: brief,
    from,
    to: anima.name,
    input: [brief, charge.material],
    parents,
  });
  const tell = (state: "working" | "done" | "blocked") => crew.progress({ anima: anima.name, role: "task", state });
  tell("working");

  const sofar: SoFar = { escalations: [], delegated: () => [], causes: () => [] };
  const blank = {
    id: task.cause.task_id,
    from,
    to: anima.name,
    title,
    answer: "",
    evidence: [],
    unverified: [],
    disagreements: [],
    not_done: [],
  };
  const rest = () => ({ escalations: sofar.escalations, delegated: sofar.delegated() });
  try {
    const { evidence: cited, ...reply } = await converse(crew, { ...charge, key }, task, sofar);
    const checked = uniqueBy(cited, (it) => JSON.stringify(it)).map((it) =>
      checkEvidence([it], (path) => crew.repo.read(path), crew.say),
    );
    const [evidence = [], unverified = []] = [true, false].map((is) =>
      checked.filter((it) => it.verified === is).flatMap((it) => it.evidence),
    );
    const event = await task.close({ state: "completed", result: { answer: reply.answer, evidence } }, sofar.causes());
    tell("done");
    return { ...blank, ...reply, evidence, unverified, state: "completed", error: null, event, ...rest() };
  } catch (error) {
    if (error instanceof WaitingError) await task.close({ state: "blocked", error: "waiting for a person" });
    if (!(error instanceof ModelError || error instanceof BudgetError)) throw error;
    const state = error instanceof BudgetError ? "blocked" : "failed";
    const event = await task.close({ state, error: error.message }, sofar.causes());
    tell("blocked");
    return { ...blank, state, error: error.message, event, ...rest() };
  }
}

/** What a conversation has brought about, which still counts if it then fails. */
interface SoFar {
  escalations: string[];
  delegated: () => readonly Work[];
  causes: () => readonly string[];
}

async function converse(crew: Crew, charge: Charge, task: OpenTask, sofar: SoFar): Promise<Reply> {
  const { anima, key, purse, material = [], manner = briefed(crew, charge) } = charge;
  const target = crew.targetOf.get(anima);
  if (!target) throw new ModelError("permanent", `no model is named for ${anima.name}`);
  if (task.refusal) throw new ModelError("permanent", task.refusal);
  const roles = crew.team.rolesOf(anima);
  const system = crew.team.prompts.plain(anima, roles, manner.prompts);
  const { maxTokens, room } = sizesOf(crew, system, await crew.caller.tariff(target));
  const papers = charge.papers ?? (await readDesk(crew, anima, key, task.cause));
  const outside = await crew.outsideTools.for(anima, roles);

  for (let overflows = 0; ; overflows++) {
    const talk = startConversation(crew, { key, target, task, maxTokens, purse });
    const { tool, delegated } = delegation(crew, charge, (next) => work(crew, next));
    // Tasks given out before an overflow exist, whether or not this try gives them out again.
    const earlier = sofar.delegated();
    const all = () => uniqueBy([...delegated(), ...earlier], (it) => it.id);
    Object.assign(sofar, { escalations: [], delegated: all, causes: () => talk.cause.parents });
    const tools = [
      tool,
      ...TOOLS.values(),
      ...teamTools(crew, anima, (text) => sofar.escalations.push(text)),
      ...outside,
    ];
    const box = { tools, maxTurns: MAX_TURNS, room: room / 2 ** overflows };
    try {
      const reply = await manner.converse(talk, { system, blocks: [...material, ...papers.blocks], box });
      // Only now, so that mail is not lost with a task that fails.
      await crew.office.markRead(anima.name, papers.through);
      if (charge.papers?.hasMore) crew.mailed.add(anima);
      return reply;
    } catch (error) {
      if (!(error instanceof Overflow)) throw error;
      if (overflows < MAX_OVERFLOWS) continue;
      throw new ModelError(
        "permanent",
        `the task overflows the context (Give the model a larger one): ${error.message}`,
      );
    }
  }
}

/** The usual manner: tool turns, and then a cited answer. */
function briefed({ say }: Crew, { from, brief }: Charge): Manner {
  return {
    prompts: ["common", "task"],
    async converse(talk, { system, blocks, box }) {
      const content = [say(`Your task, from ${from}:`, `${from} からの依頼:`), brief, ...blocks].join("\n\n");
      const opening: Message[] = [
        { role: "system", content: system },
        { role: "user", content },
      ];
      const history = await takeToolTurns(talk, opening, { ...box, room: box.room - estimateTokens(content) });
      return (await takeAnswer(talk, withUserText(history, askFor(REPLY, say)), REPLY)).value;
    },
  };
}
