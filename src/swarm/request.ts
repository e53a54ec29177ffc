import * as z from "zod";

/** Which job a run does. It is stored in the run's first event, so that `resume` can do the same job again. */
export const JobRequest = z.discriminatedUnion("command", [
  z.object({ command: z.literal("run") }),
  z.object({ command: z.literal("explore") }),
  z.object({
    command: z.literal("review"),
    files: z.array(z.string()),
    since: z.string().optional(),
    updateBaseline: z.boolean().optional(),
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

/** A cap given on the command line. */
export const BudgetCaps = z.object({
  usd: z.number().nonnegative().optional(),
  tokens: z.number().nonnegative().optional(),
});
export type BudgetCaps = z.infer<typeof BudgetCaps>;
