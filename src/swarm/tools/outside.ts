import type { McpServer } from "../../config/schema.js";
import { InputError, messageOf } from "../../errors.js";
import { withinTime } from "../../model/deadline.js";
import type { Anima } from "../../org/org.js";
import { askApproval } from "../../run/approval.js";
import type { Run } from "../../run/run.js";
import { maskSecrets } from "../../text/secrets.js";
import { isRecord } from "../../text/values.js";
import { findRole, type Role } from "../roles.js";
import type { Scene } from "../scene.js";
import { TOOLS } from "./index.js";
import type { McpConnection } from "./mcp.js";
import type { OwnTool } from "./own.js";
import { type Tool, type ToolContext, textWithin } from "./tool.js";

const MAX_SHOWN_ARGUMENTS = 4000;
const MAX_LOGGED_TOKENS = 50_000;
const TEAM_TOOLS = ["delegate", "escalate", "ask_person", "write_note", "send_message"];

/** The outside tools of one run. An MCP server is started when an anima first needs it, and ended with the run. */
export class OutsideTools {
  readonly #connections = new Map<string, Promise<McpConnection | undefined>>();

  constructor(
    private readonly scene: Scene,
    private readonly own: readonly OwnTool[],
    private readonly run: Run,
  ) {
    for (const [name, { command, url, roles, animas }] of Object.entries(scene.settings.mcpServers)) {
      if (!command === !url || !(roles ?? animas)) {
        throw new InputError(
          "invalid_setting",
          `"mcp_servers.${name}" needs a "command" or a "url", and "roles" or "animas" to give its tools to.`,
        );
      }
      // Only a warning, since the user's own config serves projects with other charts.
      const { team } = scene;
      const isGiven = team.org.animas.some((anima) => isGranted({ roles, animas }, anima, team.rolesOf(anima)));
      if (!isGiven)
        scene.warn(`No anima of this chart has the tools of "mcp_servers.${name}". Check its "roles" and "animas".`);
    }
    const clash = own.find(({ name }) => isOurs(name) || !/^[\w-]{1,64}$/.test(name));
    if (clash)
      throw new InputError(
        "invalid_tool",
        `"${clash.name}" cannot name a tool. Use letters, digits and _, and no built-in tool's name.`,
      );
  }

  async for(anima: Anima, roles: readonly Role[]): Promise<Tool[]> {
    const tools = [...this.own];
    for (const [name, server] of Object.entries(this.scene.settings.mcpServers)) {
      if (!isGranted(server, anima, roles)) continue;
      const connection = this.#connections.get(name) ?? this.#connect(name);
      this.#connections.set(name, connection);
      for (const tool of (await connection)?.tools ?? []) {
        const isTaken = isOurs(tool.name) || tools.some((other) => other.name === tool.name);
        tools.push({
          ...tool,
          name: (isTaken ? `${name}_${tool.name}` : tool.name).replace(/[^\w-]/g, "_").slice(0, 64),
        });
      }
    }
    return tools.map(toolOf);
  }

  async close(): Promise<void> {
    for (const connection of this.#connections.values()) await (await connection)?.close();
  }

  async #connect(name: string): Promise<McpConnection | undefined> {
    const server = this.scene.settings.mcpServers[name];
    try {
      const { connectMcp } = await import("./mcp.js");
      return server && (await this.run.waiting(() => connectMcp(server, this.run.signal)));
    } catch (error) {
      if (this.run.signal.aborted) return undefined;
      this.scene.warn(
        maskSecrets(`The MCP server "${name}" did not start, so its tools are missing: ${messageOf(error)}`),
      );
      return undefined;
    }
  }
}

function isGranted(server: Pick<McpServer, "animas" | "roles">, anima: Anima, roles: readonly Role[]): boolean {
  return Boolean(server.animas?.includes(anima.name) || server.roles?.some((role) => findRole(roles, role)));
}

function isOurs(name: string): boolean {
  return TOOLS.has(name) || TEAM_TOOLS.includes(name);
}

function toolOf(tool: OwnTool): Tool {
  const { name, description, parameters = { type: "object", properties: {} } } = tool;
  return {
    spec: { name, description, parameters },
    acts: true,
    run: async (args, context) => textWithin(await call(tool, isRecord(args) ? args : {}, context), context.allowance),
  };
}

/** Each call is a step, since nothing says that an outside tool answers the same way twice. */
async function call(
  tool: OwnTool,
  args: Record<string, unknown>,
  { job, key, cause, follows }: ToolContext,
): Promise<string> {
  const { run } = job;
  const input = [tool.name, args];
  const describe = () => ({ payload: { name: tool.name, arguments: args } });
  let wasStarted = false;
  if (tool.needsApproval) {
    const shown = JSON.stringify(args);
    if (shown.length > MAX_SHOWN_ARGUMENTS) return "Error: the arguments are too long for a person to check.";
    const description = job.say(
      `May ${cause.actor} call ${tool.name} with ${shown}?`,
      `${cause.actor} が ${tool.name} を ${shown} で呼び出してよいですか？`,
    );
    const { state, decision } = await askApproval(run, { key, description }, cause);
    if (decision) follows(decision.event);
    if (state !== "approved") return `Error: a person refused this call. ${decision?.comment ?? ""}`;
    wasStarted = (await run.step(`${key}/start`, input, () => null, { ...cause, type: "tool.started", describe }))
      .replayed;
  }
  const attempt = async () => {
    // One approval is for one call.
    if (wasStarted)
      return "Error: the run was cut off during this call, so it may or may not have taken effect. Check before you repeat it.";
    try {
      const result = await withinTime(job.settings.calls.timeout_seconds, run.signal, (signal) =>
        tool.run(args, signal),
      );
      return textWithin(typeof result === "string" ? result : JSON.stringify(result ?? null), MAX_LOGGED_TOKENS);
    } catch (error) {
      run.signal.throwIfAborted();
      return maskSecrets(`Error: ${messageOf(error)}`);
    }
  };
  const { value, event } = await run.step(key, input, () => run.waiting(attempt), {
    ...cause,
    type: "tool.called",
    describe,
  });
  follows(event);
  return value;
}
