import * as z from "zod";
import { Letter } from "../mail/state.js";
import { Result } from "../swarm/result.js";
import { spending } from "./job-table.js";
import { Names, operation } from "./operation.js";

const team = () => import("./handlers/team.js");

/** The operations that give the animas a task, or carry their mail. */
export const talkOperations = {
  ask: operation({ text: z.string(), to: z.string().optional(), ...spending }, Result, async () => (await team()).ask),
  chat: operation(
    { text: z.string(), to: z.string(), budget: spending.budget },
    Result,
    async () => (await team()).chat,
  ),
  send: operation(
    { from: z.string(), to: z.string(), text: z.string(), ...spending },
    /** `result` is the receiver's run, if it has a model. */
    z.object({ message_id: z.string(), route: Names, result: Result.optional() }),
    async () => (await team()).send,
  ),
  heartbeat: operation(
    { name: z.string(), mail: z.boolean().default(true) },
    z.object({
      woke: z.boolean(),
      reason: z.enum(["mail", "changes", "nothing_new", "no_model"]),
      result: Result.optional(),
    }),
    async () => (await import("./handlers/heartbeat.js")).heartbeat,
  ),
  inbox: operation(
    { name: z.string(), all: z.boolean().optional() },
    z.object({ messages: z.array(Letter) }),
    async () => (await team()).inbox,
  ),
};
