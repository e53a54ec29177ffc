import type { Spend } from "../../../run/ledger.js";
import { type RunState, text } from "../../../run/state.js";
import { draftsStories, JobRequest } from "../../../swarm/request.js";

const VERDICTS = ["pass", "reject", "blocked"];
const REVIEWING = ["run", "review", "refresh", "organize"];

/** What views of many runs need of each, so that they open no log. */
export interface Digest {
  /** `null` for a client's own run. */
  readonly command: string | null;
  /** Whom a task or a chat was for. */
  readonly to: string | undefined;
  readonly verdict: string | null;
  /** It may hold a verdict on the project's own requirements. */
  readonly isReview: boolean;
  /** Why it stopped. */
  readonly message: string | null;
  readonly spend: readonly Spend[];
  /** Each anima's latest unfinished task. */
  readonly busy: ReadonlyMap<string, { readonly title: string; readonly isBlocked: boolean }>;
  readonly requests: number;
  readonly undecided: number;
}

export function digestOf({ status, started, result, pause, ending, ledger, tasks, approvals }: RunState): Digest {
  const request = JobRequest.safeParse(started?.payload.request).data;
  const verdict = text(result?.payload.verdict) ?? null;
  const isOpen = status === "running";
  const busy = new Map<string, { title: string; isBlocked: boolean }>();
  for (const { assignee, title, state } of isOpen ? tasks.values() : []) {
    if (assignee && (state === "in_progress" || state === "blocked"))
      busy.set(assignee, { title, isBlocked: state === "blocked" });
  }
  return {
    command: request?.command ?? null,
    to: request && "to" in request ? request.to : undefined,
    verdict: VERDICTS.includes(verdict ?? "") ? verdict : null,
    isReview: Boolean(result && request && REVIEWING.includes(request.command) && !draftsStories(request)),
    message: pause?.message ?? ending ?? null,
    spend: [...ledger.rows.values()],
    busy,
    requests: approvals.size,
    undecided: isOpen ? [...approvals.values()].filter(({ state }) => state === "pending").length : 0,
  };
}
