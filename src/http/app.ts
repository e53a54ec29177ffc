import { Hono } from "hono";
import * as z from "zod";
import { VERSION } from "../config/packaged.js";
import { Fault } from "../errors.js";
import type { Host } from "../ops/host.js";
import type { Context } from "../ops/operation.js";
import { operations } from "../ops/table.js";
import { clip } from "../text/strings.js";
import { problemOf, Refusal } from "./faults.js";
import { bearer, bodyOf, type Env, ownOrigin } from "./guards.js";
import { jsonOf, queryOf } from "./input.js";
import { openApiOf } from "./openapi.js";
import { opsRoutes } from "./ops-routes.js";
import { servePage } from "./page.js";
import { type Route, route } from "./route.js";
import { runRoutes } from "./run-routes.js";
import { serveStreams } from "./streams.js";
import { taskRoutes } from "./task-routes.js";

export const health = route(
  "GET /health",
  {
    name: "health",
    summary: "Say that the daemon is up",
    output: z.object({ status: z.enum(["healthy", "degraded"]), version: z.string(), active_runs: z.number() }),
  },
  async (context) => {
    try {
      const { runs } = await operations.runSummaries.call({ ...context, warn: () => {} }, { active: true });
      return { status: "healthy" as const, version: VERSION, active_runs: runs.length };
    } catch (error) {
      // The cause names paths of the project, and this caller has shown no token.
      if (error instanceof Fault) return { status: "degraded" as const, version: VERSION, active_runs: 0 };
      throw error;
    }
  },
);

const ROUTES = [...runRoutes, ...taskRoutes, ...opsRoutes];
const JSON_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** `closing` ends the streams. */
export function appOf(host: Host & { readonly token: string }, closing: AbortSignal): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  const serve = ({ method, path, input, status, answer }: Route) =>
    app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
      const given = method === "GET" ? queryOf(c.req.query(), input) : jsonOf(await bodyOf(c.env.incoming));
      // The request's own signal is left out on purpose: a job goes on when its client has gone.
      const context: Context = { ...host.context(), track: (work) => host.track(work) };
      return c.json(await host.track(answer(context, given, c.req.param())), status, JSON_HEADERS);
    });

  app.use(ownOrigin);
  servePage(app);
  serve(health);

  app.use(bearer(host.token));
  ROUTES.forEach(serve);
  serveStreams(app, host, closing);
  let document: object | undefined;
  app.get("/openapi.json", (c) => {
    document ??= openApiOf(ROUTES, [health]);
    return c.json(document);
  });
  app.all("/mcp", async (c) => {
    const { method, url, headers } = c.req.raw;
    const body = method === "POST" ? new Uint8Array(await bodyOf(c.env.incoming)) : undefined;
    const { handleMcp } = await import("../mcp/http.js");
    return handleMcp(new Request(url, { method, headers, body }), host);
  });

  app.notFound((c) => {
    const { method, path } = c.req;
    const allow = ["GET", "POST"].filter((other) =>
      app.router.match(other, path)[0].some(([[, route]]) => route.method === other),
    );
    const line = `${method} ${clip(path, 80)}`;
    if (allow.length === 0)
      throw new Refusal(404, "unknown_route", `There is no ${line}. GET /openapi.json lists the routes.`);
    c.header("Allow", allow.join(", "));
    throw new Refusal(405, "wrong_method", `There is no ${line}. Use ${allow.join(" or ")}.`);
  });
  app.onError((error, c) => {
    const { status, body } = problemOf(error);
    if (!(error instanceof Fault))
      host.context().warn(`${c.req.method} ${clip(c.req.path, 80)} failed: ${body.detail}`);
    // The rest of an oversized body may still be on its way, so the connection cannot be used again.
    if (status === 413) c.header("Connection", "close");
    return c.json(body, status, JSON_HEADERS);
  });
  return app;
}
