import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bookshop } from "../support/cli.js";
import { call, commandsIn } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { authorServer, block, forgetting, using, WORDS } from "./support.js";

const requirementsIn = (root) =>
  existsSync(join(root, "docs/requirements")) ? readdirSync(join(root, "docs/requirements")) : [];

describe("from a goal to a plan", () => {
  it.each([
    ["an empty project", "en", project, ["US-001", "US-002"]],
    ["an empty project", "ja", project, ["US-001", "US-002"]],
    ["an existing project", "en", bookshop, ["US-008", "US-009"]],
    ["an existing project", "ja", bookshop, ["US-008", "US-009"]],
  ])(
    "asks, drafts, is rejected, rewrites, is approved and organizes, in %s (%s)",
    async (_, locale, make, [first, second]) => {
      const root = make();
      const read = (path) => readFileSync(join(root, path), "utf8");
      const { goal, criteria, questions } = WORDS[locale];
      const [kept, forgotten] = Object.keys(criteria);
      const server = await authorServer({ writer_stories: forgetting(forgotten) }, locale);
      const op = using(root, server, { locale });
      const before = requirementsIn(root);

      const asking = await op("run", { goal });
      expect(asking).toMatchObject({ status: "needs_input", requests: [{ kind: "question" }, { kind: "question" }] });
      write(root, { ".work/03_questions.md": read(".work/03_questions.md").replace("[ ] 2.", "[x] 2.") });
      expect((await op("resume")).requests.map(({ options }) => options)).toEqual([questions[1].options]);
      await op("answer", { words: ["Q-002", "Half", "each"] });

      const offered = await op("resume");
      expect(offered).toMatchObject({
        status: "needs_input",
        gate_decision: { result: "pass", p0_count: 0, p1_count: 0 },
      });
      expect(offered).toMatchObject({ requests: [{ kind: "promotion" }], draft: { send_backs: 1, promoted: false } });
      expect(requirementsIn(root)).toEqual(before);
      const written = server
        .of("writer_stories")
        .map((request) => JSON.parse(block(request, "stories to write")[0]).title);
      expect(written.toSorted()).toEqual([kept, forgotten, forgotten].toSorted());
      expect(block(server.of("planner_reply")[0], "answers").join()).toMatch(
        new RegExp(`${questions[0].options[1]}.*Half each`),
      );
      expect(read(".work/04_story_map.md")).toContain("n0 --> n1");

      const paid = server.calls.length;
      const done = await op.approve(offered);
      expect(done).toMatchObject({ status: "ok", gate_decision: { result: "pass" }, draft: { promoted: true } });
      expect(server.calls.slice(paid).map(({ body }) => body.response_format.json_schema.name)).toEqual([
        "organizer_report",
      ]);
      const [path] = done.draft.paths;
      expect(`${offered.draft.change}`.match(/^\+(?!\+\+).*/gm).map((line) => line.slice(1))).toEqual(
        read(path).trimEnd().split("\n"),
      );
      const { documents } = await call(root, "spec");
      expect(documents.find((it) => it.path === path)).toMatchObject({
        format: "animaworks",
        stories: [{ id: first }, { id: second, criteria: [{ id: `AC-${second.slice(3)}-1` }, {}] }],
        requirements: [{ id: "NFR-001" }, {}, {}, {}],
      });
      expect((await call(root, "review", { files: [path] })).gate_decision).toMatchObject({
        result: "pass",
        p1_count: 0,
      });

      const relation = { from_node_id: second, to_node_id: first, relation_type: "depends_on" };
      const diff = done.diffs.find(({ type }) => type === "relation");
      expect(diff.change).toMatchObject(relation);
      await op("approve", { ids: [diff.diff_id] });
      expect(await op("plan")).toMatchObject({ nodes: [{ id: first }, { id: second }], relations: [relation] });

      const labels = (await op("why", { id: first, direction: "ancestors" })).story.map(({ label }) => label);
      expect(labels).toEqual(expect.arrayContaining([`goal: ${goal}`, `answer: ${questions[0].options[1]}`]));
      expect((await op("verify", { all: true })).ok).toBe(true);
    },
  );

  it("tells phases 2 to 4 of the entities and endpoints that the explorers found, and of the older requirements", async () => {
    const server = await authorServer();
    const { facts } = await using(bookshop(), server)("run", { goal: WORDS.en.goal, yes: true });
    const names = facts
      .filter(({ kind }) => kind === "entity" || kind === "endpoint")
      .map(({ kind, key }) => `${kind} ${key}`);
    expect(names).toEqual(expect.arrayContaining(["entity Order", "endpoint POST /api/orders"]));
    for (const kind of ["interviewer_reply", "planner_reply", "writer_stories", "writer_nfrs"]) {
      const [{ text }] = server.of(kind);
      for (const name of names) expect(text, kind).toContain(name);
      expect(text, kind).toMatch(/non-goal .*Returns after dispatch/);
    }
  });

  it("exits 4 while it waits, and 0 once the files are written, saying each time what to do", async () => {
    const server = await authorServer();
    const cli = commandsIn(project(), server.env);
    const asking = await cli("run", WORDS.en.goal, "--model", "m");
    expect([asking.code, asking.stdout]).toEqual([
      4,
      expect.stringMatching(/1\. 30 days \(recommended\).*animaworks answer Q-001/s),
    ]);
    const offering = await cli("resume", "--yes");
    expect([offering.code, offering.stdout]).toEqual([
      4,
      expect.stringMatching(/│ \+#### US-001.*Assumed, not confirmed:.*30 days/s),
    ]);
    await cli("approve", /animaworks approve (\w+)/.exec(offering.stdout)[1]);
    const done = await cli("resume");
    expect([done.code, done.stdout]).toEqual([
      0,
      expect.stringContaining("Wrote docs/requirements/order-returns-stories.md."),
    ]);
    expect(cli.read("docs/requirements/order-returns-stories.md")).toMatch(/## Assumptions.*Q-001.*30 days/s);
  });

  it.each([[["run", "a goal"]], [["run", "--from-code"]], [["review", "--fix"]]])(
    "exits 2 on %j with no model, and says how to name one",
    async (args) => {
      const cli = commandsIn(bookshop());
      const { code, stderr } = await cli(...args);
      expect([code, stderr]).toEqual([2, expect.stringContaining("--model NAME")]);
      expect(existsSync(join(cli.root, ".work/runs"))).toBe(false);
    },
  );

  it("estimates a goal without calling a model or writing anything", async () => {
    const [root, server] = [bookshop(), await authorServer()];
    const { rows } = await using(root, server)("estimate", { command: "run", goal: "returns" });
    expect(rows.map(({ anima }) => anima)).toEqual(
      expect.arrayContaining(["interviewer", "story-lead", "writer", "quality"]),
    );
    expect([server.calls.length, existsSync(join(root, ".work"))]).toEqual([0, false]);
  });
});
