import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { VERSION } from "../../config/packaged.js";
import type { McpServer } from "../../config/schema.js";
import { messageOf } from "../../errors.js";
import { programPath } from "../../repo/programs.js";
import { keepSecret, maskSecrets } from "../../text/secrets.js";
import { oneLine } from "../../text/strings.js";
import { isRecord } from "../../text/values.js";
import type { OwnTool } from "./own.js";

export interface McpConnection {
  readonly tools: readonly OwnTool[];
  close(): Promise<void>;
}

const START_LIMIT_MS = 30_000;
const GRACE_MS = 300;
const MAX_PAGES = 20;
const MAX_STDERR = 8000;

export async function connectMcp(server: McpServer, signal: AbortSignal): Promise<McpConnection> {
  const { url, headers, env, read_only = [] } = server;
  for (const [name, value] of Object.entries({ ...env, ...headers })) {
    if (/key|token|secret|pass|auth/i.test(name)) keepSecret(value.replace(/^Bearer /, ""));
  }
  let complaint = "";
  const overHttp = url ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }) : undefined;
  const transport =
    overHttp ??
    (process.platform === "win32" ? treeTransport : groupTransport)(server, (text) => {
      complaint = (complaint + text).slice(-MAX_STDERR);
    });
  const client = new Client({ name: "animaworks", version: VERSION });
  const tools: OwnTool[] = [];
  try {
    await client.connect(transport, { signal, timeout: START_LIMIT_MS });
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < MAX_PAGES); page++) {
      const listed = await client.listTools({ cursor }, { signal, timeout: START_LIMIT_MS });
      cursor = listed.nextCursor;
      for (const { name, description = "", inputSchema: parameters, annotations } of listed.tools) {
        const needsApproval = annotations?.readOnlyHint !== true && !read_only.includes(name);
        tools.push({
          name,
          description,
          parameters,
          needsApproval,
          run: (args, stop) => callTool(client, name, args, stop),
        });
      }
    }
  } catch (error) {
    await transport.close();
    // "Connection closed" says nothing, and the server has usually said why.
    const said = oneLine(maskSecrets(complaint)).slice(-300);
    throw said ? new Error(`${messageOf(error)}. It said: ${said}`) : error;
  }
  const close = async () => {
    // Or the server keeps a session for every run. Closing the transport ends the request if it hangs.
    if (overHttp)
      await Promise.race([overHttp.terminateSession().catch(() => {}), delay(GRACE_MS, null, { ref: false })]);
    await transport.close();
  };
  return { tools, close };
}

async function callTool(
  client: Client,
  name: string,
  args: Record<string, unknown>,
  signal: AbortSignal,
): Promise<string> {
  const { content, isError, structuredContent } = await client.callTool({ name, arguments: args }, undefined, {
    signal,
    timeout: 2 ** 31 - 1,
  });
  const parts = Array.isArray(content) ? content.filter(isRecord) : [];
  const text = parts.map(textOf).join("\n") || JSON.stringify(structuredContent ?? null);
  if (isError) throw new Error(text);
  return text;
}

/** A page or file comes as an embedded resource, or as a link to one. */
function textOf({ type, text, resource, uri }: Record<string, unknown>): unknown {
  return text ?? (isRecord(resource) ? resource.text : uri) ?? `(${type}, not shown)`;
}

/** Windows has no process groups, and `npx` is a batch file there, which the SDK knows how to start. */
function treeTransport({ command = "", args, env, folder }: McpServer, onStderr: (text: string) => void): Transport {
  const transport = new StdioClientTransport({ command, args, env, cwd: folder, stderr: "pipe" });
  transport.stderr?.on("data", (chunk) => onStderr(String(chunk)));
  const closeOne = transport.close.bind(transport);
  transport.close = () => {
    const { pid } = transport;
    if (pid) spawnSync(programPath("taskkill"), ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return closeOne();
  };
  return transport;
}

/**
 * The SDK's stdio transport ends only the process that it started, and a server run through `npx` or a shell would
 * outlive it. This one starts a process group, and ends all of it.
 */
function groupTransport(
  { command = "", args = [], env, folder }: McpServer,
  onStderr: (text: string) => void,
): Transport {
  const buffer = new ReadBuffer();
  let child: ChildProcess | undefined;
  const signalAll = (name: NodeJS.Signals) => {
    try {
      if (child?.pid) process.kill(-child.pid, name);
    } catch {
      // All of them have ended.
    }
  };
  const receive = (chunk: Buffer) => {
    buffer.append(chunk);
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // A line of the server's own chatter.
      }
    }
  };
  const transport: Transport = {
    async start() {
      // The default environment is a few harmless variables, so the model's key does not reach the server.
      child = spawn(command, args, {
        cwd: folder,
        env: { ...getDefaultEnvironment(), ...env },
        stdio: ["pipe", "pipe", "pipe"],
        detached: true,
      });
      child.stdin?.on("error", () => {});
      child.stdout?.on("data", (chunk) => {
        try {
          receive(chunk);
        } catch {
          void transport.close(); // One message is larger than the SDK's buffer.
        }
      });
      child.stderr?.setEncoding("utf8").on("data", onStderr);
      child.on("close", () => transport.onclose?.());
      await once(child, "spawn");
    },
    send: async (message) => void child?.stdin?.write(serializeMessage(message)),
    async close() {
      const isAlive = child?.pid !== undefined && child.exitCode === null && child.signalCode === null;
      signalAll("SIGTERM");
      if (child && isAlive) await once(child, "exit", { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => {});
      signalAll("SIGKILL");
      child?.stderr?.destroy();
    },
  };
  return transport;
}
