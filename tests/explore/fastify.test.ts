import { expect, it } from "vitest";
import { explore } from "./support.js";

const APP = 'import Fastify from "fastify"; import fp from "fastify-plugin";\nconst app = Fastify();\n';
const PLUGIN = 'export default async function (f) { f.get("/", h); }';
const routes = (code, files = {}) => explore({ "app.ts": APP + code, ...files }, "fastify-routes");

it("joins the prefixes of nested plugins, and cites each", async () => {
  const found = await routes('app.register(import("./api"), { prefix: "/api" });\n// app.get("/old", h);', {
    "api.ts": `import pets from "./pets";
      export default (f, _options, done) => { f.register(pets, () => ({ prefix: "pets" })); done(); };`,
    "pets.ts": `export default async (f) => { f.withTypeProvider<Zod>().addHook("onRequest", a).get<Q>("/:id(^\\\\d+)", {}, h);
      f.route({ method: ["PUT", "PATCH"], url: "/:id", handler }); };`,
  });
  expect(found.keys("endpoint")).toEqual(["GET /api/pets/:id", "PATCH /api/pets/:id", "PUT /api/pets/:id"]);
  expect(found.places("PUT /api/pets/:id")).toEqual(["pets.ts:2", "api.ts:2", "app.ts:3"]);
});

it("gives no prefix to what fastify-plugin wraps, unless it is encapsulated or passes the prefix on", async () => {
  const found = await routes(`app.register(fp(async (f) => f.get("/a", h)), { prefix: "/x" });
    app.register(fp(async (f) => f.get("/b", h), { encapsulate: true }), { prefix: "/y" });
    app.register(fp(async (f, { prefix }) => f.register(async (g) => g.get("/c", h), { prefix })), { prefix: "/z" });`);
  expect(found.keys("endpoint")).toEqual(["GET /a", "GET /y/b", "GET /z/c"]);
});

it("loads folders as @fastify/autoload does, in an app that `fastify start` makes", async () => {
  const found = await explore(
    {
      "package.json": { scripts: { start: "fastify start -l info dist/app.js" } },
      "src/app.ts": `import load from "@fastify/autoload"; import { dirname, join } from "node:path"; import { fileURLToPath } from "url";
        const here = dirname(fileURLToPath(import.meta.url));
        export default async (f, options) => {
          f.register(load, { dir: join(here, "routes"), routeParams: true, options: { ...options, prefix: "/api" } });
          f.register(load, { dir: new URL("./flat", import.meta.url).pathname, dirNameRoutePrefix: false }); };`,
      "src/routes/root.ts": PLUGIN,
      "src/routes/pets/index.ts": PLUGIN,
      "src/routes/pets/unloaded.ts": PLUGIN.replace("get", "put"),
      "src/routes/pets/_id/one.ts": PLUGIN,
      "src/routes/old/a.js": 'module.exports = async (f) => f.get("/", h);\nmodule.exports.autoPrefix = "/new";',
      "src/routes/old/b.ts": `${PLUGIN}\nexport const prefixOverride = "/top";`,
      "src/flat/deep/c.ts": 'export default { method: "GET", url: "/plain", handler };',
    },
    "fastify-routes",
  );
  const paths = ["/api", "/api/new", "/api/pets", "/api/pets/:id", "/plain", "/top"];
  expect([found.keys("endpoint"), found.questions]).toEqual([paths.map((path) => `GET ${path}`), []]);
});

it.each([
  ["a prefix with no default", 'app.register(async (f) => f.get("/a", h), { prefix: process.env.AT });', "app.ts:3"],
  ["a plugin that is never registered", 'export const lost = (fastify) => fastify.get("/a", h);', "app.ts:3"],
  ["a folder that is not known", 'app.register(require("@fastify/autoload"), { dir: pick() });', "app.ts:3"],
])("%s is a question, not a guess", async (_name, code, place) => {
  const found = await routes(code);
  expect(found.facts).toEqual([]);
  expect(found.questions).toContainEqual(expect.stringContaining(place));
});

it("ends a plugin that registers itself, reads past a syntax error, and does not ask about a plugin without routes", async () => {
  const found = await routes(`function again(f) { f.get("/a", h); f.register(again, { prefix: "/more" }); }
    const = ;
    app.register(again); app.register(async (f) => f.decorate("db", db), load());`);
  expect([found.keys("endpoint"), found.questions]).toEqual([["GET /a"], []]);
});

it("follows bound methods, joined tables, numbers in a path and options with a spread", async () => {
  const found = await routes(`class Pets { at = "/pets"; routes(f) { f.get(this.at, h); } }
    const pets = new Pets(), V = 2;
    app.register(pets.routes.bind(pets), { prefix: "/v" + V });
    [{ method: "PUT", url: "/a", ...docs() }].concat([{ method: "PUT", path: "/b" }]).reduce((f, one) => f.route(one), app);`);
  expect([found.keys("endpoint"), found.questions]).toEqual([["GET /v2/pets", "PUT /a", "PUT /b"], []]);
});
