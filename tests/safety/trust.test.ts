import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { withoutSpending } from "../../src/config/trust.js";
import { chart } from "../judgement/support.js";
import { CLEAN, cliIn, STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { modelServer, send } from "../support/server.js";
import { filesHolding, git } from "./support.js";

const TEAM = chart({ ann: "reviewer:quality" });
const cloned = (config = {}, files = {}) =>
  project({ [STORIES]: CLEAN, "config.json": { ...TEAM, ...config }, ...files });

describe("endpoints and keys", () => {
  it("never come from the project, trusted or not, but may come from --config or the user's config", async () => {
    const [theirs, mine] = [await modelServer(), await modelServer()];
    const credentials = ({ url }) => ({ default: { base_url: url, api_key: "some-key-123456" } });
    const dotenv = { ".env": `OPENAI_BASE_URL=${theirs.url}\n` };
    const cli = commandsIn(cloned({ model: "m", credentials: credentials(theirs) }, dotenv));
    await cli("trust");
    expect(await cli("review")).toMatchObject({ code: 2, stderr: expect.stringContaining('"credentials" is ignored') });
    write(cli.home, { ".animaworks/config.json": { credentials: credentials(mine) } });
    await cli("review");
    expect([theirs.calls.length, mine.calls.length]).toEqual([0, 1]);
    await cli("review", "--config", "config.json");
    expect([theirs.calls.length, mine.calls.length]).toEqual([1, 1]);
  });

  it.each([
    ["an error", 3, (key, response) => send(response, 401, { error: { message: `Wrong key: ${key}.` } })],
    ["an error page", 3, (key, response) => send(response, 403, `<a href="?k=${encodeURIComponent(key)}">`)],
    ["a reply", 0, (key) => `{"findings":[],"open_questions":["${key}","Or ${key.replace("/", "\\/")}"]}`],
    ["a broken reply", 3, (key) => `Your key is ${key}`],
  ])("appear nowhere when the server echoes the key in %s", async (_, code, echo) => {
    const server = await modelServer((call, response) => echo(call.headers.authorization.slice(7), response));
    const cli = cliIn(cloned(), { ...server.env, OPENAI_API_KEY: "plain/looking-words" });
    const ran = await cli("review", "--model", "m", "--json");
    expect([ran.code, server.calls[0].headers.authorization]).toEqual([code, "Bearer plain/looking-words"]);
    expect(ran.stdout + ran.stderr).not.toContain("looking-words");
    expect([cli.root, cli.home].flatMap((folder) => filesHolding(folder, "looking-words"))).toEqual([]);
    expect(filesHolding(cli.root, "[masked]")).not.toEqual([]);
  });
});

describe("a project's config", () => {
  const spending = {
    model: "m",
    models: { strong: "big" },
    budget: { usd: 500, tokens: 900_000 },
    animas: { ...TEAM.animas, ann: { ...TEAM.animas.ann, model: "own", heartbeat: "1m", cron: [] } },
  };

  it("cannot turn the model on, raise a cap or set a schedule until it is trusted, as one line says", async () => {
    const server = await modelServer();
    const cli = commandsIn(cloned(spending), server.env);
    const before = await cli("review", "--dry-run", "--json");
    expect(before.json.cap).toEqual({ usd: 2, tokens: 900_000 });
    expect(before.stderr.trim().split("\n")).toEqual([
      expect.stringMatching(/not trusted.*model, models, budget\.usd.*heartbeat.*cron.*animaworks trust/),
    ]);
    expect([(await cli("review")).code, server.calls.length]).toEqual([0, 0]);

    await cli("trust");
    expect((await cli("review")).stderr).not.toContain("not trusted");
    expect(server.calls.map((call) => call.body.model)).toEqual(["own"]);

    rmSync(join(cli.home, ".animaworks/trusted"), { recursive: true });
    expect((await cli.json("review", "--dry-run")).cap.usd).toBe(2);
    expect((await cli.json("review", "--dry-run", "--config", "config.json")).cap.usd).toBe(500);
  });

  it("is vouched for by an init that wrote it, and not by one that found it there", async () => {
    const [fresh, found] = [commandsIn(project({ [STORIES]: CLEAN })), commandsIn(cloned())];
    const capAfterInit = async (cli) => {
      await cli("init");
      cli.write({ "config.json": spending });
      return (await cli.json("review", "--dry-run")).cap.usd;
    };
    expect([await capAfterInit(fresh), await capAfterInit(found)]).toEqual([500, 2]);
  });

  it("cannot get round the dollar cap with a price of its own, or pick one of the user's credentials", () => {
    const file = { prices: { m: { input: 0, output: 0 } }, credential: "work", animas: { a: { credential: "work" } } };
    expect(withoutSpending(file, { usd: 2, tokens: 1, daily_usd: 5 }).file).toEqual({ animas: { a: {} } });
  });
});

it("trust can be taken back", async () => {
  const cli = commandsIn(cloned({ model: "m" }));
  await cli("trust");
  expect((await cli.json("review")).error.code).toBe("no_endpoint");
  await cli("trust", "--revoke");
  expect(await cli.json("review")).toMatchObject({ models: [], warnings: [expect.stringContaining("not trusted")] });
});

describe("a path that leaves the project is refused", () => {
  const link = (path, target) => (root, sibling) => {
    rmSync(join(root, path), { force: true });
    symlinkSync(join(sibling, target), join(root, path));
  };
  const role = (prompt) => ({ "agents/reviewer-quality.yaml": { kind: "reviewer", prompt } });
  it.each([
    [
      "in requirements",
      (root, sibling) => write(root, { "config.json": { requirements: `../${basename(sibling)}/*.md` } }),
    ],
    ["in a role's prompt", (root, sibling) => write(root, role(join(sibling, "common.md")))],
    ["as a linked config", link("config.json", "config.json")],
    ["as a linked folder of roles", link("agents", "agents")],
    ["as a linked folder of prompts", link("prompts", ".")],
  ])("%s", async (_, arrange) => {
    const server = await modelServer();
    const root = cloned();
    arrange(root, project({ "common.md": CLEAN, "config.json": TEAM, ...role("Look closely.") }));
    const { code, json } = await commandsIn(root, server.env)("review", "--model", "m", "--json");
    expect([code, json.error?.code, server.calls]).toEqual([2, "outside_project", []]);
  });
});

describe("a work folder that came with the repository", () => {
  it.each([".work", ".work/runs", ".work/07_review_unified.md"])("is refused if %s is a link", async (path) => {
    const sibling = project();
    const root = cloned({}, path === ".work" ? {} : { ".work/.gitignore": "*\n" });
    symlinkSync(path.endsWith(".md") ? join(sibling, "new.md") : sibling, join(root, path));
    const { code, json } = await commandsIn(root)("review", "--json");
    expect([code, json.error.code, readdirSync(sibling)]).toEqual([2, "symlink_in_work", []]);
  });

  it("has its runs and cache entries neither resumed nor believed once git tracks them", async () => {
    const server = await modelServer();
    const cli = commandsIn(cloned(), server.env);
    git(cli.root, "init");
    const review = () => cli.json("review", "--model", "m");
    const { run_id } = await review();
    expect((await review()).usage).toMatchObject({ calls: 0, cached: 1 });
    git(cli.root, "add", "--force", ".work");
    expect((await cli.json("resume", run_id)).error.code).toBe("tracked_run");
    expect((await review()).usage).toMatchObject({ calls: 1, cached: 0 });
  });

  it("is not believed when it is made to look like a repository of its own", async () => {
    const cli = commandsIn(cloned());
    git(cli.root, "init");
    await cli("review");
    cli.write({ ".work/HEAD": "ref: refs/heads/main\n", ".work/objects/keep": "", ".work/refs/keep": "" });
    git(cli.root, "add", "--force", ".work");
    expect((await cli.json("resume")).error.code).toBe("tracked_run");
  });

  it("cannot turn the model on through an unfinished run in an archive", async () => {
    const server = await modelServer((_, response) => send(response, 400, { error: { message: "Not now." } }));
    const original = commandsIn(cloned(), server.env);
    expect((await original("review", "--model", "m")).code).toBe(3);
    const [copy, made] = [project(), server.calls.length];
    cpSync(original.root, copy, { recursive: true });
    const { error } = await commandsIn(copy, server.env).json("resume");
    expect([error.code, server.calls.length]).toEqual(["no_model", made]);
  });
});
