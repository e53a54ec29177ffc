import * as z from "zod";
import type { Context } from "../ops/operation.js";
import { type Operations, operations } from "../ops/table.js";
import { viewOperations } from "../ops/view-table.js";
import { type Route, route } from "./route.js";

/** These vouch for the project or write its files, which stays with whoever sits at the terminal. */
const WITHHELD: readonly string[] = ["init", "trust", "addRole"] satisfies (keyof Operations)[];

/** Behind the `/runs` routes, which are the way to them that is promised. */
const BEHIND_RUNS: readonly string[] = [
  "startRun",
  "commandRun",
  "runSummaries",
  "runDetail",
  "runEvents",
  "runLineage",
] satisfies (keyof Operations)[];

/** The others are served for the dashboard and the editor, and change with them. */
export function isPublic(name: string): boolean {
  return !Object.hasOwn(viewOperations, name) && !BEHIND_RUNS.includes(name);
}

interface Operation {
  readonly input: z.ZodObject;
  readonly output: z.ZodType;
  call(context: Context, input: Record<string, unknown>): Promise<unknown>;
}

export const opsRoutes: Route[] = Object.entries<Operation>(operations)
  .filter(([name]) => !WITHHELD.includes(name))
  .map(([name, { input, output, call }]) => {
    // Following never ends, and the event stream does it better.
    const offered: z.ZodObject = name === "log" ? input.omit({ follow: true }) : input;
    const lists = ["files", "ids"].filter((field) => offered.shape[field] instanceof z.ZodArray);
    const eased = offered.extend(Object.fromEntries(lists.map((it) => [it, z.prefault(offered.shape[it], [])])));
    const summary = `The operation "${name}"${isPublic(name) ? "" : ". Internal: any release may change it"}`;
    // Strict, since `abort` with a misspelt `run` would stop the latest run instead.
    const about = { name: `ops_${name}`, summary, input: eased.strict(), output };
    return route(`POST /ops/${name}`, about, call);
  });
