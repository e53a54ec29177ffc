import { expect, it } from "vitest";
import { explore } from "./support.js";

const IMPORTS = `import { All, applyDecorators, Controller, Delete, forwardRef, Get, Module, Post, RequestMethod, Sse, Version, VERSION_NEUTRAL, VersioningType } from "@nestjs/common";
import { NestFactory, RouterModule } from "@nestjs/core"; import { ConfigModule, ConfigService, registerAs } from "@nestjs/config";
`;
const PETS = '@Controller("pets") export class PetsController {\n@Get(":id") one() {}\n}';

/** An app with one controller in a file of its own. */
function app({ pets = PETS, module = "controllers: [PetsController]", above = "", setup = "", files = {} }) {
  const main = `import { AppModule } from "./app.module";
async function boot() { const app = await NestFactory.create<App>(AppModule);
${setup}
await app.listen(3000); } boot();`;
  const root = `import { PetsController } from "./pets"; ${above}\n@Module({ ${module} }) export class AppModule {}`;
  const sources = Object.entries({ "main.ts": main, "app.module.ts": root, "pets.ts": pets, ...files });
  return explore(Object.fromEntries(sources.map(([path, code]) => [path, IMPORTS + code])), "nest-routes");
}

it("joins the paths of controller and method, and cites both and the global prefix", async () => {
  const found = await app({
    pets: `enum At { Pets = "pets" }
@Controller([At.Pets, "animals"]) export class PetsController {
  // @Delete() gone() {}
  @Post() add() {}
  @Sse(["a", "/b/"]) watch() {}
}`,
    setup: 'app.setGlobalPrefix("api");',
  });
  expect(found.keys("endpoint")).toEqual([
    ...["animals/a", "animals/b", "pets/a", "pets/b"].map((path) => `GET /api/${path}`),
    "POST /api/animals",
    "POST /api/pets",
  ]);
  expect(found.places("POST /api/pets")).toEqual(["pets.ts:6", "pets.ts:4", "main.ts:5"]);
  expect(found.questions).toEqual([]);
});

it("leaves the global prefix off what is excluded, by path, method and wildcard", async () => {
  const found = await app({
    pets: `@Controller() export class PetsController { @Get() a() {} @Get("up") b() {} @Post("up") c() {}
      @Get("docs") d() {} @Get("docs/:page") e() {} @Get("feed") f() {} @Get("upper") g() {} }`,
    setup: `app.setGlobalPrefix("api", { exclude: ["/", { path: "up", method: RequestMethod.GET }, "docs/(.*)", "feed{/*rest}"] });`,
  });
  expect(found.keys("endpoint")).toEqual([
    ...["/", "/api/docs", "/api/upper", "/docs/:page", "/feed", "/up"].map((path) => `GET ${path}`),
    "POST /api/up",
  ]);
});

it.each([
  ["{ type: VersioningType.URI }", ["/n", "/v2/a", "/v3/b", "/v4/b"]],
  ["{ type: VersioningType.URI, prefix: false }", ["/2/a", "/3/b", "/4/b", "/n"]],
  ["{ type: VersioningType.HEADER }", ["/a", "/b", "/n"]],
])("versioning by %s gives %j", async (options, paths) => {
  const found = await app({
    pets: `@Controller({ version: "2" }) export class PetsController { @Get("a") a() {}
      @Version(["3", "4"]) @Get("b") b() {} @Get("n") @Version(VERSION_NEUTRAL) n() {} }`,
    setup: `app.enableVersioning(${options});`,
  });
  expect(found.keys("endpoint")).toEqual(paths.map((path) => `GET ${path}`));
});

it("puts a module's path after the prefix and the default version, through children and a cycle of modules", async () => {
  const found = await app({
    above: 'import { ShopModule } from "./shop"; @Module({}) class Admin {}',
    module:
      'imports: [ShopModule.forRoot(), RouterModule.register([{ path: "admin", module: Admin, children: [{ path: "shop", module: ShopModule }] }])]',
    setup: 'app.setGlobalPrefix("api").enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });',
    files: {
      "shop.ts": `import { AppModule } from "./app.module"; import { PetsController } from "./pets";
        @Module({ imports: [forwardRef(() => AppModule)] })
        export class ShopModule { static forRoot() { return { module: ShopModule, controllers: [PetsController] }; } }`,
    },
  });
  expect(found.keys("endpoint")).toEqual(["GET /api/v1/admin/shop/pets/:id"]);
});

it("follows inherited handlers, wrapped decorators and @Crud, but not a handler that is overridden", async () => {
  const found = await app({
    pets: `import { Base, Api } from "./base"; import { Crud } from "@nestjsx/crud";
      @Crud({ routes: { only: ["createManyBase"] } }) @Api("pets") export class PetsController extends Base("list") { remove() {} }`,
    files: {
      "base.ts": `export const Api = (path) => applyDecorators(Tags(path), Controller("x/" + path));
        export function Base(at) { class Host { @Get(at) list() {} @Delete() remove() {} } return Host; }`,
    },
  });
  expect([found.keys("endpoint"), found.questions]).toEqual([["GET /x/pets/list", "POST /x/pets/bulk"], []]);
});

const HELPER = `function env(key, fallback, read) { const value = process.env[key]; if (!value) return fallback; return read(value.trim()); }`;

it.each([
  ["high", 'load: [() => ({ http: { at: "api" } })]', 'get("http.at")'],
  [
    "medium",
    'load: [registerAs("http", () => ({ at: process.env.AT || "api" }))]',
    'getOrThrow("http.at", { infer: true })',
  ],
  ["medium", 'load: [registerAs("http", () => ({ at: env("AT", "api") }))]', 'get("http").at'],
  ["medium", "", 'get<string>("AT", "api")'],
  ["medium", 'validationSchema: Joi.object({ AT: Joi.string().default("api") })', 'get("AT")'],
])("has %s confidence in a prefix from { %s } read by %s", async (confidence, options, read) => {
  const found = await app({
    above: `import * as Joi from "joi"; ${HELPER}`,
    module: `imports: [ConfigModule.forRoot({ ${options} })], controllers: [PetsController]`,
    setup: `app.setGlobalPrefix(app.get(ConfigService<All>).${read});`,
  });
  expect([found.facts, found.questions]).toMatchObject([[{ key: "GET /api/pets/:id", confidence }], []]);
});

it.each([
  ["a prefix with no default", { setup: 'app.setGlobalPrefix(app.get(ConfigService).get("AT"));' }, "main.ts:5"],
  [
    "a prefix set on branches",
    { setup: 'if (x) app.setGlobalPrefix("a"); else app.setGlobalPrefix("b");' },
    "main.ts:5",
  ],
  ["a version with no default", { setup: "app.enableVersioning({ defaultVersion: process.env.V });" }, "main.ts:5"],
  ["a computed path", { pets: PETS.replace('":id"', "pick()") }, "pets.ts:4"],
  ["a controller that no module lists", { module: "" }, "pets.ts:3"],
])("%s is a question, not a guess", async (_name, parts, place) => {
  const found = await app(parts);
  expect([found.facts, found.questions]).toEqual([[], [expect.stringContaining(place)]]);
});

it("gives each app its own prefix, ignores one that only writes docs, and reads past a syntax error", async () => {
  const found = await app({
    pets: `const = ;\n${PETS}`,
    setup: 'app.setGlobalPrefix("api");',
    files: {
      "docs.ts": 'import { AppModule } from "./app.module"; NestFactory.create(AppModule).then(write);',
      "jobs/main.ts": `@Controller() class Jobs { @All("run") run() {} } @Module({ controllers: [Jobs] }) class Root {}
        NestFactory.create(Root).then((app) => app.listen(1));`,
    },
  });
  expect(found.keys("endpoint")).toEqual(["ALL /run", "GET /api/pets/:id"]);
  expect(found.repo.whySkipped("pets.ts")).toContain("line 3");
});
