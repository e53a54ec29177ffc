import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLEAN } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { send } from "../support/server.js";
import {
  authorServer,
  block,
  criterion,
  forgetting,
  isSentBack,
  NO_QUESTIONS,
  story,
  using,
  WORDS,
} from "./support.js";

const { goal } = WORDS.en;
const TARGET = "docs/requirements/order-returns-stories.md";

async function drafting(script = {}, files = {}) {
  const root = project(files);
  const server = await authorServer({ ...NO_QUESTIONS, ...script });
  const op = using(root, server);
  const read = (path = ".work/05_user_stories.md") => readFileSync(join(root, path), "utf8");
  return { root, server, op, read, result: await op("run", { goal }) };
}

const storiesIn = (request) => block(request, "stories to write").map((line) => JSON.parse(line));
const section = (draft, id) => new RegExp(`#### ${id}.*?(?=\\n##+ (?:US|Epic|Open))`, "s").exec(draft)[0];
const withCriteria = (reply, title, change) => ({
  stories: reply.stories.map((it) => (it.title === title ? { ...it, criteria: change(it.criteria) } : it)),
});

describe("the send-back loop", () => {
  it("goes back to the writer with the finding, and keeps the ids of the criteria that stay", async () => {
    const subjective = criterion("normal", "2 orders exist", "I open the list", "it looks good");
    const mended = criterion("alternative", "2 orders exist", "I open the list", "I see 2 rows");
    const { result, server, read } = await drafting({
      writer_stories: (request, reply) =>
        withCriteria(reply, "Request a return", (good) =>
          isSentBack(request) ? [...good, mended] : [subjective, ...good],
        ),
    });
    expect(result).toMatchObject({ gate_decision: { result: "pass" }, draft: { send_backs: 1 } });
    const again = server.of("writer_stories").filter(isSentBack);
    expect(again.map((request) => storiesIn(request).map(({ id }) => id))).toEqual([["US-001"]]);
    expect(block(again[0], "findings").join()).toContain("looks good");
    expect([server.of("planner_reply").length, server.of("writer_nfrs").length]).toEqual([1, 1]);
    expect(read().match(/AC-001-\d/g)).toEqual(["AC-001-2", "AC-001-3", "AC-001-4", "AC-001-5"]);
  });

  it("goes back to the planner for oversize stories, splits them, and takes no change to any other", async () => {
    const many = (title) => [
      ...Array.from({ length: 10 }, (_, i) =>
        criterion("normal", `box ${i} holds a ${"abcdefghij"[i].repeat(5)}`, `I ${title} it`, `I see "${title} ${i}"`),
      ),
      criterion("failure", "0 boxes exist", `I ${title} one`, `I see the error "No ${title}"`),
    ];
    const big = [
      story("a", "Pack", "pack a parcel", "it can be posted"),
      story("b", "Ship", "ship a parcel", "the shop gets it"),
    ];
    const { result, server, read } = await drafting({
      planner_reply: (request, reply) =>
        isSentBack(request)
          ? {
              title: "Other",
              overview: "Rewritten.",
              remove: ["US-002", "US-004"],
              epics: [
                {
                  title: "Parcels",
                  stories: [
                    story("US-001", "Hijacked", "x", "y"),
                    { ...big[0], key: "US-003" },
                    story("c", "Label", "print a label", "the post takes my parcel", { depends_on: ["US-003"] }),
                  ],
                },
              ],
            }
          : { ...reply, epics: [...reply.epics, { title: "Parcels", stories: big }] },
      writer_stories: (request, reply) =>
        isSentBack(request)
          ? reply
          : withCriteria(
              withCriteria(reply, "Pack", () => many("pack")),
              "Ship",
              () => many("ship"),
            ),
    });
    expect(result).toMatchObject({ gate_decision: { result: "pass", p1_count: 0 }, draft: { send_backs: 1 } });
    expect(block(server.of("planner_reply")[1], "open to change")).toEqual(["US-003, US-004"]);
    expect(
      server
        .of("writer_stories")
        .filter(isSentBack)
        .flatMap(storiesIn)
        .map(({ id }) => id),
    ).toEqual(["US-003", "US-005"]);
    expect(
      read()
        .match(/^#### US.*/gm)
        .map((it) => it.slice(5)),
    ).toEqual(["US-001: Request a return", "US-002: Follow a refund", "US-003: Pack", "US-005: Label"]);
    expect(read()).toMatch(/Customers send back.*Withdrawn: US-004 Ship/s);
    expect(result.findings.map(({ rule }) => rule)).not.toContain("dangling-reference");
  });

  it("goes back to the interviewer for what is missing, and rewrites no story for it", async () => {
    const question = { question: "How fast must a return request be?", why: "", options: ["500 ms", "2 s"] };
    const { result, server, op, read } = await drafting({
      interviewer_reply: (request) => ({ questions: isSentBack(request) ? [question] : [] }),
      planner_reply: (request, reply) =>
        isSentBack(request) ? { ...reply, non_goals: ["Exchanges"] } : { ...reply, non_goals: [] },
      writer_nfrs: (request, reply) => (isSentBack(request) ? reply : { nfrs: [] }),
    });
    expect(result).toMatchObject({ status: "needs_input", gate_decision: { result: "reject", return_phase: 2 } });
    const first = read();
    await op("answer", { words: ["1"] });
    expect(await op("resume")).toMatchObject({ gate_decision: { result: "pass" }, requests: [{ kind: "promotion" }] });
    expect(server.of("writer_stories").filter(isSentBack)).toEqual([]);
    expect(block(server.of("writer_nfrs").at(-1), "answers")).toEqual([`Q-001 ${question.question} → 500 ms`]);
    expect(read()).toMatch(/- Exchanges.*NFR-004/s);
    for (const id of ["US-001", "US-002"]) expect(read()).toContain(section(first, id).trimEnd());
  });

  it("asks a person after three send-backs that each mend something, and goes on with their advice", async () => {
    const results = ["it looks good", "it looks nice", "it feels right", "it looks great"];
    let round = 0;
    const { result, server, op } = await drafting({
      writer_stories: (request, reply) =>
        request.text.includes("Say what is shown")
          ? reply
          : withCriteria(reply, "Follow a refund", (good) => [
              ...good,
              criterion("normal", "1 refund exists", "I open it", results[round++]),
            ]),
    });
    expect(result).toMatchObject({
      status: "needs_input",
      gate_decision: { result: "reject" },
      draft: { send_backs: 3 },
    });
    expect(result.requests).toMatchObject([
      { kind: "decision", description: expect.stringMatching(/three send-backs.*looks great/s) },
    ]);
    const paid = server.calls.length;
    expect((await op("resume")).requests).toEqual(result.requests);
    expect(server.calls.length).toBe(paid);
    const next = await op.approve(result, { option: "retry", comment: "Say what is shown" });
    expect(next).toMatchObject({
      gate_decision: { result: "pass" },
      requests: [{ kind: "promotion" }],
      draft: { send_backs: 4 },
    });
    expect(storiesIn(server.of("writer_stories").at(-1)).map(({ id }) => id)).toEqual(["US-002"]);
  });

  const stubborn = { writer_stories: (_, reply) => withCriteria(reply, "Follow a refund", () => []) };

  it("asks a person after one round without progress, and a no ends it with nothing written", async () => {
    const { result, op, root } = await drafting(stubborn);
    expect(result).toMatchObject({
      requests: [{ description: expect.stringContaining("mended nothing") }],
      draft: { send_backs: 1 },
    });
    expect(await op.reject(result)).toMatchObject({
      status: "ok",
      gate_decision: { result: "reject" },
      draft: { promoted: false },
    });
    expect(existsSync(join(root, "docs"))).toBe(false);
  });

  it("still asks before writing a draft that was accepted with its findings, and still says reject", async () => {
    const { result, op, read } = await drafting(stubborn);
    const offered = await op.approve(result, { option: "accept" });
    expect(offered.requests[0].description).toContain("did not pass");
    expect(await op.approve(offered)).toMatchObject({ gate_decision: { result: "reject" }, draft: { promoted: true } });
    expect(read(TARGET)).toContain("US-002");
  });

  it("is blocked, and offers nothing, while a reviewer or a writer fails; resume then finishes", async () => {
    let down = "writer_nfrs";
    const failing = (kind) => (_, reply, response) =>
      down === kind ? send(response, 400, { error: { message: "no" } }) : reply;
    const { result, op, server } = await drafting({
      writer_nfrs: failing("writer_nfrs"),
      reviewer_reply: failing("reviewer_reply"),
    });
    expect(result).toMatchObject({
      status: "blocked",
      requests: [],
      blockers: [expect.stringContaining("writer did not finish")],
    });
    down = "reviewer_reply";
    expect(await op("resume")).toMatchObject({ status: "blocked", requests: [], gate_decision: { result: "blocked" } });
    down = "";
    expect((await op("resume")).requests).toMatchObject([{ kind: "promotion" }]);
    expect(server.of("writer_stories")).toHaveLength(2);
  });

  it("mends every story in one round when one finding says that none has criteria", async () => {
    const { result } = await drafting({
      writer_stories: (request, reply) =>
        isSentBack(request) ? reply : { stories: reply.stories.map((it) => ({ ...it, criteria: [] })) },
    });
    expect(result).toMatchObject({ gate_decision: { result: "pass" }, draft: { send_backs: 1 } });
  });

  it("takes a writer's reply that leaves out what stays, or adds a story that was not asked for", async () => {
    const { result, server, read } = await drafting({
      writer_stories: (_, { stories: [{ id, criteria }] }) => ({
        stories: [
          { id, criteria },
          { id: id === "US-001" ? "US-002" : "US-999", title: "Hijacked", criteria: [] },
        ],
      }),
    });
    expect([result.gate_decision.result, server.of("writer_stories").length]).toEqual(["pass", 2]);
    expect(read().match(/^#### US.*/gm)).toEqual(["#### US-001: Request a return", "#### US-002: Follow a refund"]);
  });

  it("asks the writer again if it gives no non-functional requirement", async () => {
    const { read } = await drafting({
      writer_nfrs: ({ text }, reply) => (text.includes("at least one requirement") ? reply : { nfrs: [] }),
    });
    expect(read()).toContain("NFR-004");
  });

  it("deals the epics among all the writers", async () => {
    const animas = { boss: { supervisor: null }, hand: { supervisor: "boss" } };
    for (const name of ["w1", "w2"]) animas[name] = { supervisor: "boss", speciality: name, role: "writer" };
    const { server } = await drafting({}, { "config.json": { animas } });
    expect(
      server
        .of("writer_stories")
        .map(({ speciality }) => speciality)
        .toSorted(),
    ).toEqual(["w1", "w2"]);
  });
});

describe("promotion", () => {
  it("sends the draft back with a person's comment, and opens only the story that it names", async () => {
    const { result, op, server } = await drafting({
      writer_stories: (request, reply) =>
        isSentBack(request)
          ? { stories: reply.stories.map((it) => ({ ...it, benefit: "I can plan my month" })) }
          : reply,
    });
    const next = await op.reject(result, { comment: "ac-002-1 is fine, but its story needs a better reason" });
    expect(
      server
        .of("writer_stories")
        .filter(isSentBack)
        .flatMap(storiesIn)
        .map(({ id }) => id),
    ).toEqual(["US-002"]);
    expect(next.requests[0].id).not.toBe(result.requests[0].id);
    expect(next.draft.change).toContain("I can plan my month");
  });

  it("is approved once however often it is approved, and cannot then be rejected", async () => {
    const { result, op } = await drafting();
    const ids = [result.requests[0].id];
    const decided = [await op("approve", { ids }), await op("approve", { ids })];
    expect(decided.map(({ requests }) => requests.length)).toEqual([1, 0]);
    await expect(op("reject", { ids })).rejects.toThrow("approved, not pending");
  });

  it("never overwrites a file that appeared meanwhile, and goes on once it is moved", async () => {
    const { result, op, root, read } = await drafting();
    write(root, { [TARGET]: "mine" });
    expect(await op.approve(result)).toMatchObject({
      status: "blocked",
      blockers: [expect.stringContaining(`${TARGET} has changed`)],
    });
    expect(read(TARGET)).toBe("mine");
    renameSync(join(root, TARGET), join(root, "mine.md"));
    expect((await op("resume")).draft.promoted).toBe(true);
  });

  it("takes another name if the first is in use, and numbers on from the project's stories", async () => {
    const { result, op, read } = await drafting({}, { [TARGET]: CLEAN });
    const { draft } = await op.approve(result);
    expect(draft.paths).toEqual([TARGET.replace(".md", "-2.md")]);
    expect([read(TARGET), read(draft.paths[0]).match(/#### US-\d+/g)]).toEqual([CLEAN, ["#### US-003", "#### US-004"]]);
  });

  it("does not issue again the id of a story that an earlier document withdrew", async () => {
    const { read } = await drafting({}, { [TARGET]: `${CLEAN}\n## Change History\n\n- Withdrawn: US-003 Ship\n` });
    expect(read().match(/#### US-\d+/g)).toEqual(["#### US-004", "#### US-005"]);
  });

  it("does not follow a link out of the project", async () => {
    const { result, op, root } = await drafting();
    const outside = project();
    mkdirSync(join(root, "docs"));
    symlinkSync(outside, join(root, "docs/requirements"));
    expect((await op.approve(result)).blockers).toEqual([expect.stringContaining("outside the project")]);
    expect(readdirSync(outside)).toEqual([]);
  });

  it("keeps the map, the questions and the draft as they were, and pays nothing, when the code changes meanwhile", async () => {
    const { result, op, root, server } = await drafting(
      { writer_stories: forgetting("Follow a refund") },
      { "a.js": "let a;\n" },
    );
    write(root, { "app.js": 'const app = require("express")();\napp.get("/orders", list);\n' });
    const paid = server.calls.length;
    const { requests, facts, summary, artifacts } = result;
    expect(await op("resume")).toMatchObject({ requests, facts, summary, artifacts });
    expect(server.calls.slice(paid)).toEqual([]);
  });

  it("sets aside what the user wrote in the draft, each time, instead of losing it", async () => {
    const { result, op, root, read } = await drafting();
    write(root, { ".work/05_user_stories.md": `${read()}\nMy note\n` });
    expect((await op("resume")).warnings).toEqual([expect.stringContaining("05_user_stories.edited.md")]);
    write(root, { ".work/05_user_stories.md": `${read()}\nAnother\n` });
    expect((await op.approve(result)).warnings).toEqual([expect.stringContaining("05_user_stories.edited-2.md")]);
    expect(read(".work/05_user_stories.edited.md")).toContain("My note");
    expect(read(".work/05_user_stories.edited-2.md")).toContain("Another");
  });
});
