/** A diff's life: proposed, then applied or rejected. */
import { InputError } from "../errors.js";
import { asStored, type Draft } from "../log/event.js";
import { matchId } from "../log/ids.js";
import { additionsOf, changeKey } from "../plan/apply.js";
import { PlanGraph } from "../plan/graph.js";
import { quote } from "../plan/loose.js";
import { Diff, type StoredDiff, type Validation } from "../plan/shapes.js";
import { validateAgainst } from "../plan/validate.js";
import { count, type Say } from "../text/locale.js";
import { type Decision, USER } from "./decision.js";
import { type Cause, type Proposal, planOf, type State } from "./state.js";

export interface Outcome {
  readonly diffs: StoredDiff[];
  readonly warnings: string[];
}

/** Ids, unique prefixes of ids, or every pending diff. */
export type Selection = readonly string[] | "all";

/** How many ranked proposals a person is asked to decide at a time. */
const SHORT_LIST = 15;

export function listDiffs(state: State, say: Say): StoredDiff[] {
  const graph = new PlanGraph(planOf(state));
  return [...state.proposals.values()].map((proposal) => {
    const { diff, status } = proposal;
    return {
      ...diff,
      status,
      validation: status === "pending" ? revalidate(proposal, graph, say) : proposal.validation,
    };
  });
}

export function decideProposals(state: State, given: readonly Diff[], cause: Cause, say: Say): Decision<Outcome> {
  const graph = new PlanGraph(planOf(state));
  const [events, diffs, warnings]: [Draft[], StoredDiff[], string[]] = [[], [], []];
  const [ids, changes] = [new Set<string>(), new Set<string>()];
  let [decided, ranked, held] = [0, 0, 0];
  const rankOf = (diff: Diff) => diff.generated_from?.rank ?? Number.MAX_VALUE;
  for (const [i, item] of [...asStored(given).entries()].sort(([, a], [, b]) => rankOf(a) - rankOf(b))) {
    const diff = Diff.safeParse(item).data;
    const key = diff ? changeKey(diff) : "";
    if (changes.has(key)) continue;
    const twin = state.changes.get(key);
    if (twin && twin.status !== "pending") {
      changes.add(key);
      decided++;
      continue;
    }
    const validation = twin
      ? revalidate(twin, graph, say)
      : validateAgainst(item, graph, say, (id) => ids.has(id) || state.proposals.has(id));
    if (!diff || validation.result === "INVALID") {
      const name = diff?.generated_from.source_proposal ?? `diffs[${i}]`;
      const { errors } = validation;
      warnings.push(
        say(`${name} was dropped: ${errors.join("; ")}.`, `${name} を除外しました: ${errors.join("。")}。`),
      );
      continue;
    }
    changes.add(key);
    if (diff.generated_from.rank !== undefined && ++ranked > SHORT_LIST && !twin) {
      held++;
      continue;
    }
    diffs.push({ ...(twin?.diff ?? diff), status: "pending", validation });
    if (twin) continue;
    ids.add(diff.diff_id.toLowerCase());
    events.push({
      ...cause,
      type: "diff.proposed",
      payload: { diff, validation, closes_cycle: closesCycle(diff, graph) },
    });
  }
  if (held > 0) {
    warnings.push(
      say(
        `Held back ${count(held, "lower-ranked proposal")}. Decide these, and \`animaworks organize\` brings the next.`,
        `順位の低い提案 ${held} 件を見送りました。今の提案を判断してから \`animaworks organize\` を実行すると、続きを提案します。`,
      ),
    );
  }
  if (decided > 0) {
    warnings.push(
      say(
        `Left out ${count(decided, "proposal")} that had already been applied or rejected.`,
        `適用済みまたは却下済みの提案 ${decided} 件を省きました。`,
      ),
    );
  }
  return { events, result: { diffs, warnings } };
}

/** Each diff is checked against the plan with the earlier ones applied. If a named one cannot be applied, none is. */
export function decideApproval(state: State, which: Selection, comment: string | null, say: Say): Decision<Outcome> {
  const graph = new PlanGraph(planOf(state));
  const { pending, warnings } = select(state, which, "applied", say);
  const [events, diffs]: [Draft[], StoredDiff[]] = [[], []];
  for (const proposal of pending) {
    const { diff } = proposal;
    const validation = revalidate(proposal, graph, say);
    const faults = [...validation.errors, ...validation.warnings];
    if (which === "all" && validation.result !== "VALID") {
      warnings.push(
        say(
          `${diff.diff_id} stays pending, as it is ${validation.result}: ${faults.join("; ")}.`,
          `${diff.diff_id} は ${validation.result} のため保留のままです: ${faults.join("。")}。`,
        ),
      );
      continue;
    }
    if (validation.result === "INVALID" || isStale(proposal, graph)) {
      throw new InputError(
        "stale_diff",
        say(
          `The diff ${diff.diff_id} no longer fits the plan: ${faults.join("; ")}. Nothing was changed. Reject it instead.`,
          `Diff ${diff.diff_id} は現在のプランに合いません: ${faults.join("。")}。何も変更していません。却下してください。`,
        ),
      );
    }
    for (const warning of validation.warnings) warnings.push(`${diff.diff_id}: ${warning}`);
    const isOthers = (id: string) => (state.retired.get(id) ?? diff.diff_id) !== diff.diff_id;
    const added = additionsOf(diff, { has: (id) => graph.nodes.has(id) || isOthers(id) });
    graph.add(added);
    events.push(verdictEvent("diff.applied", proposal, { comment, validation, added }));
    diffs.push({ ...diff, status: "applied", validation });
  }
  return { events, result: { diffs, warnings } };
}

export function decideRejection(state: State, which: Selection, comment: string | null, say: Say): Decision<Outcome> {
  const graph = new PlanGraph(planOf(state));
  const { pending, warnings } = select(state, which, "rejected", say);
  const checked = pending.map((proposal) => ({ proposal, validation: revalidate(proposal, graph, say) }));
  return {
    events: checked.map(({ proposal, validation }) => verdictEvent("diff.rejected", proposal, { comment, validation })),
    result: {
      diffs: checked.map(({ proposal, validation }) => ({ ...proposal.diff, status: "rejected", validation })),
      warnings,
    },
  };
}

function verdictEvent(type: string, { diff, event_id, run_id }: Proposal, fields: Record<string, unknown>): Draft {
  return { type, actor: USER, run_id, parents: [event_id], payload: { diff_id: diff.diff_id, ...fields } };
}

/** Deciding a diff the same way again is harmless; deciding it the other way is refused. */
function select(state: State, which: Selection, to: Proposal["status"], say: Say) {
  const chosen =
    which === "all" ? [...state.proposals.values()] : [...new Set(which.map((id) => findDiff(state, id, say)))];
  const warnings: string[] = [];
  for (const { diff, status } of which === "all" ? [] : chosen) {
    if (status === "pending") continue;
    const done = status === "applied" ? "適用" : "却下";
    if (status !== to) {
      throw new InputError(
        "already_decided",
        say(
          `The diff ${diff.diff_id} was already ${status}, so nothing was changed. "animaworks undo ID" makes it pending again.`,
          `Diff ${diff.diff_id} は既に${done}されているため、何も変更していません。"animaworks undo ID" で判断待ちに戻せます。`,
        ),
      );
    }
    warnings.push(say(`${diff.diff_id} was already ${status}.`, `${diff.diff_id} は既に${done}されています。`));
  }
  return { pending: chosen.filter((proposal) => proposal.status === "pending"), warnings };
}

export function findDiff({ proposals }: State, prefix: string, say: Say): Proposal {
  const proposal =
    proposals.get(prefix.toLowerCase()) ?? proposals.get(matchId(prefix, proposals.keys(), "diff") ?? "");
  if (proposal) return proposal;
  throw new InputError(
    "unknown_diff",
    say(
      `No diff has the id ${quote(prefix)}. "animaworks diffs --all" lists them.`,
      `ID が ${quote(prefix)} の Diff はありません。"animaworks diffs --all" で確認してください。`,
    ),
  );
}

function closesCycle(diff: Diff, graph: PlanGraph): boolean {
  return diff.type === "relation" && graph.closesCycle(diff.change);
}

/** A cycle that was proposed as one may be meant. One that has come about since is an accident. */
function isStale(proposal: Proposal, graph: PlanGraph): boolean {
  return !proposal.closedCycleWhenProposed && closesCycle(proposal.diff, graph);
}

function revalidate(proposal: Proposal, graph: PlanGraph, say: Say): Validation {
  const validation = validateAgainst(proposal.diff, graph, say);
  if (validation.result === "NEEDS_REVIEW" && isStale(proposal, graph)) {
    validation.warnings.push(
      say(
        "the cycle arose after it was proposed, so it cannot be approved",
        "提案後に生じた循環のため、承認できません",
      ),
    );
  }
  return validation;
}
