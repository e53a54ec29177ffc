import type * as z from "zod";
import type { Authorship } from "../../report/authored.js";
import { QUESTIONS, questionsForm } from "../../report/questions.js";
import { kindOfRequest, shownRequest } from "../../run/request-kinds.js";
import { type Change, patchOf } from "./promote.js";
import { Halt, type Studio } from "./studio.js";

export const STORIES = "05_user_stories.md";

interface Paper {
  readonly name: string;
  readonly type: string;
  readonly text: string;
}

/** How far the writing came. */
export interface Authored {
  readonly reports: readonly Paper[];
  readonly events: readonly string[];
  readonly gaps: readonly string[];
  readonly told: z.infer<typeof Authorship>;
}

export interface Reached {
  readonly halt?: Halt;
  /** The event of the promotion. */
  readonly promoted?: string;
}

export async function untilHalted(work: () => Promise<string | undefined>): Promise<Reached> {
  try {
    return { promoted: await work() };
  } catch (error) {
    if (error instanceof Halt) return { halt: error };
    throw error;
  }
}

export function authoredOf(
  studio: Studio,
  { halt, promoted }: Reached,
  drafts: readonly Paper[],
  changes: readonly Change[],
): Authored {
  const { job, asked, summary, ground } = studio;
  const change = patchOf(changes);
  const form = questionsForm({ goal: ground.goal, summary, asked }, job.run.id, job.say);
  return {
    reports: [
      ...(asked.length > 0 || summary ? [{ name: QUESTIONS, type: "questions", text: form }] : []),
      ...drafts,
      ...(change ? [{ name: "05_change.diff", type: "change", text: change }] : []),
    ],
    events: studio.latest,
    gaps: halt?.gaps ?? [],
    told: {
      requests: (halt?.requests ?? []).map((request) => shownRequest(request, kindOfRequest(request) ?? "promotion")),
      draft: {
        understood: summary,
        assumptions: asked.flatMap(({ id, question, answer }) =>
          answer?.assumed ? `${id}: ${question} → ${answer.text}` : [],
        ),
        send_backs: studio.sendBacks,
        paths: changes.map(({ path }) => path),
        change,
        promoted: promoted !== undefined,
      },
    },
  };
}
