import type { JsonSchema } from "../../model/model.js";

// Apart from the code that runs it, so that the library's types reach no further.
/** A tool that is not ours: a library caller's, or an MCP server's. */
export interface OwnTool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema for its arguments. Defaults to none. */
  readonly parameters?: JsonSchema;
  /** If set, a person approves each call before it is made. */
  readonly needsApproval?: boolean;
  /** What it gives, or throws, goes to the model as text. */
  run(args: Record<string, unknown>, signal: AbortSignal): unknown;
}
