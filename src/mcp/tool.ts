import * as z from "zod";
import { InputError } from "../errors.js";
import type { Context } from "../ops/operation.js";
import { clip, listSome } from "../text/strings.js";
import { suggest } from "../text/suggest.js";

/** What the server remembers of one client. */
export interface Session {
  /** Who the log says acted. */
  readonly actor: string;
  /** The run that this client last started. */
  run?: string;
}

/** What a tool does to the world. Clients decide by these whether to ask their user first. */
export const EFFECTS = {
  reads: { readOnlyHint: true, openWorldHint: false },
  records: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  ends: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  /** A job writes reports and a log, and may pay a model. */
  works: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
} as const;

export interface Tool {
  readonly effect: keyof typeof EFFECTS;
  readonly description: string;
  readonly input: z.ZodObject;
  call(given: Record<string, unknown>, context: Context, session: Session): Promise<object>;
}

export function tool<Shape extends z.ZodRawShape>(
  effect: Tool["effect"],
  description: string,
  shape: Shape,
  call: (input: z.infer<z.ZodObject<Shape>>, context: Context, session: Session) => Promise<object>,
): Tool {
  const input = z.object(shape);
  return {
    effect,
    description,
    input,
    async call(given, context, session) {
      // Refused, not dropped: an agent must not believe that a `budget` or an `approved` took effect.
      const unknown = Object.keys(given).find((key) => !Object.hasOwn(shape, key));
      if (unknown !== undefined) throw unknownArgument(clip(unknown, 100), Object.keys(shape));
      // Models write null for what they mean to leave out.
      const present = Object.entries(given).filter(([, value]) => value !== null);
      return call(input.parse(Object.fromEntries(present)), context, session);
    },
  };
}

function unknownArgument(name: string, known: readonly string[]): InputError {
  const next = known.length > 0 ? suggest(name, known) : "The tool takes none.";
  return new InputError("invalid_arguments", `There is no argument "${name}". ${next}`);
}

export function invalidArguments({ issues }: z.ZodError): InputError {
  const causes = issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  return new InputError("invalid_arguments", `${listSome(causes, 5)}. Correct the arguments, and call again.`);
}
