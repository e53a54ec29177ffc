import { BudgetError } from "../model/budget.js";
import type { StepOptions } from "../model/recorder.js";
import { openTask } from "../run/task.js";
import { count } from "../text/locale.js";
import type { Brief } from "./brief.js";
import { type Consulted, consult } from "./consult.js";
import type { Role } from "./roles.js";
import { type Job, rulesOf, type Scene } from "./scene.js";
import type { Part } from "./team.js";

/** One kind of work, in its two passes. */
export interface Assignment<Found, Item, Answer> {
  /** The start of its steps' keys. */
  readonly phase: string;
  /** A digest of all that the rules can see. When it changes, a resumed run does them again. */
  input(role: Role): unknown;
  rules(names: readonly string[], role: Role): Found | Promise<Found>;
  brief(found: Found, part: Part): Brief<Item, Answer>;
}

export interface Turn<Found, Item, Answer> extends Consulted<Item, Answer> {
  readonly part: Part;
  readonly found: Found;
  /** The model that did the second pass, if one is named. */
  readonly model: string | undefined;
  /** Why the second pass was not finished. */
  readonly blockers: readonly string[];
  readonly outOfBudget: boolean;
  readonly events: { readonly rules: string; readonly closed: string };
}

/** The parts that have something to work with: a rule that is on, or a model. */
export function ableParts(scene: Scene, parts: readonly Part[]): Part[] {
  return parts.filter((part) => scene.targets.has(part) || rulesOf(scene, part.role).length > 0);
}

/** One anima's turn, as one task: its rules first, then its model if one is named. */
export async function takeTurn<Found, Item, Answer>(
  job: Job,
  part: Part,
  assignment: Assignment<Found, Item, Answer>,
): Promise<Turn<Found, Item, Answer>> {
  const { anima, role } = part;
  const key = `${assignment.phase}/${role.name}/${anima.name}`;
  const rules = rulesOf(job, role);
  const target = job.targets.get(part);
  const input = [assignment.input(role), rules, job.settings.locale];
  const task = await openTask(job.run, {
    key,
    title: role.name,
    from: (anima.supervisor ?? anima).name,
    to: anima.name,
    input: [input, target?.name, target?.endpoint],
  });
  job.progress({ anima: anima.name, role: role.name, state: "working" });

  const doRules = () => assignment.rules(rules, role);
  // With no rule to run there is nothing to record.
  const found =
    rules.length === 0
      ? { value: await doRules(), event: task.created }
      : await ruleStep(job, `${key}/rules`, input, doRules, {
          describe: () => ({ payload: { rules } }),
          ...task.cause,
        });
  const { answers, failures }: Consulted<Item, Answer> =
    target && !task.refusal
      ? await consult(job, { part, target, task, key }, assignment.brief(found.value, part))
      : { answers: [], failures: [] };

  const blockers = task.refusal ? [task.refusal] : [...new Set(failures.map((failure) => failure.message))];
  const outOfBudget = failures.some((failure) => failure instanceof BudgetError);
  const closed = await task.close(
    blockers.length === 0
      ? { state: "completed", result: `${count(rules.length, "rule")}, ${count(answers.length, "model answer")}` }
      : { state: outOfBudget ? "blocked" : "failed", error: blockers.join("; ") },
  );
  const events = { rules: found.event, closed };
  return { part, found: found.value, model: target?.name, answers, failures, blockers, outOfBudget, events };
}

/** Rules also tell the repository which files they could not use. A replay must tell it the same, or the scope differs. */
async function ruleStep<Found>(
  { run, repo }: Job,
  key: string,
  input: unknown,
  rules: () => Found | Promise<Found>,
  options: StepOptions<unknown>,
) {
  const work = async () => {
    const known = new Map(repo.skipped.map(({ path, reason }) => [path, reason]));
    const found = await rules();
    return { found, skipped: repo.skipped.filter(({ path, reason }) => known.get(path) !== reason) };
  };
  const { value, event } = await run.step(key, input, work, options);
  for (const { path, reason } of value.skipped) repo.skip(path, reason);
  return { value: value.found, event };
}
