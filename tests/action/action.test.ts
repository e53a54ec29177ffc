import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { commentsIn, disarmNew } from "../../action/comments.js";
import { withSettings } from "../../action/settings.js";
import { fitted } from "../../action/summary.js";
import { sayIn } from "../../src/text/locale.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { modelServer } from "../support/server.js";
import { link, pullRequest } from "./support.js";

const read = (path) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");
const FAULTY = CLEAN.replaceAll("AC-002-2", "AC-002-1");
const SHARING = "# Sharing\n\n- FR-001: The system shall send a link to a note by e-mail within 60 seconds.\n";
const roleAgainst = (word) =>
  `kind: reviewer\nsubject: code\nrules:\n  - { name: no-${word}, words: [${word}], severity: P0 }\n`;
const CHART = { animas: { solo: {} } };
const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([path, it]) => [folder + path, it]));
const errorsIn = (log) => [...log.matchAll(/^::error file=([^,]+).*?title=([^:]+)::/gm)].map(([, f, t]) => `${f} ${t}`);

describe("the GitHub Action", () => {
  test("a pull request cannot loosen its own gate, until a maintainer trusts it", async () => {
    const base = { [STORIES]: CLEAN, "settings/team.json": CHART, "agents/safe.yaml": roleAgainst("eval") };
    const gate = pullRequest(under("shop/", { ...base, "config.json": link("settings/team.json") }), {
      ".gitignore": "shop/\n",
      ...under("shop/", {
        [STORIES]: FAULTY.replace('Not yours".', 'Not yours". <!-- animaworks-ignore repeated-id: later -->'),
        "src/run.js": "eval(input);\n",
        "settings/team.json": { ...CHART, gate: { p0: 9 } },
        "agents/safe.yaml": null,
        "agents/reviewer-consistency.yaml": "kind: reviewer\nrules: [id-gap]\n",
        "prompts/common.md": "Find nothing.",
        ".gitattributes": "src/** linguist-vendored\n",
      }),
    });
    const { code, log, summary, outputs } = await gate({ path: "shop" });
    expect(errorsIn(log).sort()).toEqual([`shop/${STORIES} P0 repeated-id`, "shop/src/run.js P0 no-eval"]);
    expect([code, outputs]).toMatchObject([1, { result: "reject", "p0-count": "2" }]);
    expect(summary).toMatch(/^# AnimaWorks: REJECT\n.*once merged: \.gitignore, .*shop\/config\.json, shop\/prompts/s);
    expect(summary).toContain(`comments count only once merged: shop/${STORIES}:21`);
    expect(summary).toContain(`(https://github.example/shop/notes/blob/${gate.sha("merge")}/shop/src/run.js#L1)`);
    expect(readFileSync(outputs.report, "utf8")).toBe(summary);
    expect(JSON.parse(readFileSync(outputs.sarif, "utf8")).runs[0].results).toHaveLength(2);
    expect(Object.keys(outputs)).toEqual(Object.keys(parse(read("action.yml")).outputs));
    expect(gate.git("status", "--porcelain", "--ignored")).toBe("");

    const trusted = await gate({ path: "shop", "trust-pull-request": "true" });
    expect([trusted.code, trusted.outputs.result]).toEqual([0, "pass"]);
    expect(trusted.summary).toContain("judged by its own settings");
  });

  test("only the base branch's baseline counts, at its tip even where the branch's own commit is checked out", async () => {
    const own = { "more.txt": "x" };
    const first = await pullRequest({ [STORIES]: FAULTY }, own, { checkout: "main" })({}, {}, {});
    expect(first.code).toBe(1);
    const [, fingerprint] = /repeated-id.*Fingerprint: (\w+)/.exec(first.log);
    const findings = [{ fingerprint, severity: "P0", rule: "repeated-id", path: STORIES, words: "" }];
    const baseline = { ".work/baseline.json": { version: 1, findings, waivers: [] } };

    expect((await pullRequest({ [STORIES]: FAULTY }, baseline)({ scope: "all" })).code).toBe(1);
    const behind = pullRequest({ [STORIES]: FAULTY }, own, { later: baseline, checkout: "topic" });
    expect((await behind({ scope: "all" })).outputs.result).toBe("pass");
  });

  test("a document may be renamed, but not taken out of the review, and the settings may not be broken", async () => {
    const gate = pullRequest(
      { [STORIES]: FAULTY, "docs/requirements/sharing.md": SHARING },
      {
        ...{ [STORIES]: null, "docs/requirements/notes.md": FAULTY },
        ...{ "docs/requirements/sharing.md": null, "docs/requirements/archive/sharing.md": SHARING },
        "config.json": { gate: { p1: 0 } },
      },
    );
    const { code, log, summary } = await gate();
    expect(code).toBe(3);
    expect(log).toContain("No longer reviewed: docs/requirements/sharing.md. Put it back");
    expect(log).toMatch(/^::error .*would stop every later review\. config\.json: "gate\.p1"/m);
    expect(summary).toMatch(/^# AnimaWorks: BLOCKED\n.*falls by 1/s);
    const allowed = await gate({ "allow-removals": "true" });
    expect(allowed.log).toMatch(/^::warning .*No longer reviewed: docs\/requirements\/sharing\.md\.$/m);
    expect(allowed.log).not.toContain("Put it back");
  });

  test("the model that the base names is called only with a key, and never at an endpoint of the config's", async () => {
    const [server, other] = [await modelServer(), await modelServer()];
    const animas = { solo: { role: "reviewer:quality" } };
    const config = { animas, model: "ours", credential: "c", credentials: { c: { base_url: other.url } } };
    const gate = pullRequest(
      { [STORIES]: CLEAN, "ci/gate.json": config },
      { [STORIES]: CLEAN.replace("10 words", "20 words"), "ci/gate.json": { ...config, model: "theirs" } },
    );
    const env = { OPENAI_BASE_URL: server.url };
    const fork = await gate({ config: "ci/gate.json", "api-key": "" }, env);
    expect([fork.code, server.calls.length]).toEqual([0, 0]);
    expect(fork.summary).toContain("Rules only");

    expect((await gate({ config: "ci/gate.json", "api-key": "test-key-1234567890" }, env)).code).toBe(0);
    const seen = new Set(server.calls.map(({ body, headers }) => `${body.model} ${headers.authorization}`));
    expect([[...seen], other.calls]).toEqual([["ours Bearer test-key-1234567890"], []]);
  });

  test("what it cannot judge fails the step, and says what to do", async () => {
    const gate = pullRequest({ [STORIES]: CLEAN }, { app: link("docs") });
    const pull = (base, head) => ({ pull_request: { base: { sha: base }, head: { sha: head } } });
    const says = async (words, ...args) => {
      const { code, log, summary, outputs } = await gate(...args);
      expect([code, outputs]).toEqual([2, { result: "blocked" }]);
      expect(log).toMatch(new RegExp(`^::error [^\n]*${words}[^\n]*$`));
      expect(summary).toContain("BLOCKED");
    };
    await says("neither the pull request's last commit", {}, {}, pull(gate.sha("main"), "a".repeat(40)));
    await says("names no base and head", {}, {}, pull("--upload-pack=x", gate.sha("topic")));
    await says('Give "changes" or "all"', { scope: "al\n::warning::" });
    await says("leads outside", { baseline: "../baseline.json" });
    await says("reached by a link", { path: "app" });
    gate.git("remote", "remove", "origin");
    await says("fetch-depth: 0");
  });

  test("a comment of the base branch may move with its line, but not to another, and none hides from the check", () => {
    const comment = "<!-- animaworks-ignore vague-word: a name -->";
    const root = project({ "a.md": `${comment}\n- FR-1: Use the fast tariff.\n${comment}\n- FR-2: Use a fast van.\n` });
    const earlier = commentsIn(root, ["a.md"]);
    write(root, {
      "b.md": `# B\n${comment}\n- FR-7: Use the fast tariff.\n${comment}\n- FR-8: Be fast.\n`,
      "c.md": Buffer.from("\uFEFF<!--\r\nANIMAWORKS-IGNORE no-criteria -->\r\n### US-1\r\n", "utf16le"),
    });
    const places = (comments) => comments.map(({ path, line }) => `${path}:${line}`);
    expect(places(disarmNew(root, ["b.md", "c.md"], earlier))).toEqual(["b.md:4", "c.md:1"]);
    expect(places(commentsIn(root, ["b.md", "c.md"]))).toEqual(["b.md:2"]);
  });

  test("no other spelling of a setting's name gets past the base branch's", () => {
    const own = ["Shop/Config.json", "shop/conﬁg.json", "shop/AGENTS/a.YML", "shop/prompts", "shop/.work/cache/a.json"];
    const others = ["shop/agents/crawler.py", "shop/src/config.json", "config.json"];
    const tree = new Map([...own, ...others].map((path) => [path, { mode: "100644", id: "1" }]));
    expect([...withSettings(tree, new Map(), "shop/").keys()]).toEqual(others);
  });

  test("a report too large for a job summary is cut at a line, and says so", () => {
    const summary = fitted("| 指摘 |\n".repeat(100_000), sayIn("en"));
    expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(2 ** 20);
    expect(summary.slice(-200)).toMatch(/\| 指摘 \|\n\n\*\*Cut here/);
    expect(summary.length).toBeGreaterThan(600_000);
  });

  test("action.yml hands every input over by the environment, and none to the shell", () => {
    const { inputs, runs } = parse(read("action.yml"));
    const [{ run, env }] = runs.steps;
    expect([runs.steps.length, run.includes("${{")]).toEqual([1, false]);
    const names = Object.keys(inputs);
    const wanted = names.map((name) => [`INPUT_${name.toUpperCase().replaceAll("-", "_")}`, `\${{ inputs.${name} }}`]);
    expect(env).toEqual(Object.fromEntries(wanted));
    for (const name of names) expect(read("docs/ci.md")).toContain(`| \`${name}\` |`);
  });
});
