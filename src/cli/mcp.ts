import { setMaxListeners } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { EXIT } from "../errors.js";
import { createServer } from "../mcp/server.js";
import { rootOf } from "../swarm/project.js";
import { maskSecrets } from "../text/secrets.js";
import { clip } from "../text/strings.js";
import { contextOf } from "./context.js";
import type { Flags } from "./flags.js";
import { print } from "./output.js";

/** `animaworks mcp`. Stdout is the protocol's. The process ends by itself, once stdin is closed and every call answered. */
export async function serveStdio(flags: Flags): Promise<number> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const context = { ...contextOf(flags), signal: stop.signal };
  // A wrong folder cannot be mended while we run. A wrong config can, so each call reports that.
  rootOf(context);
  const end = () => {
    stop.abort();
    process.stdin.destroy();
  };
  const server = createServer({ context: () => context, track: (call) => call });
  server.onerror = ({ message }) =>
    context.warn(`A message from the client was passed over: ${clip(maskSecrets(message), 200)}`);
  server.onclose = end;
  process.stdin.once("end", end).once("error", end);
  process.once("SIGINT", end).once("SIGTERM", end);
  await server.connect(new StdioServerTransport());
  if (process.stdin.isTTY) {
    print(process.stderr, ["Serving MCP on stdin and stdout. `animaworks init --mcp` lets an editor start this."]);
  }
  return EXIT.ok;
}
