import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import type { Host } from "../ops/host.js";
import { createServer } from "./server.js";

/** Few clients say goodbye, so the one that was heard from longest ago makes room. */
export const MAX_SESSIONS = 200;

interface Connection {
  readonly transport: Transport;
  /** Tool calls in flight. */
  calls: number;
}

/** By session id, least recently used first. */
const connections = new Map<string, Connection>();

/** MCP's Streamable HTTP. The caller has checked the token, Host, Origin and size. */
export async function handleMcp(request: Request, host: Host): Promise<Response> {
  // The server never speaks first, so it offers no stream for a client to hold open.
  if (request.method !== "POST" && request.method !== "DELETE") {
    return refusal(405, "Send MCP messages with POST.", { allow: "POST, DELETE" });
  }
  const id = request.headers.get("mcp-session-id");
  if (id === null) return connect(request, host);
  const connection = connections.get(id);
  if (!connection) return refusal(404, "This session has ended. Initialize a new one.");
  connections.delete(id);
  connections.set(id, connection);
  return connection.transport.handleRequest(request);
}

async function connect(request: Request, host: Host): Promise<Response> {
  const transport = new Transport({
    sessionIdGenerator: randomUUID,
    async onsessioninitialized(id) {
      await makeRoom();
      connections.set(id, connection);
    },
  });
  const connection: Connection = { transport, calls: 0 };
  transport.onclose = () => void connections.delete(transport.sessionId ?? "");
  const track = <T>(work: Promise<T>) => {
    connection.calls++;
    return host.track(work).finally(() => connection.calls--);
  };
  await createServer({ context: () => host.context(), track }).connect(transport);
  return transport.handleRequest(request);
}

/** Closing a session interrupts its jobs, so an idle one goes first. */
async function makeRoom(): Promise<void> {
  if (connections.size < MAX_SESSIONS) return;
  const all = [...connections.values()];
  await (all.find(({ calls }) => calls === 0) ?? all[0])?.transport.close();
}

function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: "2.0", error: { code: -32000, message }, id: null }, { status, headers });
}
