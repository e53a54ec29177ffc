import { expect, it } from "vitest";
import { explore } from "./support.js";

const NEXT = { dependencies: { next: "15.0.0" } };
const PAGE = '"use client";\n\nexport default function Page() { return <p>Hi</p>; }';
const pagesAt = (...paths) => Object.fromEntries(paths.map((path) => [path, PAGE]));

it.each([
  ["app/page.tsx", "/"],
  ["src/app/(shop)/items/[id]/page.jsx", "/items/:id"],
  ["app/docs/[[...slug]]/page.js", "/docs/:slug"],
  ["app/@side/inbox/page.tsx", "/inbox"],
  ["app/examples/test/page.tsx", "/examples/test"],
  ["pages/index.tsx", "/"],
  ["src/pages/vendor/[...rest].tsx", "/vendor/:rest"],
  ["pages/apiary/index.js", "/apiary"],
])("%s is the page %s, cited at its default export", async (path, url) => {
  const found = await explore({ "package.json": NEXT, [path]: PAGE }, "next-pages");
  expect(found.keys("page")).toEqual([url]);
  expect(found.places(url)).toEqual([`${path}:3`]);
});

it("leaves out files that Next.js does not serve as pages", async () => {
  const files = {
    "package.json": NEXT,
    "pages/helper.ts": "// export default 1\nexport const x = 1;",
    ...pagesAt("app/layout.tsx", "app/_draft/page.tsx", "app/@modal/(.)photo/page.tsx", "app/@modal/[...all]/page.tsx"),
    ...pagesAt("pages/_app.tsx", "pages/404.tsx", "pages/api/a.tsx", "src/app/shadowed/page.tsx", "lib/pages/a.tsx"),
  };
  expect((await explore(files, "next-pages")).facts).toEqual([]);
});

it("looks only in workspaces that depend on next", async () => {
  const files = {
    "web/package.json": NEXT,
    "admin/package.json": { dependencies: { react: "19" } },
    ...pagesAt("web/pages/a.tsx", "admin/src/pages/b.tsx"),
  };
  expect((await explore(files, "next-pages")).keys("page")).toEqual(["/a"]);
});

const DEFAULT = "export default (req, res) => {";

it.each([
  ["app/a/route.ts", "export async function GET() {}\n// export function PUT() {}\nfunction POST() {}", ["GET /a"]],
  [
    "app/a/route.ts",
    "const h = f();\nexport { h as GET, h as POST };\nexport const runtime = 1;",
    ["GET /a", "POST /a"],
  ],
  ["app/[id]/route.js", "export const { PUT, a: DELETE } = handlers;", ["DELETE /:id", "PUT /:id"]],
  ["app/a/_route.ts", "export function GET() {}", []],
  ["pages/api/a.ts", `${DEFAULT} if (req.method !== "POST") return; };`, ["POST /api/a"]],
  ["pages/api/a.ts", `${DEFAULT} switch (req.method) { case "GET": case "PUT": } };`, ["GET /api/a", "PUT /api/a"]],
  ["pages/api/index.js", `${DEFAULT} if (req.method === "OPTIONS" || job.method === "PUT") return; };`, ["ALL /api"]],
  ["pages/api/[...x].ts", 'import Auth from "next-auth";\nexport default Auth({});', ["GET /api/:x", "POST /api/:x"]],
  [
    "pages/api/a.ts",
    'import nc from "next-connect";\nconst r = nc().get(h);\nr.put(h); db.delete(1);\nexport default r;',
    ["GET /api/a", "PUT /api/a"],
  ],
  ["app/api/[[...all]]/route.ts", 'import { handle } from "hono/vercel";\nexport const GET = handle(app);', []],
])("%s holding %j answers %j", async (path, code, expected) => {
  const found = await explore({ "package.json": NEXT, [path]: code }, "next-endpoints");
  expect(found.keys("endpoint")).toEqual(expected);
});

it("asks about a handler that exports everything from elsewhere", async () => {
  const found = await explore(
    { "package.json": NEXT, "app/a/route.ts": 'export * from "lib";' },
    "next-endpoints",
    "ja",
  );
  expect(found.questions).toEqual([expect.stringMatching(/^\/a はどのメソッド.*app\/a\/route\.ts:1/)]);
});

it("follows handlers that are exported again, even in a cycle", async () => {
  const found = await explore(
    {
      "package.json": NEXT,
      "app/a/route.ts": 'export * from "../../lib/a";',
      "lib/a.ts": 'export * from "../app/a/route";\nexport function PUT() {}',
      "pages/api/b.ts": 'export { default } from "../../lib/b";',
      "pages/api/c.ts": 'import b from "../../lib/b";\nexport default guard(b);',
      "lib/b.ts": `${DEFAULT} if (req.method === "POST") save(); };`,
    },
    "next-endpoints",
  );
  expect([found.keys("endpoint"), found.questions]).toEqual([["POST /api/b", "POST /api/c", "PUT /a"], []]);
  expect(found.places("PUT /a")).toEqual(["app/a/route.ts:1", "lib/a.ts:2"]);
});

it.each([
  ["basePath: at, redirects: () => [{ basePath: false }]", "/shop", "high", 0],
  ['basePath: process.env.AT ?? "/shop"', "/shop", "medium", 0],
  ["basePath: process.env.AT || undefined", "/", "high", 0],
  ['basePath: isLive ? "/shop" : ""', "/", "high", 1],
])("with { %s } the home page is %s", async (settings, key, confidence, questions) => {
  const config = `const at = "/shop";\nmodule.exports = wrap({ ${settings} });`;
  const found = await explore({ "package.json": NEXT, "next.config.js": config, "app/page.tsx": PAGE }, "next-pages");
  expect(found.facts).toMatchObject([{ key, confidence }]);
  expect(found.questions).toEqual(Array(questions).fill(expect.stringContaining("next.config.js:2")));
});

it("serves only the files that pageExtensions names", async () => {
  const files = {
    "package.json": NEXT,
    "next.config.mjs": 'export default { pageExtensions: ["page.tsx", "api.ts"] };',
    ...pagesAt("pages/a/index.page.tsx", "pages/a/Card.tsx", "pages/_app.page.tsx"),
    "pages/api/b.api.ts": `${DEFAULT} };`,
  };
  const found = await explore(files, ["next-pages", "next-endpoints"]);
  expect(found.facts.map(({ key }) => key)).toEqual(["ALL /api/b", "/a"]);
});
