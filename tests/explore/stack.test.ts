import { expect, it } from "vitest";
import { find as findUncovered } from "../../src/checks/explore/rules/uncovered.js";
import { Shared, Survey } from "../../src/checks/explore/survey.js";
import { Repo } from "../../src/repo/repo.js";
import { sayIn } from "../../src/text/locale.js";
import { cliIn } from "../support/cli.js";
import { project } from "../support/project.js";
import { explore } from "./support.js";

it("reads .NET projects with central versions, and builds the solution once", async () => {
  const found = await explore(
    {
      "Shop.sln": "Microsoft Visual Studio Solution File",
      "global.json": { sdk: { version: "8.0.100" } },
      "locales/global.json": "not JSON",
      "Directory.Packages.props": `<Project><PropertyGroup><Ef>8.0.4</Ef></PropertyGroup><ItemGroup>
        <PackageVersion Include="Dapper" Version="$(Ef)" /><PackageVersion Include="Unused" Version="1" /></ItemGroup></Project>`,
      "src/Api/Api.csproj": `<Project Sdk="Microsoft.NET.Sdk.Web">
        <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
        <ItemGroup Condition="'$(A)' > '1'"><PackageReference Include="Dapper" />
        <PackageReference Include="Npgsql"><Version>8.0.1</Version></PackageReference></ItemGroup></Project>`,
      "src/Api/Program.cs": "var app = WebApplication.Create();",
    },
    ["manifests", "commands", "uncovered", "services"],
  );
  expect(found.values("dependency")).toEqual({ Dapper: "8.0.4", "Microsoft.NET.Sdk.Web": "", Npgsql: "8.0.1" });
  expect(found.values("runtime")).toEqual({ dotnet: "net8.0", "dotnet-sdk": "8.0.100" });
  expect(found.values("script")).toEqual({ build: "dotnet build", test: "dotnet test" });
  expect([found.keys("uncovered"), found.keys("service")]).toEqual([["ASP.NET", "C#"], ["PostgreSQL"]]);
  expect(found.repo.skipped).toEqual([]);
});

it("reads setup.py and setup.cfg without running them", async () => {
  const found = await explore(
    {
      "setup.py": `NEEDS = ["flask[async]>=3",  # "old"\n  'six']\nsetup(name="shop", install_requires=NEEDS,
        tests_require=open("tests.txt").read(), extras_require={"dev": ["pytest"], "all": EXTRAS["dev"]}, python_requires=">=3.9")`,
      "b/setup.cfg": "[metadata]\nname = b\n[options]\ninstall_requires =\n  redis>=5\n  celery\nzip_safe = no\n",
    },
    "manifests",
  );
  expect(found.values("dependency")).toEqual({ celery: "", flask: ">=3", pytest: "", redis: ">=5", six: "" });
  expect(found.values("runtime")).toEqual({ python: ">=3.9" });
});

it("reads Gradle's catalogs, variables and toolchain", async () => {
  const found = await explore(
    {
      gradlew: "#!/bin/sh",
      "gradle.properties": "jwtVersion=0.12.3",
      "gradle/libs.versions.toml": `[versions]\nk = "2.3"\n[libraries]\nktor = { module = "io.ktor:ktor-server-core", version.ref = "k" }
h2 = "com.h2database:h2:2.2"\n[plugins]\nboot = { id = "org.springframework.boot", version = "3.2.0" }`,
      "build.gradle.kts": `plugins { kotlin("jvm") version "1.9.0" }\nkotlin { jvmToolchain(21) }
        implementation("io.jsonwebtoken:jjwt:$jwtVersion")\nimplementation(group = "a", name = "b", version = "1")`,
      "app/build.gradle.kts": "implementation(libs.ktor)",
    },
    ["manifests", "commands"],
  );
  expect(found.values("dependency")).toMatchObject({
    b: "1",
    h2: "2.2",
    jjwt: "0.12.3",
    "org.jetbrains.kotlin.jvm": "1.9.0",
  });
  expect(found.values("framework")).toEqual({ "ktor-server-core": "2.3", "org.springframework.boot": "3.2.0" });
  expect(found.values("runtime")).toEqual({ java: "21" });
  expect(found.values("script")).toEqual({ build: "./gradlew build", test: "./gradlew test" });
});

it("takes versions from a Maven parent, even one that is its own parent", async () => {
  const parent = (path) => `<parent><artifactId>top</artifactId><relativePath>${path}</relativePath></parent>`;
  const list = (inner) => `<dependencies><dependency><artifactId>h2</artifactId>${inner}</dependency></dependencies>`;
  const found = await explore(
    {
      "pom.xml": `<project>${parent(".")}<artifactId>top</artifactId><properties><v>2.2</v></properties>
        <dependencyManagement>${list(`<version>\${v}</version>`)}</dependencyManagement></project>`,
      "web/pom.xml": `<project>${parent("../pom.xml")}${list("")}</project>`,
    },
    "manifests",
  );
  expect(found.values("dependency").h2).toBe("2.2");
});

it("lists the tasks of a Makefile and of Composer, and the usual commands of a Python project", async () => {
  const found = await explore(
    {
      Makefile:
        "CC := gcc\n.PHONY: test\ntest: lint ## checks\n\t@echo go\n\t@go test -race\nall: test\nmain.o: main.c\n",
      "php/composer.json": { scripts: { test: ["phpunit", "phpstan"], "post-install-cmd": "x" } },
      "py/requirements/dev.txt": "pytest",
      "py/uv.lock": "version = 1",
    },
    "commands",
  );
  expect(found.values("script")).toEqual({
    "make all": "test",
    "make test": "go test -race",
    "test (php)": "phpunit && phpstan",
    "test (py)": "uv run pytest",
  });
});

it("names the frameworks and the substantial languages that no rule reads", async () => {
  const scripts = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`m${i}.js`, "run();"]));
  const found = await explore(
    {
      ...scripts,
      "tool.lua": "print(1)",
      "package.json": { dependencies: { koa: "2", express: "5", sequelize: "6" } },
      "go.mod": "require github.com/labstack/echo/v4 v4.1.0",
    },
    "uncovered",
  );
  expect(found.keys("uncovered")).toEqual(["Echo", "Koa", "Sequelize"]);
});

it("stops naming a framework or a language for just what a rule says that it reads", () => {
  const root = project({
    "package.json": { dependencies: { koa: "2", next: "15" } },
    "main.rs": "fn main() {}",
  });
  const named = (covered) =>
    findUncovered(new Survey(new Shared(new Repo(root), sayIn("en"))), covered).facts.map(
      ({ key, value }) => `${key}: ${value}`,
    );
  expect(named([])).toEqual([
    "Rust: no rule reads this language's code",
    "Koa: no rule reads its routes",
    "Next.js: no rule reads its routes",
    "Next.js: no rule reads its pages",
  ]);
  expect(named(["Rust code", "Koa routes", "Next.js pages"])).toEqual(["Next.js: no rule reads its routes"]);
});

it("does not name the frameworks that the packaged rules read", async () => {
  const npm = "express fastify hono @nestjs/core next @sveltejs/kit react-router @tanstack/react-router vue-router";
  const names = `${npm} nuxt @prisma/client typeorm drizzle-orm mongoose`.split(" ");
  const found = await explore(
    {
      "package.json": { dependencies: Object.fromEntries(names.map((name) => [name, "1"])) },
      "requirements.txt": "fastapi\nflask\ndjango\nsqlalchemy\nsqlmodel",
      "go.mod": "require github.com/gin-gonic/gin v1.0.0\nrequire gorm.io/gorm v1.0.0",
      "build.gradle": 'implementation "a:spring-boot-starter-web"\nimplementation "a:spring-boot-starter-data-jpa"',
      Gemfile: 'gem "rails"',
      "composer.json": { require: { "laravel/framework": "11" } },
    },
    "uncovered",
  );
  expect(found.values("uncovered")).toEqual({ Nuxt: "no rule reads its routes" });
});

it("finds services and queues in packages, settings, compose files and code", async () => {
  const found = await explore(
    {
      "package.json": { dependencies: { bullmq: "5" } },
      "jobs.ts": 'const mail = new Queue("mail");\n// new Queue("old")',
      "compose.yml": "services:\n  a:\n    image: bitnami/redis:7\n  # image: mongo\n  b:\n    image: me/shop",
      "application.properties": "spring.datasource.url=jdbc:mysql://db/shop?password=tulip",
    },
    ["services", "queues"],
  );
  expect([found.keys("service"), found.keys("queue")]).toEqual([
    ["MySQL", "Redis"],
    ["BullMQ", "mail"],
  ]);
  expect(JSON.stringify(found.facts)).not.toContain("tulip");
});

it("lists the operations of GraphQL schemas, and none of a client or a comment", async () => {
  const found = await explore(
    {
      "a.graphql": 'type Query {\n  "Text."\n  books(first: Int): [Book!]!\n  _empty: String\n}\ntype Book { id: ID }',
      "b.ts": `// gql\`type Query { old: Int }\`\nconst s = gql\`\n  input In { \${base} }\n  extend type Mutation { lend: Int }\n\`;\ngql\`query { books }\``,
      "broken.gql": "type Query {",
    },
    "graphql",
  );
  expect(found.values("operation")).toEqual({ "mutation lend": "Int", "query books": "(first: Int) → [Book!]!" });
  expect([found.places("query books"), found.places("mutation lend")].flat()).toEqual(["a.graphql:3", "b.ts:4"]);
  expect(found.repo.whySkipped("broken.gql")).toMatch(/broken GraphQL/);
});

it("loads the GraphQL parser in the built command too", async () => {
  const cli = cliIn(project({ "a.js": "run();", "a.graphql": "type Query { books: Int }" }));
  expect((await cli("explore", "--json")).stdout).toContain('"query books"');
});

it("names the environment variables of every language, and never their defaults", async () => {
  const found = await explore(
    {
      "a.py": `"""os.getenv("TEXT")"""\nx = os.environ["PY_A"] + os.getenv(\n  "PY_B", "tulip")
class S(BaseSettings):\n  model_config = SettingsConfigDict(env_prefix="app_")\n  port: int = 1\n  key: str = Field("tulip", alias="PY_KEY")`,
      "a.go": 'package a\nvar x = os.Getenv("GO_A") // os.Getenv("OLD")',
      "A.java": 'class A { String x = System.getenv("JAVA_A"); }',
      "a.rb": 'ENV.fetch("RB_A", "tulip") + ENV["RB_B"] + ENV.to_h',
      "a.php": "<?php return ['a' => env('PHP_A', 'tulip'), 'b' => $_ENV['PHP_B']];",
      "application.yml": `url: \${SPRING_A:tulip}\nother: \${server.port}\n# \${OLD}`,
    },
    "env-vars",
  );
  expect(found.keys("config").join(" ")).toBe("APP_PORT GO_A JAVA_A PHP_A PHP_B PY_A PY_B PY_KEY RB_A RB_B SPRING_A");
  expect(JSON.stringify(found.facts)).not.toContain("tulip");
});

it("says which safeguards were looked for and not found, unless there is no code", async () => {
  const bare = await explore({ "a.js": "// TODO: rate limiting\nconsole.log(author, delimiter);" }, "safeguards");
  expect(bare.keys("not_found").join(", ")).toBe(
    "CI, authentication, caching, deployment, logging, monitoring, rate limits, tests",
  );
  expect((await explore({ "README.md": "# Plan" }, "safeguards")).facts).toEqual([]);
});

it("calls no safeguard absent that a built-in, a file or the project's own code provides", async () => {
  const found = await explore(
    {
      "user.rb": "has_secure_password",
      "api.php": "<?php Route::middleware('throttle:60,1');",
      "a.py": "log = logging.getLogger()\nclass PageCache: pass",
      "go.mod": "require github.com/prometheus/client_golang v1.0.0",
      "a_test.go": "package a",
      ".gitlab-ci.yml": "ship:\n  script: make deploy",
    },
    "safeguards",
  );
  expect(found.keys("not_found")).toEqual([]);
  expect([found.keys("auth"), found.keys("security"), found.keys("performance")].flat()).toEqual([
    "has_secure_password",
    "Laravel throttle",
    "caching (unconfirmed)",
  ]);
});
