import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf } from "../errors.js";
import { watchOpenClients } from "../ops/handlers/served/silence.js";
import type { Host } from "../ops/host.js";
import { appOf } from "./app.js";

/** For a request to arrive. Its answer may take as long as the job does. */
const REQUEST_LIMIT_MS = 30_000;
/** For answers that are on their way when the server closes. */
const GRACE_MS = 1000;

/** Serves the API on loopback; port 0 is any free one. Rejects with the system's error, such as `EADDRINUSE`, as it is. */
export async function listen(
  host: Host & { readonly port: number; readonly token: string },
): Promise<{ port: number; close(): Promise<void> }> {
  const closing = new AbortController();
  const listener = getRequestListener(appOf(host, closing.signal).fetch, {
    overrideGlobalObjects: false,
    errorHandler: (error) =>
      Response.json({ detail: `The request is malformed: ${messageOf(error)}.`, code: "malformed" }, { status: 400 }),
  });
  const server = createServer({ requestTimeout: REQUEST_LIMIT_MS, headersTimeout: REQUEST_LIMIT_MS }, listener);
  await once(server.listen(host.port, "127.0.0.1"), "listening");
  // Such as running out of file descriptors: the connections that it has go on.
  server.on("error", (error) => host.context().warn(`The HTTP server: ${error.message}`));
  // Later, since the caller may finish setting up its host once it knows the port. Any fault shows in the first request.
  const adopting = setTimeout(() => (async () => watchOpenClients(host.context()))().catch(() => {}));
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      clearTimeout(adopting);
      closing.abort();
      const sweeping = setInterval(() => server.closeIdleConnections(), 10);
      const cutting = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweeping);
      clearTimeout(cutting);
    },
  };
}
