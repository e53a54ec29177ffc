import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { explore } from "./support.js";

const APP = 'const express = require("express");\nconst app = express();\n';
const ROUTER = 'const router = require("express").Router();\nrouter.get("/:id", h);\nmodule.exports = router;';
const routes = (files) => explore(typeof files === "string" ? { "app.js": APP + files } : files, "express-routes");
const mounting = (code) => ({ "app.js": `${APP}const users = require("./users");\n${code}`, "users.js": ROUTER });

describe("an endpoint carries every prefix", () => {
  it.each([
    [
      "chains",
      'app.route("/a").all(auth).get(h).put(h); app.set("x", 1).post("/b", h);',
      ["GET /a", "POST /b", "PUT /a"],
    ],
    ["arrays of paths", 'app.get(["/a", "/b/"], h);', ["GET /a", "GET /b"]],
    ["constants", 'const V = "v1", P = { api: "/api/" + V }; app.get(`${P.api}/a`, h);', ["GET /api/v1/a"]],
    [
      "patterns on parameters",
      "app.get('/a/:id(\\\\d+)', h); app.put(`/a/:id(\\\\d+)`, h);",
      ["GET /a/:id", "PUT /a/:id"],
    ],
    [
      "tables",
      'for (const [verb, path] of [["GET", "/a"], ["PUT", "/b"]]) app[verb.toLowerCase()](path, h);',
      ["GET /a", "PUT /b"],
    ],
    ["callbacks", 'db.connect().then(() => app.all("/a", h));', ["ALL /a"]],
    ["sub-apps", 'const admin = express(); admin.get("/", h); app.use("/admin", admin);', ["GET /admin"]],
    [
      "a factory called twice",
      'app.use("/a", make("/x")); app.use("/b", make()); function make(p = "/y") { return express.Router().get(p, h); }',
      ["GET /a/x", "GET /b/y"],
    ],
    [
      "middleware before the router",
      mounting('app.use("/u", auth, [users]); app.use(require("cors")(), users);'),
      ["GET /:id", "GET /u/:id"],
    ],
    ["two mounts", mounting('app.use(["/v1", "/v2"], users);'), ["GET /v1/:id", "GET /v2/:id"]],
    ["lists of mounts", mounting('[{ at: "/u", users }].forEach((m) => app.use(m.at, m.users));'), ["GET /u/:id"]],
    ["a router mounted on itself", mounting('users.use("/again", users); app.use("/u", users);'), ["GET /u/:id"]],
    [
      "an app handed to another file",
      {
        "app.js": `${APP}require("./routes")(app, "/api");`,
        "routes/index.js": 'module.exports = (a, p) => { a.get(p + "/x", h); };',
      },
      ["GET /api/x"],
    ],
    [
      "a file imported for its effect",
      {
        "main.js": 'import "./wire.js";',
        "wire.js": 'import app from "./app.js"; import add from "./add.js"; add(app);',
        "app.js": 'import express from "express"; export default express();',
        "add.js": 'export default (a) => a.get("/x", h);',
      },
      ["GET /x"],
    ],
    [
      "aliases, barrels and enums",
      {
        "tsconfig.json": { extends: "./base" },
        "base.json": '{ /* shared */ "compilerOptions": { "paths": { "@/*": ["src/*"] } } }',
        "src/main.ts":
          'import e from "express"; import { api, At } from "@/all"; export function boot() { e().use(At.Api, api); }',
        "src/all.ts": 'export * from "./all"; export * from "./at.js"; export { default as api } from "./api.js";',
        "src/at.ts": 'export enum At { Api = "/api" }',
        "src/api.ts": 'import { Router as R } from "express"; export default (R() as R).delete<P>("/x", h);',
      },
      ["DELETE /api/x"],
    ],
    [
      "a workspace's package name",
      {
        "app.js": `${APP}app.use("/a", require("@shop/api")); app.use("/b", require("@shop/api/users"));`,
        "libs/api/package.json": {
          name: "@shop/api",
          exports: { ".": { import: "./dist/all.js" }, "./*": "./r/*.js" },
        },
        "libs/api/src/all.ts": ROUTER,
        "libs/api/r/users.js": ROUTER,
      },
      ["GET /a/:id", "GET /b/:id"],
    ],
    [
      "paths that are put together",
      'app.get(require("path").posix.join("/a/", "b"), h); app.get(["", "c/"].join("/").replace(/\\/+$/, "-d"), h);',
      ["GET /a/b", "GET /c-d"],
    ],
    [
      "classes",
      {
        "main.ts": 'import { Server } from "./server"; import { Pets } from "./pets"; new Server([new Pets()]);',
        "server.ts": `import express from "express";
          export class Server { app = express();
            constructor(private parts: Part[]) { this.mount(); }
            mount() { for (const part of this.parts) this.app.use("/api", part.router); } }`,
        "pets.ts": `import { Router } from "express";
          abstract class Base { router = Router(); constructor(protected path: string) {} }
          export class Pets extends Base { constructor() { super("/pets"); this.router.get(this.path, this.list); } }`,
      },
      ["GET /api/pets"],
    ],
  ])("through %s", async (_name, files, expected) => {
    const found = await routes(files);
    expect(found.keys("endpoint")).toEqual(expected);
    expect(found.questions).toEqual([]);
  });

  it("and cites the method's own line, then each mount", async () => {
    const found = await routes({
      "app.js": `${APP}app.use("/api", require("./api"));`,
      "api.js": 'const r = require("express").Router();\nr\n  .route("/a")\n  .post(h);\nmodule.exports = r;',
    });
    expect(found.places("POST /api/a")).toEqual(["api.js:4", "api.js:3", "app.js:3"]);
  });

  it("at any depth and in any order of files", async () => {
    const level = fc.record({ file: fc.stringMatching(/^[a-z]{3}$/), prefix: fc.stringMatching(/^(\/[a-z]{1,4})?$/) });
    const property = fc.asyncProperty(fc.array(level, { minLength: 1, maxLength: 5 }), async (levels) => {
      const name = (i) => `${levels[i].file}${i}.js`;
      const body = (i) => (levels[i] ? `use("${levels[i].prefix}/", require("./${name(i)}"))` : 'get("/end", h)');
      const files = levels.map((_, i) => [name(i), `module.exports = require("express").Router().${body(i + 1)};`]);
      const found = await routes({ "main.js": `${APP}app.${body(0)};`, ...Object.fromEntries(files) });
      expect(found.keys("endpoint")).toEqual([`GET ${levels.map(({ prefix }) => prefix).join("")}/end`]);
    });
    await fc.assert(property, { seed: 2, numRuns: 20 });
  });
});

it.each([
  ["a comment", '// app.get("/a", h);\n/* app.post("/b", h); */'],
  ["a string", "const help = 'app.get(\"/a\", h)';"],
  ["a setting", 'app.get("port"); app.get("/a");'],
  [
    "an HTTP client",
    'const axios = require("axios"), router = axios.create(); axios.get("/a", {}); router.post("/b", {});',
  ],
  ["a map", 'const map = new Map(); map.get("/a", 1); map.delete("/a");'],
  ["another framework", 'function f() { const app = require("fastify")(); app.get("/a", h); }'],
  ["a catch-all guard", 'app.all("*", notFound); app.options("/{*any}", cors()); app.use("/static", h);'],
])("%s is no route", async (_name, code) => {
  const found = await routes(code);
  expect([found.facts, found.questions]).toEqual([[], []]);
});

it.each([
  ["a prefix from the environment", mounting("app.use(process.env.AT, users);"), "app.js:4"],
  ["a prefix from a config package", mounting('app.use(require("config").get("at"), users);'), "app.js:4"],
  ["a prefix set on a branch", mounting('let at = "/a"; if (x) at = "/b"; app.use(at, users);'), "app.js:4"],
  [
    "a prefix that a spread may override",
    mounting('const o = { at: "/a", ...load() }; app.use(o.at, users);'),
    "app.js:4",
  ],
  ["a router that is never mounted", mounting(""), "users.js:2"],
  ["a regular expression", "app.get(/fly$/, h);", "app.js:3"],
  ["a pattern that could blow up", `app.get("/${"a".repeat(80)}!".replace(/(a+)+$/, ""), h);`, "app.js:3"],
  ["a computed method", 'app[verb]("/a", h);', "app.js:3"],
  [
    "a file loaded by a computed name",
    { "app.js": `${APP}require(name)(app);`, "r.js": 'module.exports = (app) => app.get("/a", h);' },
    "r.js:1",
  ],
])("%s is a question, not a guess", async (_name, files, place) => {
  const found = await routes(files);
  expect(found.facts).toEqual([]);
  expect(found.questions).toContainEqual(expect.stringContaining(place));
});

it.each([
  ["a default", 'const at = process.env.AT || "/api";'],
  ["a pattern's default", 'const { V = "api" } = process.env, at = `/${V}`;'],
  ["zod", 'const { z } = require("zod"), at = z.object({ AT: z.string().default("/api") }).parse(process.env).AT;'],
  ["envalid", 'const e = require("envalid"), at = e.cleanEnv(process.env, { AT: e.str({ default: "/api" }) }).AT;'],
])("takes a prefix from the environment by %s, at medium confidence", async (_name, code) => {
  const found = await routes(mounting(`${code} app.use(at, users); app.get("/up", h);`));
  expect(found.facts).toMatchObject([
    { key: "GET /api/:id", confidence: "medium" },
    { key: "GET /up", confidence: "high" },
  ]);
  expect(found.questions).toEqual([]);
});

it("mounts each script of a folder that the app lists, at medium confidence", async () => {
  const found = await routes({
    "app.js": `${APP}const path = require("path"), folder = path.join(__dirname, "routes");
      require("fs").readdirSync(folder).filter(isScript).forEach((name) => app.use("/" + name.split(".")[0], require(path.join(folder, name))));`,
    "routes/pets.js": ROUTER,
  });
  expect([found.facts, found.questions]).toMatchObject([[{ key: "GET /pets/:id", confidence: "medium" }], []]);
});

it("leaves out the routes of tests", async () => {
  const found = await routes({ "app.js": `${APP}app.get("/a", h);`, "app.test.js": `${APP}app.get("/b", h);` });
  expect(found.keys("endpoint")).toEqual(["GET /a"]);
});

it("keeps the routes beside a syntax error, and notes the file", async () => {
  const found = await routes('app.get("/a", h);\nconst = ;\napp.get("/b", h);');
  expect(found.keys("endpoint")).toEqual(["GET /a", "GET /b"]);
  expect(found.repo.whySkipped("app.js")).toContain("line 4");
});

const times = (n, line) => Array.from({ length: n }, (_, i) => line(i)).join("\n");

it.each([
  ["endless recursion", "function f() { f(); return () => f(); } f();"],
  ["calls that double", `${times(60, (i) => `function f${i}() { f${i + 1}(); f${i + 1}(); }`)}\nf0();`],
  ["text that doubles", `const s0 = "/ab";\n${times(60, (i) => `const s${i + 1} = s${i} + s${i};`)}`],
  ["a list that doubles", `const a0 = [1];\n${times(60, (i) => `const a${i + 1} = [...a${i}, ...a${i}];`)}`],
  ["a list that holds itself", `const a = [];\n${times(600, () => "a.push(a);")}\napp.use(a); app.get(a, h);`],
  [
    "mounts that double",
    `const r0 = app;\n${times(60, (i) => `const r${i + 1} = express.Router(); r${i}.use(["/a", "/b"], r${i + 1});`)}\nr60.get("/x", h);`,
  ],
  ["deep nesting", `x = ${"[\n".repeat(5000)}${"]\n".repeat(5000)};`],
])("%s in one file does not stop the rest", async (_name, code) => {
  const found = await routes({ "a.js": APP + code, "b.js": `${APP}app.get("/ok", h);` });
  expect(found.keys("endpoint")).toEqual(["GET /ok"]);
});

it("says so when tracing reaches its limit", async () => {
  const found = await routes(`${times(60, (i) => `function f${i}(a) { f${i + 1}(a); f${i + 1}(a); }`)}\nf0(app);`);
  expect(found.questions).toEqual([expect.stringContaining("reached its limit in app.js")]);
  expect(found.repo.whySkipped("app.js")).toContain("partly read");
}, 60_000);

it("does not follow a request's handler into the rest of the code", async () => {
  const found = await routes({
    "app.js": `${APP}const work = require("./work");\napp.get("/a", (req, res) => work(res));`,
    "work.js": "const = ;",
  });
  expect([found.keys("endpoint"), found.repo.skipped]).toEqual([["GET /a"], []]);
});
