import * as z from "zod";
import { estimateTokens, type ToolSpec } from "../../model/model.js";
import type { Cause } from "../../model/recorder.js";
import type { Repo } from "../../repo/repo.js";
import { maskSecrets } from "../../text/secrets.js";
import { isUnder } from "../paths.js";
import type { Job } from "../scene.js";

export interface ToolContext {
  readonly repo: Repo;
  /** How many tokens the result may take. */
  readonly allowance: number;
  readonly job: Job;
  /** Names this call, the same again when the run is resumed. */
  readonly key: string;
  readonly turn: number;
  /** How many calls of this tool the model made in this turn. */
  readonly together: number;
  /** The reply that made the call. */
  readonly cause: Cause;
  /** Makes an event a cause of the model's next reply. */
  readonly follows: (event: string) => void;
}

/** A tool reaches files only through the `Repo`, whose list is the whole of what it may see. */
export interface Tool {
  readonly spec: ToolSpec;
  /** It changes something, so it records steps of its own. One that only reads simply runs again on resume. */
  readonly acts?: boolean;
  /** Not offered to the model, but a call of it is answered with why. */
  readonly unlisted?: boolean;
  /** Gives text for the model. A bad call is answered with an error, never thrown. */
  readonly run: (args: unknown, context: ToolContext) => string | Promise<string>;
}

export function defineTool<Args>(
  name: string,
  description: string,
  args: z.ZodType<Args>,
  run: (args: Args, context: ToolContext) => string | Promise<string>,
): Tool {
  let schema: ToolSpec["parameters"] | undefined;
  return {
    spec: {
      name,
      description,
      // A run by rules alone never asks for it.
      get parameters() {
        schema ??= z.toJSONSchema(args, { io: "input" });
        return schema;
      },
    },
    run(given, context) {
      const parsed = args.safeParse(given);
      return parsed.success ? run(parsed.data, context) : `Error: ${z.prettifyError(parsed.error)}`;
    },
  };
}

export function cleanPath(path: string | null | undefined): string {
  return (path ?? "")
    .trim()
    .replaceAll("\\", "/")
    .replace(/^\.(?:\/|$)|\/$/g, "");
}

export function filesUnder(repo: Repo, folder: string): readonly string[] {
  return repo.files.filter((path) => isUnder(folder, path));
}

export function refusal(repo: Repo, path: string): string {
  const outside = /^(?:\/|~|[a-z]:)|(?:^|\/)\.\.(?:\/|$)/i.test(path);
  const cause = outside ? "paths are relative to the project, and stay inside it" : repo.whySkipped(path);
  return `Error: "${path}" ${cause ? `is refused: ${cause}` : "is not in the project"}.`;
}

/** As many of the lines as fit, and always the first. */
export function linesWithin(lines: readonly string[], allowance: number): string[] {
  let used = 0;
  const end = lines.findIndex((line) => {
    used += estimateTokens(line) + 1;
    return used > allowance;
  });
  return lines.slice(0, end < 0 ? undefined : Math.max(1, end));
}

/** As many of the lines as fit, and how many are left out. */
export function listWithin(lines: readonly string[], allowance: number): string {
  const shown = linesWithin(lines, allowance);
  if (shown.length < lines.length) shown.push(`(${lines.length - shown.length} more not shown)`);
  return shown.join("\n");
}

/** As much of a text as fits, and how much is left out. Masked first, so that no secret is cut past knowing. */
export function textWithin(text: string, allowance: number): string {
  const pieces = maskSecrets(text).match(/[^\n]{1,400}\n?|\n/gu) ?? [];
  const shown = linesWithin(pieces, allowance).join("");
  const more = pieces.join("").length - shown.length;
  return more > 0 ? `${shown}\n(${more} more characters not shown)` : shown;
}
