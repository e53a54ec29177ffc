import * as z from "zod";
import type { Say } from "../text/locale.js";

/** Which job a run does. It is stored in the run's first event, so that `resume` can do the same job again. */
export const JobRequest = z.discriminatedUnion("command", [
  z.object({ command: z.literal("run"), goal: z.string().optional(), fromCode: z.boolean().optional() }),
  z.object({ command: z.literal("explore") }),
  z.object({
    command: z.literal("review"),
    files: z.array(z.string()),
    since: z.string().optional(),
    updateBaseline: z.boolean().optional(),
    fix: z.boolean().optional(),
  }),
  z.object({ command: z.literal("aggregate"), files: z.array(z.string()) }),
  z.object({ command: z.literal("organize"), report: z.string().optional() }),
  z.object({ command: z.literal("ask"), text: z.string(), to: z.string().optional() }),
  z.object({ command: z.literal("chat"), text: z.string(), to: z.string() }),
  /** The daemon's rule passes, with what models last found. */
  z.object({ command: z.literal("refresh"), organize: z.boolean() }),
  /** Wakes an anima to deal with its mail. */
  z.object({ command: z.literal("mail"), to: z.string() }),
]);
export type JobRequest = z.infer<typeof JobRequest>;

export type Wish = Omit<Extract<JobRequest, { command: "run" }>, "command">;

/** Such a run judges its own draft, and says nothing of the requirements that the project has. */
export function draftsStories(request: JobRequest): boolean {
  return request.command === "run" && Boolean(request.goal || request.fromCode);
}

/** What new stories are to be about. Blank for the standing job. */
export function goalOf({ goal, fromCode }: Wish, say: Say): string {
  const describe = say("Describe what the code already does", "コードがすでに行っていることを記述する");
  return [fromCode && describe, goal].filter(Boolean).join(": ");
}

/** A cap given on the command line. */
export const BudgetCaps = z.object({
  usd: z.number().nonnegative().optional(),
  tokens: z.number().nonnegative().optional(),
});
export type BudgetCaps = z.infer<typeof BudgetCaps>;
