import { once } from "node:events";
import { readdirSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_BODY } from "../../src/http/guards.js";
import { listen } from "../../src/http/server.js";
import { operations } from "../../src/ops/table.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";
import { latch, modelServer } from "../support/server.js";
import { answerOf, api, idOf, TOKEN } from "./api.js";

const routesOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, row]) => Object.keys(row).map((method) => [method.toUpperCase(), path]));

describe("the guards", () => {
  it("ask for the token on every route but /health and the front page", async () => {
    const { get, send, root } = await api();
    const routes = [...routesOf((await get("/openapi.json")).body), ["GET", "/openapi.json"], ["POST", "/mcp"]];
    for (const [method, path] of routes) {
      const { status } = await send(method, path.replace(/[{}]/g, ""), undefined, { authorization: undefined });
      expect(status, path).toBe(path === "/health" ? 200 : 401);
    }
    for (const authorization of [`Bearer ${TOKEN}x`, "Bearer ", TOKEN, `Basic ${TOKEN}`]) {
      expect(await get("/runs", { authorization })).toMatchObject({
        status: 401,
        headers: { "www-authenticate": "Bearer" },
      });
    }
    expect(readdirSync(root)).toEqual([]);
    const page = await get("/", { authorization: undefined });
    expect(page.body).toContain("AnimaWorks is running");
    expect(page.headers["content-security-policy"]).toContain("default-src 'none'");
  });

  it("refuse another Host or Origin, token or not", async () => {
    const { get, port } = await api();
    const statusOf = async (headers, path = "/runs") => (await get(path, headers)).status;
    for (const host of [
      `evil.example:${port}`,
      `127.0.0.1:${port + 1}`,
      "localhost",
      `localhost.evil.example:${port}`,
    ]) {
      expect([await statusOf({ host }), await statusOf({ host }, "/health")], host).toEqual([403, 403]);
    }
    for (const origin of ["null", "http://evil.example", `http://localhost:${port + 1}`, `https://localhost:${port}`]) {
      expect(await statusOf({ origin }), origin).toBe(403);
    }
    expect(await statusOf({ host: `LocalHost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
    expect(await get("/runs", { host: "a b" })).toMatchObject({ status: 400, body: { code: "malformed" } });
  });

  it.each(["/runs", "/mcp"])(
    "refuse an oversized body for %s, whether it is announced, under way or sent",
    async (path) => {
      const { open, get } = await api();
      const declared = open("POST", path, { "content-length": MAX_BODY + 1 });
      declared.out.flushHeaders();
      const chunked = open("POST", path);
      chunked.out.write(Buffer.alloc(MAX_BODY + 1, " "));
      const whole = open("POST", path);
      whole.out.end(Buffer.alloc(MAX_BODY + 1, " "));
      for (const { response } of [declared, chunked, whole]) {
        expect(await answerOf(await response)).toMatchObject({ status: 413, body: { code: "too_large" } });
      }
      expect((await get("/health")).status).toBe(200);
    },
  );
});

describe("bad requests", () => {
  it.each([
    ['{"goal": ', /broken JSON/],
    ['["goal"]', /not a JSON object/],
    ['{"goal": "a", "goal": "b"}', /repeated/],
    [`{"goal": "a", "metadata": ${'{"a":'.repeat(50_000)}`, /nested deeper/],
    [Buffer.from([0, 1, 2, 3, 0]), /not text/],
    ["", /goal: /],
    [JSON.stringify({ goal: "a".repeat(1001) }), /goal: .*1000/],
  ])("get 422 and the cause (%#)", async (body, detail) => {
    const { post } = await api();
    expect(await post("/runs", body)).toMatchObject({ status: 422, body: { detail: expect.stringMatching(detail) } });
  });

  it("are not what a BOM, CRLF or UTF-16 makes of a good one", async () => {
    const { post } = await api();
    const text = '\uFEFF{\r\n"goal": "出荷"\r\n}';
    for (const encoding of ["utf8", "utf16le"]) {
      expect((await post("/runs", Buffer.from(text, encoding))).body.goal).toBe("出荷");
    }
  });

  it("get 404 for an unknown route and 405 for the wrong method", async () => {
    const { get, send } = await api();
    expect(await get("/nothing")).toMatchObject({ status: 404, body: { code: "unknown_route" } });
    expect(await get("/ops/org")).toMatchObject({ status: 405, headers: { allow: "POST" } });
    expect(await send("DELETE", "/runs")).toMatchObject({ status: 405, headers: { allow: "GET, POST" } });
  });

  it("never get a 5xx, whatever the fields hold, and leave the logs sound", async () => {
    const { get, post, run: start } = await api();
    const run = await start();
    const task = (await post(`${run}/tasks`, { title: "T" })).body.task_id;
    await post(`${run}/tasks/${task}/assign`);
    const paths = routesOf((await get("/openapi.json")).body)
      .filter(([method, path]) => method === "POST" && /^\/runs(?!\/\{run_id\}\/(?:complete|emergency))/.test(path))
      .map(([, path]) => path.replace("{run_id}", idOf(run)).replace(/\{\w+\}/, task));
    const fields = "goal metadata title description task_id parents progress result error options approved".split(" ");
    const value = fc.oneof(fc.jsonValue(), fc.string({ unit: "binary" }), fc.constant("\ud83d"));
    const property = fc.asyncProperty(
      fc.constantFrom(...paths),
      fc.dictionary(fc.constantFrom(...fields), value),
      async (path, body) => void expect((await post(path, body)).status).toBeLessThan(500),
    );
    await fc.assert(property, { seed: 6, numRuns: process.env.ANIMAWORKS_LONG ? 200 : 60 });
    expect((await post("/ops/verify", { all: true })).body.ok).toBe(true);
  });
});

describe("the operations", () => {
  it("are all served, but for those that belong at the terminal", async () => {
    const { get, post } = await api();
    const { paths } = (await get("/openapi.json")).body;
    expect(Object.keys(operations).filter((name) => !paths[`/ops/${name}`])).toEqual(["init", "trust", "addRole"]);
    expect((await post("/ops/trust")).status).toBe(404);
    expect((await post("/ops/log", { follow: true })).status).toBe(422);
  });

  it("refuse a misspelt field and an unknown anima", async () => {
    const { post } = await api();
    const misspelt = await post("/ops/prune", { dry_run: true });
    expect(misspelt).toMatchObject({ status: 422, body: { detail: expect.stringContaining('"dryRun"') } });
    expect(await post("/ops/prompt", { name: "nobody" })).toMatchObject({
      status: 404,
      body: { code: "unknown_anima" },
    });
  });

  it("run a job with no body at all, and keep clients out of its tasks", async () => {
    const { post } = await api(project({ [STORIES]: CLEAN }));
    const { body } = await post("/ops/review");
    expect(body.gate_decision.result).toBe("pass");
    expect((await post(`/runs/${body.run_id}/heartbeat`)).body.code).toBe("run_ended");
  });

  it("finish a job whose client has gone", async () => {
    const [asked, held] = [latch(), latch()];
    const model = await modelServer(async () => {
      asked.open();
      await held;
    });
    const { open, get, post, tracked } = await api(project({ [STORIES]: CLEAN }), { env: model.env, model: "m" });
    const { out, response } = open("POST", "/ops/review");
    out.end();
    await asked;
    const [job] = tracked;
    out.destroy();
    await expect(response).rejects.toThrow();
    const [{ run_id }] = (await get("/runs")).body;
    expect((await post(`/runs/${run_id}/tasks`, { title: "Mine" })).status).toBe(409);
    held.open();
    await job;
    expect((await get(`/runs/${run_id}`)).body.state).toBe("completed");
  });

  it("do nothing for a client that vanishes in the middle of its body", async () => {
    const { open, get, warnings } = await api();
    const { out, response } = open("POST", "/runs", { "content-length": 100, expect: "100-continue" });
    await once(out, "continue");
    out.write('{"goal": "Half"}', () => out.destroy());
    await expect(response).rejects.toThrow();
    expect((await get("/runs")).body).toEqual([]);
    expect(warnings).toEqual([]);
  });
});

describe("the OpenAPI document", () => {
  it("has schemas that compile, and that the answers fit", async () => {
    const { get, post, run: start } = await api();
    const document = (await get("/openapi.json")).body;
    const ajv = new Ajv2020({ strict: false, validateFormats: false, code: { optimize: false } }).addSchema(
      document,
      "api",
    );
    const schemaOf = (method, path, status) => {
      const steps = [path.replaceAll("/", "~1"), method, "responses", status, "content", "application~1json", "schema"];
      return ajv.getSchema(`api#/paths/${steps.map(encodeURIComponent).join("/")}`);
    };
    const names = routesOf(document).map(([method, path]) => document.paths[path][method.toLowerCase()].operationId);
    expect(new Set(names).size).toBe(names.length);
    expect(schemaOf("post", "/ops/why", 200)({})).toBe(false);

    const run = await start();
    const answers = [
      ["post", "/runs/{run_id}/tasks", await post(`${run}/tasks`, { title: "T" })],
      ["post", "/runs/{run_id}/requirements", await post(`${run}/requirements`, { description: "D" })],
      ["get", "/runs/{run_id}", await get(run)],
      ["get", "/runs/{run_id}/events", await get(`${run}/events`)],
      ["post", "/runs/{run_id}/emergency-stop", await post(`${run}/emergency-stop`, { reason: "R" })],
      ["post", "/ops/why", await post("/ops/why", { id: (await get(`${run}/events`)).body[1].id })],
    ];
    for (const [method, path, { status, body }] of answers)
      expect(schemaOf(method, path, status)(body), path).toBe(true);
  });
});

describe("the server", () => {
  it("hands /mcp to the MCP server, which shares its runs", async () => {
    const { port, get } = await api();
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`), { requestInit }));
    await client.callTool({ name: "start_run", arguments: { goal: "Over MCP" } });
    await client.close();
    expect((await get("/runs")).body).toMatchObject([{ goal: "Over MCP" }]);
  });

  it("rejects with EADDRINUSE on a taken port, and frees the port when it closes with a stream open", async () => {
    const first = await api();
    const host = {
      port: first.port,
      token: TOKEN,
      context: () => ({ root: first.root, warn() {} }),
      track: (it) => it,
    };
    await expect(listen(host)).rejects.toMatchObject({ code: "EADDRINUSE" });
    const stream = await first.stream("/events/stream");
    await first.close();
    expect(await stream.take()).toEqual([]);
    await (await listen(host)).close();
  });
});
