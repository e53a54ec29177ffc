import type { Asked } from "../../draft/questions.js";
import type { Checked } from "../../draft/shapes.js";
import { InputError } from "../../errors.js";
import type { LogEvent } from "../../log/event.js";
import { BudgetError } from "../../model/budget.js";
import { didNotFinish } from "../../reduce/settle.js";
import type { ApprovalRequest } from "../../run/state.js";
import { openTask } from "../../run/task.js";
import { count } from "../../text/locale.js";
import type { Brief, ReplyShape } from "../brief.js";
import { consult } from "../consult.js";
import type { Job, Scene } from "../scene.js";
import type { Part } from "../team.js";
import type { Ground } from "./ground.js";

/** What the interviewer, the planner and the writers share, and how far they have come. */
export interface Studio {
  readonly job: Job;
  readonly ground: Ground;
  /** Take the recommended answers instead of asking. */
  readonly assumes: boolean;
  readonly asked: Asked[];
  /** The interviewer's last word on what is settled. */
  summary: string;
  /** The events that the next piece of work follows from. */
  latest: readonly string[];
  sendBacks: number;
}

export function openStudio(job: Job, ground: Ground, event: string): Studio {
  return { job, ground, assumes: job.assumes === true, asked: [], summary: "", latest: [event], sendBacks: 0 };
}

/** The work cannot go on until a person decides, or a fault is mended. What is done so far is still reported. */
export class Halt extends Error {
  constructor(
    readonly requests: readonly ApprovalRequest[],
    readonly gaps: readonly string[] = [],
  ) {
    super("halted");
  }
}

type Kind = "interviewer" | "planner" | "writer";

/** Those who play a role and have a model. Writing has no rule pass, so with none it is an error. */
export function castOf({ team, targets }: Scene, kind: Kind): [Part, ...Part[]] {
  const [first, ...others] = team.partsOf(kind).filter((part) => targets.has(part));
  if (first) return [first, ...others];
  throw new InputError(
    "no_model",
    `Writing requirements needs a model, and none is named for the ${kind}. Name one with --model NAME, ANIMAWORKS_MODEL ` +
      'or "model" in the config, and set OPENAI_API_KEY or OPENAI_BASE_URL. Without one, `animaworks run` reviews the ' +
      "requirements that the project has, and `animaworks init --requirements` starts a document.",
  );
}

interface Made<T> {
  readonly value: T;
  readonly parents: readonly string[];
  /** What the log shows of it. */
  readonly payload?: LogEvent["payload"];
}

/**
 * A step that is done once in a run, whatever changes meanwhile. A person may take days to answer, and an edit to the
 * code in that time must not take back a question, or the draft that they are reading.
 */
export async function once<T>(
  { run }: Job,
  { key, type, actor }: { key: string; type: string; actor: string },
  make: () => Made<T> | Promise<Made<T>>,
) {
  let made: Made<T> | undefined;
  const work = async () => {
    made = await make();
    return made.value;
  };
  const describe = () => ({ payload: made?.payload ?? {}, parents: made?.parents });
  return run.step(key, null, work, { type, actor, parents: [], describe });
}

/** One anima's task, which is all model work. Gives each answer, and the events that hold them. */
export async function commission<Item, Answer>(
  job: Job,
  part: Part,
  { key, title, parents }: { key: string; title: string; parents: readonly string[] },
  brief: Brief<Item, Answer>,
) {
  const { anima, role } = part;
  const target = job.targets.get(part);
  if (!target) throw new Error(`${anima.name} was cast without a model.`);
  const [from, to] = [(anima.supervisor ?? anima).name, anima.name];
  const task = await openTask(job.run, { key, title, from, to, parents, input: [target.name, target.endpoint] });
  job.progress({ anima: to, role: role.name, state: "working" });
  const { answers, failures } = task.refusal
    ? { answers: [], failures: [] }
    : await consult(job, { part, target, task, key }, brief);

  const error = task.refusal ?? [...new Set(failures.map((failure) => failure.message))].join("; ");
  const events = answers.map((answer) => answer.event);
  const state = failures.some((failure) => failure instanceof BudgetError) ? "blocked" : "failed";
  await task.close(error ? { state, error } : { state: "completed", result: count(events.length, "answer") }, events);
  job.progress({ anima: to, role: role.name, state: error ? "blocked" : "done" });
  if (error) throw new Halt([], [didNotFinish(role.name, error, job.say)]);
  return { answers: answers.map(({ value, items }) => ({ answer: value.answer, items })), events };
}

/** A reply that fits its schema but has faults is asked for again. After the last try, what can be saved of it is used. */
export function checkedBy<Answer>(
  shape: ReplyShape<Answer>,
  check: (answer: Answer) => Checked<unknown>,
): ReplyShape<Answer> {
  return {
    ...shape,
    read(data) {
      const read = shape.read(data);
      if (!("value" in read)) return read;
      const { faults } = check(read.value);
      return faults.length === 0 ? read : { errors: [...faults], usable: read.value };
    },
  };
}
