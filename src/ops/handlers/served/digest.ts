import type { Spend } from "../../../run/ledger.js";
import { text } from "../../../run/state.js";
import { draftsStories, JobRequest } from "../../../swarm/request.js";
import { clip } from "../../../text/strings.js";
import type { RunIndex } from "./run-index.js";

const VERDICTS = ["pass", "reject", "blocked"];
const REVIEWING = ["run", "review", "refresh", "organize"];

type Doing = "working" | "waiting" | "blocked";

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
  /** Each anima's latest unfinished task, or the request that it waits on. */
  readonly busy: ReadonlyMap<string, { readonly title: string; readonly state: Doing }>;
  readonly requests: number;
  readonly undecided: number;
}

export function digestOf({ state: run, askers }: RunIndex): Digest {
  const { status, started, result, pause, ending, ledger, tasks, approvals } = run;
  const request = JobRequest.safeParse(started?.payload.request).data;
  const verdict = text(result?.payload.verdict) ?? null;
  const isOpen = status === "running";
  const busy = new Map<string, { title: string; state: Doing }>();
  for (const { assignee, title, state } of isOpen ? tasks.values() : []) {
    if (assignee && (state === "in_progress" || state === "blocked"))
      busy.set(assignee, { title, state: state === "blocked" ? state : "working" });
  }
  const pending = isOpen ? [...approvals.values()].filter(({ state }) => state === "pending") : [];
  for (const { created, description } of pending)
    busy.set(askers.get(created) ?? "", { title: clip(description, 200), state: "waiting" });
  return {
    command: request?.command ?? null,
    to: request && "to" in request ? request.to : undefined,
    verdict: VERDICTS.includes(verdict ?? "") ? verdict : null,
    isReview: Boolean(result && request && REVIEWING.includes(request.command) && !draftsStories(request)),
    message: pause?.message ?? ending ?? null,
    spend: [...ledger.rows.values()],
    busy,
    requests: approvals.size,
    undecided: pending.length,
  };
}
