import * as z from "zod";
import type { LogEvent } from "../log/event.js";
import type { Driver } from "../swarm/drive.js";
import type { Result } from "../swarm/result.js";
import { maskSecrets } from "../text/secrets.js";

/** What a door knows about the caller. */
export interface Context extends Driver {
  /** Hears each event of a log that is being followed. */
  readonly onEvent?: (event: LogEvent) => void;
  /** Set by a daemon: reads the config again, and refreshes the reports. */
  readonly reload?: () => Promise<Result>;
  /** Set by the HTTP server: makes it wait for this work when it stops. */
  readonly track?: <T>(work: Promise<T>) => Promise<T>;
}

export const Names = z.array(z.string());

/** A person's own words, on their way into a log. */
export const Note = z.string().overwrite((text) => maskSecrets(text));

type Handler<Input, Output> = (context: Context, input: Input) => Output | Promise<Output>;

export function operation<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  shape: Shape,
  output: Output,
  load: () => Promise<Handler<z.infer<z.ZodObject<Shape>>, z.infer<Output>>>,
) {
  const input = z.object(shape);
  const call = async (context: Context, given: z.input<typeof input>) => (await load())(context, input.parse(given));
  return { input, output, call };
}
