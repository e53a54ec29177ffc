import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { createExplorer, EXPLORE_RULES } from "../../src/checks/explore/index.js";
import { aspectOfKind } from "../../src/reduce/shapes.js";
import { Repo } from "../../src/repo/repo.js";
import { sayIn } from "../../src/text/locale.js";
import { project } from "../support/project.js";
import { explore } from "./support.js";

const SCHEMA = `datasource db {
  provider = "postgresql"
  url      = env("DATABASE_URL")
}
// model Old { id Int }
model User {
  id    Int     @id // the key
  site  String? @unique @default("http://x/{a}")
  role  Role
  posts Post[]
  @@map("users")
}
model Post {
  id     Int   @id
  author User? @relation(fields: [id], references: [id])
}
enum Role {
  ADMIN @map("admin")
  MEMBER
}`;

const APP = {
  "package.json": {
    dependencies: { next: "15", express: "5", pg: "8", zustand: "5", helmet: "8", "passport-jwt": "4" },
  },
  "prisma/schema.prisma": SCHEMA,
  "app/page.tsx": "export default () => <p>{process.env.TITLE}</p>;",
  "server.js": '// Starts it.\nrequire("express")().get("/health", h);',
  "lib/a.js": "x;",
  Dockerfile: "# base\nFROM node:20\n",
  ".github/workflows/ci.yml": "on: push\nname: CI\n",
};

it("reads Prisma's models, relations and enums", async () => {
  const found = await explore(APP, "prisma-models");
  expect(found.values("entity")).toEqual({ Post: "id Int @id", User: "id Int @id, site String? @unique, role Role" });
  expect(found.values("relation")).toEqual({ "Post.author": "at most one User", "User.posts": "many Post" });
  expect(found.values("state")).toEqual({ Role: "ADMIN, MEMBER" });
  expect(found.places("User")).toEqual(["prisma/schema.prisma:6"]);
});

it("notes a Prisma model that is never closed, and reads the next", async () => {
  const found = await explore({ "a.prisma": "model A {\n id Int\nmodel B {\n id Int\n}" }, "prisma-models");
  expect(found.keys("entity")).toEqual(["B"]);
  expect(found.repo.whySkipped("a.prisma")).toContain("line 1");
});

it("counts the files of each language and cites a line of code", async () => {
  const found = await explore(APP, "languages");
  expect(found.values("language")).toEqual({ JavaScript: "2 files", Prisma: "1 file", TypeScript: "1 file" });
  expect(found.places("JavaScript")).toEqual(["server.js:2"]);
});

it("says of libraries and services only that they are declared", async () => {
  const found = await explore(APP, ["ui-libraries", "services", "safeguards"]);
  expect(found.values("ui")).toEqual({ zustand: "client state; declared as a dependency" });
  expect(found.values("service").PostgreSQL).toMatch(/Prisma datasource.*declared as a dependency/);
  expect([found.keys("auth"), found.keys("security")]).toEqual([["passport-jwt"], ["helmet"]]);
  expect([found.places("Dockerfile"), found.places(".github/workflows/ci.yml")].flat()).toEqual([
    "Dockerfile:2",
    ".github/workflows/ci.yml:2",
  ]);
});

it("names environment variables and never their values", async () => {
  const code = `const a = process.env.HOST || "tulip", b = process.env["PORT"]; // process.env.OLD
    const { MODE = "tulip", LEVEL: level, ...rest } = process.env;
    class A { key = \`\${import.meta.env.VITE_KEY}\`; }
    if (process.env.hasOwnProperty("x") ? 1 : 2) log("process.env.TEXT");`;
  const found = await explore({ "a.ts": code, ".env": "HIDDEN=tulip", "a.prisma": SCHEMA }, "env-vars");
  expect(found.keys("config")).toEqual(["DATABASE_URL", "HOST", "LEVEL", "MODE", "PORT", "VITE_KEY"]);
  expect(JSON.stringify(found.facts)).not.toContain("tulip");
});

const roles = readdirSync("agents")
  .map((name) => parse(readFileSync(`agents/${name}`, "utf8")))
  .filter(({ kind }) => kind === "explorer");

it("gives each packaged explorer facts of its own aspect, whichever starts first", async () => {
  const root = project(APP);
  const run = (order) => {
    const explorer = createExplorer(new Repo(root), sayIn("en"));
    return Promise.all(order.map(({ rules }) => explorer(rules)));
  };
  const results = await run(roles);
  const aspects = results.map(({ facts }) => [...new Set(facts.map(({ kind }) => `explorer:${aspectOfKind(kind)}`))]);
  expect(aspects).toEqual(roles.map(({ name }) => [name]));
  expect((await run(roles.toReversed())).toReversed()).toEqual(results);
  expect(roles.flatMap(({ rules }) => rules).sort()).toEqual(EXPLORE_RULES.toSorted());
});

it("keeps kinds and keys the same in Japanese", async () => {
  const [en, ja] = [await explore(APP, EXPLORE_RULES), await explore(APP, EXPLORE_RULES, "ja")];
  expect(ja.facts.map(({ kind, key }) => [kind, key])).toEqual(en.facts.map(({ kind, key }) => [kind, key]));
  expect(ja.values("language").JavaScript).toBe("2 ファイル");
});

it("suggests the nearest rule for a misspelt one", async () => {
  await expect(explore({}, "manifest")).rejects.toThrow('Did you mean "manifests"?');
});

it.each([
  ["a.py", "# Serves /api/*\nMAX_ITEMS = 5"],
  ["a.py", '"""\nReads data/*.csv\n"""\nMAX_ITEMS = 5'],
  ["a.py", "MAX_ITEMS = 5  # not MAX_ITEMS = 9\nMAX_PAGES = 100 // 4"],
  ["a.rb", "GLOB = %w[lib/*.rb]\nMAX_ITEMS = 5"],
  ["a.php", "<?php\n# Serves /api/*\nconst MAX_ITEMS = 5;"],
  ["a.ts", "const all = `/api/*`;\nconst MAX_ITEMS = 5; /* MAX_ITEMS = 9 */"],
])("tells limits from comments by the language of %s: %j", async (path, text) => {
  expect((await explore({ [path]: text }, "limits")).values("rule")).toEqual({ MAX_ITEMS: "max: 5" });
});
