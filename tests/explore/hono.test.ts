import { expect, it } from "vitest";
import { explore } from "./support.js";

const HONO = 'import { Hono } from "hono";\n';
const routes = (code, files = {}) => explore({ "index.ts": HONO + code, ...files }, "hono-routes");
const PETS = { "routes/pets.ts": `${HONO}export default new Hono().get("/:id{[0-9]+}", h);` };

it("joins base paths and mounts, and cites each", async () => {
  const found = await routes(
    `import pets from "./routes/pets";
    const app = new Hono<Env>().basePath("/api");
    app.route("/pets", pets).route("/", new Hono().basePath("v2").post("up", h)); // app.get("/old", h);`,
    PETS,
  );
  expect(found.keys("endpoint")).toEqual(["GET /api/pets/:id", "POST /api/v2/up"]);
  expect(found.places("GET /api/pets/:id")).toEqual(["routes/pets.ts:2", "index.ts:4", "index.ts:3"]);
});

it("reads chains that repeat a path, `on` and `all`, but no middleware", async () => {
  const found = await routes(`import { zValidator } from "@hono/zod-validator";
    new Hono().use("/m", m).get("/a", (c) => c.get("user")).put(zValidator("json", s), h).delete(h)
      .on(["GET", "PURGE"], ["/b"], h).all("/c", h).all("*", notFound);`);
  expect(found.keys("endpoint")).toEqual(["ALL /c", "DELETE /a", "GET /a", "GET /b", "PURGE /b", "PUT /a"]);
});

it("reads createRoute, where one factory makes the app and its parts", async () => {
  const found = await routes(
    'import { make } from "./make"; import pets from "./pets"; make().route("/v1", pets).doc("/doc", {});',
    {
      "make.ts": 'import { OpenAPIHono } from "@hono/zod-openapi"; export const make = () => new OpenAPIHono();',
      "pets.ts": `import { createRoute } from "@hono/zod-openapi"; import { make } from "./make";
      export default make().openapi(createRoute({ method: "patch", path: "/pets/{id}" }), h);`,
    },
  );
  expect([found.keys("endpoint"), found.questions]).toEqual([["GET /doc", "PATCH /v1/pets/:id"], []]);
});

it.each([
  ["a part that is never mounted", "", "routes/pets.ts:2"],
  ["a computed prefix", 'import pets from "./routes/pets"; app.route(pick(), pets);', "index.ts:3"],
])("%s is a question, not a guess", async (_name, code, place) => {
  const found = await routes(`const app = new Hono().get("/", h);\n${code}`, PETS);
  expect(found.keys("endpoint")).toEqual(["GET /"]);
  expect(found.questions).toContainEqual(expect.stringContaining(place));
});

it("asks about a Durable Object's app, ends a cycle of mounts and reads past a syntax error", async () => {
  const found = await routes(`const part = new Hono().get("/a", h); part.route("/again", part);
    const = ;
    export default new Hono().route("/p", part);
    export class Room { app = new Hono(); constructor(state: DurableObjectState) { this.app.post("/inner", h); } }`);
  expect([found.keys("endpoint"), found.questions]).toEqual([["GET /p/a"], [expect.stringContaining("index.ts:5")]]);
});
