import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import * as z from "zod";
import { VERSION } from "../config/packaged.js";
import { Fault, InputError, messageOf } from "../errors.js";
import type { Host } from "../ops/host.js";
import type { Context } from "../ops/operation.js";
import { OpenWorkError } from "../run/decide.js";
import { maskSecrets } from "../text/secrets.js";
import { clip, oneLine } from "../text/strings.js";
import { suggest } from "../text/suggest.js";
import { type Caller, callJob } from "./job.js";
import { listReports, readReport } from "./reports.js";
import { RUN_TOOLS } from "./run-tools.js";
import { TEAM_TOOLS } from "./team-tools.js";
import { EFFECTS, invalidArguments, type Session } from "./tool.js";

const TOOLS = new Map(Object.entries({ ...TEAM_TOOLS, ...RUN_TOOLS }));

// The SDK gets JSON Schema, never a zod schema: the bundle's zod is not the SDK's copy, and our errors are `{error}`.
const LISTING = [...TOOLS].map(([name, { description, input, effect }]) => {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input.strict(), { io: "input" });
  return { name, description, inputSchema: schema, annotations: EFFECTS[effect] };
});

const OPTIONS = {
  instructions:
    "AnimaWorks is a team of agents that knows this project. Call review on a spec before you build from it, and fix " +
    "what it finds. To keep an auditable record of your own work: start_run, then create_task, assign_task and " +
    "complete_task for each step, then complete_run. Approvals are a person's: ask for one with create_requirement.",
  // Else each session would build its own.
  jsonSchemaValidator: new AjvJsonSchemaValidator(),
};

const RESOURCE_NOT_FOUND = -32002;

/** A server for one client. */
export function createServer(host: Host) {
  const { server } = new McpServer({ name: "animaworks", version: VERSION }, OPTIONS);
  server.registerCapabilities({ tools: {}, resources: {} });
  const session: Session = {
    // Prefixed, so that no client can sign as `user` or `system`.
    get actor() {
      return `mcp:${clip(oneLine(server.getClientVersion()?.name ?? ""), 60)}`;
    },
  };
  let turn: Promise<unknown> = Promise.resolve();
  const call = async (name: string, given: Record<string, unknown>, caller: Caller) => {
    const tool = TOOLS.get(name) ?? unknownTool(clip(name, 100));
    const act = (context: Context) => tool.call(given, context, session);
    if (tool.effect === "works") return callJob(host.context(), caller, act);
    // A client may send `start_run` and `create_task` together, so all but jobs go in the order sent.
    const result = turn.then(() => act(host.context()));
    turn = result.catch(() => {});
    return result;
  };
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: LISTING }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, caller) =>
    host.track(call(params.name, params.arguments ?? {}, caller).then(asText, failure)),
  );
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: listReports(host.context()) }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => {
    try {
      return { contents: [readReport(host.context(), params.uri)] };
    } catch (error) {
      const isUnknown = error instanceof Fault && error.code === "unknown_report";
      throw new McpError(isUnknown ? RESOURCE_NOT_FOUND : ErrorCode.InternalError, maskSecrets(messageOf(error)));
    }
  });
  return server;
}

function unknownTool(name: string): never {
  const next = /^(?:approve|reject|resolve)/.test(name)
    ? "Only a person can approve or reject, with `animaworks approve ID` or `reject ID`."
    : suggest(name, [...TOOLS.keys()]);
  throw new InputError("unknown_tool", `There is no tool "${name}". ${next}`);
}

function asText(value: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

function failure(thrown: unknown): CallToolResult {
  const error = thrown instanceof z.ZodError ? invalidArguments(thrown) : thrown;
  const open = error instanceof OpenWorkError && {
    incomplete_task_ids: error.incomplete_task_ids,
    pending_requirement_ids: error.pending_requirement_ids,
  };
  const code = error instanceof Fault ? error.code : "internal";
  return { ...asText({ error: clip(maskSecrets(messageOf(error)), 2000), code, ...open }), isError: true };
}
