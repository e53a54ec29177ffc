import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sourceFile } from "../../src/repo/cite.js";
import { Work } from "../../src/run/work.js";
import { lastModelWork } from "../../src/swarm/kept.js";
import { bookshop, CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { authorServer, block, NO_QUESTIONS, story, using, WORDS } from "./support.js";

const SPEC = ".kiro/specs/notes/requirements.md";
const KIRO = `# Requirements Document

## Requirements

### Requirement 1

**User Story:** As a writer, I want to save a note, so that I can read it later.

#### Acceptance Criteria

1. WHEN I save a note THEN the system SHALL respond quickly
2. IF the note is empty THEN the system SHALL show the error "Write something"

### Requirement 2

**User Story:** As a writer, I want to delete a note,   so that my list stays short.

#### Acceptance Criteria

1. WHEN I delete a note THEN the system SHALL remove it from my list
2. IF the note is not mine THEN the system SHALL show the error "Not yours"
`;
const MENDED = KIRO.replace("quickly", "within 500 ms");

const passagesIn = ({ text }) =>
  [...text.matchAll(/<data name="passage ([^"]+)">\n(.*?)\n<\/data>/gs)].map(([, name, body]) => ({ name, body }));
const rewriting = (change) => (request) => ({
  edits: passagesIn(request).flatMap(({ name, body }) =>
    change(body) === body ? [] : { passage: name, lines: change(body).split("\n") },
  ),
});

async function fixing(files, change = (body) => body.replace("quickly", "within 500 ms")) {
  const root = project(files);
  const server = await authorServer({ ...NO_QUESTIONS, writer_edits: rewriting(change) });
  const op = using(root, server);
  const bytes = (path = SPEC) => readFileSync(join(root, path));
  return { root, server, op, bytes, read: (path) => bytes(path).toString(), result: await op("review", { fix: true }) };
}

describe("review --fix", () => {
  it("rewrites only the story at fault, in the document's own format, and only on approval", async () => {
    const { result, op, read, server } = await fixing({ [SPEC]: KIRO });
    expect(result).toMatchObject({
      status: "needs_input",
      requests: [{ kind: "promotion" }],
      draft: { paths: [SPEC] },
    });
    expect(result.draft.change.match(/^[-+]\d.*/gm)).toEqual([
      expect.stringMatching(/^-.*quickly/),
      expect.stringMatching(/^\+.*500 ms/),
    ]);
    expect(
      server
        .of("writer_edits")
        .flatMap(passagesIn)
        .filter(({ body }) => body.includes("Requirement 2")),
    ).toEqual([]);
    expect([read(), read(".work/05_user_stories.md")]).toEqual([KIRO, MENDED]);

    const paid = server.calls.length;
    const done = await op.approve(result);
    expect([read(), server.calls.length]).toEqual([MENDED, paid]);
    expect([result, done].map(({ findings }) => findings.some(({ rule }) => rule === "vague-word"))).toEqual([
      true,
      false,
    ]);
  });

  it("does not make the writer copy pages of notes that follow a story's criteria", async () => {
    const notes = `#### Dev Notes\n\n${"A line of notes.\n".repeat(40)}\n### Requirement 2`;
    const { result, op, read, server } = await fixing({ [SPEC]: KIRO.replace("### Requirement 2", notes) });
    expect(server.of("writer_edits").flatMap(passagesIn)[0].body).toMatch(/^### Requirement 1.*Write something"$/s);
    await op.approve(result);
    expect(read()).toBe(MENDED.replace("### Requirement 2", notes));
  });

  it("turns a reject into a pass", async () => {
    const criteria = /#### Acceptance Criteria\n\n- \*\*AC-002.*?\n\n/s.exec(CLEAN)[0];
    const { result, op, read } = await fixing(
      { [STORIES]: CLEAN.replace(criteria, "") },
      (body) => `${body}\n\n${criteria.trimEnd()}`,
    );
    expect(result.gate_decision.result).toBe("reject");
    expect((await op.approve(result)).gate_decision.result).toBe("pass");
    expect(read(STORIES)).toBe(CLEAN);
  });

  it("opens for a comment only the story that it names, in no other document", async () => {
    const vague = CLEAN.replace("I want to save a note", "I want to save a note quickly");
    const { result, op, server } = await fixing({ [SPEC]: KIRO, [STORIES]: vague });
    expect(result.draft.paths).toHaveLength(2);
    const before = server.of("writer_edits").length;
    await op.reject(result, { comment: "requirement 2 should allow 1 undo" });
    const asked = server.of("writer_edits").slice(before).flatMap(passagesIn);
    expect(asked.map(({ body }) => body.split("\n")[0])).toEqual(["### Requirement 2"]);
  });

  it("never overwrites a file that was edited meanwhile", async () => {
    const { result, op, root, read } = await fixing({ [SPEC]: KIRO });
    write(root, { [SPEC]: `${KIRO}\nA new thought.\n` });
    expect(await op.approve(result)).toMatchObject({ status: "blocked", draft: { promoted: false } });
    expect(read()).toBe(`${KIRO}\nA new thought.\n`);
  });

  it.each([
    ["CRLF and a BOM", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}\n「メモ」\n`, "utf16le")],
  ])("saves a file with %s as it was saved", async (_, save) => {
    const { result, op, bytes } = await fixing({ [SPEC]: save(KIRO) });
    await op.approve(result);
    expect(bytes()).toEqual(save(MENDED));
  });

  it("keeps a secret in the file, and out of the prompts, the drafts and the log", async () => {
    const secret = `sk-${"a1B2".repeat(10)}`;
    const withSecret = (text) => text.replace("## Requirements", `The test key is ${secret}.\n\n## Requirements`);
    const { result, op, read, server } = await fixing({ [SPEC]: withSecret(KIRO) });
    await op.approve(result);
    expect(read()).toBe(withSecret(MENDED));
    const seen = [
      ...server.calls.map(({ text }) => text),
      ...["05_user_stories.md", "05_change.diff", `runs/${result.run_id}/events.jsonl`].map((it) =>
        read(`.work/${it}`),
      ),
    ];
    expect(seen.join()).not.toContain(secret);
  });

  it.each([
    ["silences the finding", (body) => `<!-- animaworks-ignore vague-word: fine -->\n${body}`, "not silence it"],
    ["adds HTML", (body) => body.replace("quickly", "<img src=x>"), "must not add HTML"],
    ["drops the id", (body) => body.replace("Requirement 1", "Saving"), "must keep its id"],
    ["hides the next story", (body) => `${body}\n\n\`\`\``, "broke the document"],
  ])("leaves out a rewrite that %s", async (_, change, warning) => {
    const { result, read } = await fixing({ [SPEC]: KIRO }, (body) => (body.includes("quickly") ? change(body) : body));
    expect(result).toMatchObject({ requests: [], draft: { paths: [] } });
    expect([result.warnings.join(), read()]).toEqual([expect.stringContaining(warning), KIRO]);
  });

  it("calls no writer when there is nothing to mend", async () => {
    const { result, server } = await fixing({ [STORIES]: CLEAN });
    expect([result.status, result.warnings, server.of("writer_edits")]).toEqual([
      "ok",
      [expect.stringContaining("nothing for the writer")],
      [],
    ]);
  });
});

it("a run from a goal does not overrule what a model found in the project's own requirements", async () => {
  const evidence = [{ path: STORIES, line: 7, quote: "I want to save a note" }];
  const finding = { severity: "P2", category: "missing", description: "No limit on length", evidence };
  const server = await authorServer({
    reviewer_reply: ({ text }) => ({ findings: text.includes(`name="${STORIES}"`) ? [finding] : [] }),
  });
  const root = project({ [STORIES]: CLEAN });
  await using(root, server)("review");
  await using(root, server)("run", { goal: WORDS.en.goal, yes: true });
  const { findings } = lastModelWork(new Work(root), () => sourceFile(STORIES, CLEAN));
  expect(findings.map(({ claim }) => claim.description)).toEqual([finding.description]);
});

describe("run --from-code", () => {
  it("drafts a story for what the code does, cited, and drops one whose citation is invented", async () => {
    const server = await authorServer({
      planner_reply(request) {
        const { evidence } = block(request, "what the code does")
          .map((line) => JSON.parse(line))
          .find(({ key }) => key === "POST /api/orders");
        const invented = [{ ...evidence[0], quote: "router.post('/refunds')" }];
        const stories = [
          story("a", "Order", "place an order", "I get my books", { evidence }),
          story("b", "Refund", "get a refund", "I am repaid", { evidence: invented }),
        ];
        return { ...WORDS.en.map, epics: [{ title: "Orders", stories }] };
      },
    });
    const op = using(bookshop(), server);
    const offered = await op("run", { fromCode: true });
    const { draft, facts, warnings } = offered;
    const [{ path, line }] = facts.find(({ key }) => key === "POST /api/orders").evidence;
    expect(draft.change.match(/#### US.*/g)).toEqual(["#### US-008: Order"]);
    expect(draft.change).toContain(`**Traceability:** [\`${path}:${line}\`]`);
    expect(warnings).toEqual([expect.stringContaining('"b" cites no line')]);
    expect(block(server.of("writer_stories")[0], "the code that").join("\n")).toContain(`${path}:${line}| `);
    expect(server.of("interviewer_reply")).toEqual([]);
    expect((await op("why", { id: "US-008" })).story.flatMap(({ details }) => details).join()).toContain(
      `${path}:${line}`,
    );
    await op.approve(offered);
    expect(await op("plan")).toMatchObject({ nodes: [{ id: "US-008", status: "DONE" }], ready: [] });
  });

  it("refuses a project with no code", async () => {
    await expect(using(project(), await authorServer())("run", { fromCode: true })).rejects.toThrow("no source code");
  });
});
