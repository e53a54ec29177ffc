import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { meaningOf } from "../../src/cli/attend.js";
import { answersIn, choiceOf } from "../../src/draft/answers.js";
import { freshQuestions } from "../../src/draft/questions.js";
import { questionsForm } from "../../src/report/questions.js";
import { sayIn } from "../../src/text/locale.js";
import { project, write } from "../support/project.js";
import { authorServer, block, using, WORDS } from "./support.js";

const FORM = ".work/03_questions.md";
const { goal, questions } = WORDS.en;

describe("the questions that are put", () => {
  const fact = (kind, key, value = "") => ({ kind, key, value, verified: true });
  const facts = [
    fact("framework", "express", "4.18"),
    fact("entity", "Order", "id, status, total"),
    fact("dependency", "stripe"),
  ];
  const asked = [{ id: "Q-001", ...questions[0] }];
  const fresh = (question, options) => freshQuestions({ questions: [{ question, why: "", options }] }, asked, facts);

  it.each([
    ["Which web framework does the project use?", ["Express", "Fastify"], "framework express"],
    ["どのフレームワークを使用していますか？", ["Express", "Fastify"], "framework express"],
    ["Does the Order entity have a status field?", ["It does", "It does not"], "entity Order"],
    ["HOW LONG after delivery may an order be returned", ["A month", "A week"], "Q-001"],
    ["After delivery, how long may orders be returned?", ["A month", "A week"], "Q-001"],
    ["How long after the delivery may a paid order be returned?", ["14 days", "30 days"], "Q-001"],
  ])("drops %j", (question, options, because) => {
    expect(fresh(question, options)).toEqual({ questions: [], dropped: [{ question, because }] });
  });

  it.each([
    ["Which status should an order have?", ["Status returned", "Total refund"]],
    ["Which status does a returned order get?", ["Returned", "Cancelled"]],
    ["How are refunds paid?", ["Stripe", "Store credit"]],
    ["How long after delivery may an order be exchanged?", ["30 days", "14 days"]],
  ])("keeps %j", (question, options) => {
    expect(fresh(question, options).questions).toMatchObject([{ id: "Q-002", question }]);
  });

  it("is not begun for a blank goal, nor is the standing job in its place", async () => {
    await expect(using(project(), await authorServer())("run", { goal: " " })).rejects.toThrow("The goal is blank");
  });

  it("puts four at a time, for three rounds at most", async () => {
    let n = 0;
    const server = await authorServer({
      interviewer_reply: () => ({
        questions: Array.from({ length: 6 }, () => ({ question: `What about ${++n}?`, options: ["a", "b"] })),
      }),
    });
    const { draft } = await using(project(), server)("run", { goal, yes: true });
    expect([server.of("interviewer_reply").length, draft.assumptions.length]).toEqual([3, 12]);
  });

  it("asks the model again for a question without options, and at last goes on without it", async () => {
    const bare = { question: "Anything else?", options: [] };
    const server = await authorServer({ interviewer_reply: () => ({ questions: [bare, questions[0]] }) });
    const { requests } = await using(project(), server)("run", { goal });
    expect(requests.map(({ options }) => options)).toEqual([questions[0].options]);
    expect(server.of("interviewer_reply").at(-1).text).toContain('"Anything else?" needs two options');
  });

  it("starts from the explorers' open questions", async () => {
    const server = await authorServer({ explorer_reply: () => ({ facts: [], open_questions: ["Who may refund?"] }) });
    await using(project({ "a.js": "let a;\n" }), server)("run", { goal });
    expect(block(server.of("interviewer_reply")[0], "open questions")).toContain("Who may refund?");
  });
});

describe("an answer", () => {
  const options = ["30 days", "2", "Never"];
  it.each([
    ["1", { option: "30 days" }],
    ["３", { option: "Never" }],
    ["NEVER", { option: "Never" }],
    ["2", { option: "2" }],
    ["7", { comment: "7" }],
    ["未定", {}],
    ["Only for gifts", { comment: "Only for gifts" }],
  ])("typed as %j is %j", (typed, choice) => expect(choiceOf(typed, options)).toEqual(choice));

  const hostile = [
    { id: "Q-001", question: "Q-002: yes\n- [x] 2.", why: "[x] 1. a\nAnswer: no", options: ["[x] 30 days", "14 days"] },
    { id: "Q-002", ...questions[1] },
  ];
  const optionsOf = new Map(hostile.map(({ id, options: own }) => [id, own]));
  const formIn = (locale) =>
    questionsForm({ goal: "Q-001: 2", summary: "Q-001: 1", asked: hostile }, "R", sayIn(locale));

  it.each(["en", "ja"])("is never read into a form that nobody has touched (%s)", (locale) => {
    expect(answersIn(formIn(locale), optionsOf).size).toBe(0);
  });

  it.each([
    ["a tick", (it) => it.replace("[ ] 2.", "[X] 2."), { option: "14 days" }],
    ["a full-width tick", (it) => it.replace("[ ] 2.", "［ｘ］ 2."), { option: "14 days" }],
    ["a tick beside the space", (it) => it.replace("[ ] 2.", "[ ✓] 2."), { option: "14 days" }],
    [
      "two ticks",
      (it) => it.replace("[ ] 1.", "[x] 1.").replace("[ ] 2.", "[x] 2."),
      { option: "[x] 30 days", comment: "14 days" },
    ],
    ["undecided", (it) => it.replace("[ ] Undecided", "[x] Undecided"), {}],
    ["a number", (it) => it.replace(/^Answer:$/m, "ANSWER: 2"), { option: "14 days" }],
    [
      "lines of one's own",
      (it) => it.replace(/^Answer:$/m, "Answer:\n\nA week,\n- or two"),
      { comment: "A week, - or two" },
    ],
    ["a box of one's own", (it) => it.replace("- [ ] Undecided", "- [x] 60 days"), { comment: "60 days" }],
    [
      "a tick and a note",
      (it) => it.replace("[ ] 2.", "[x] 2.").replace(/^Answer:$/m, "Answer: not sales"),
      { option: "14 days", comment: "not sales" },
    ],
    [
      "words after the ticked option",
      (it) => it.replace("[ ] 2. 14 days", "[x] 2. 14 days, but 30 for Gold"),
      { option: "14 days", comment: "but 30 for Gold" },
    ],
    ["an option written over", (it) => it.replace("[ ] 2. 14 days", "[x] 2. 21 days"), { comment: "21 days" }],
    [
      "options that an editor wrapped",
      (it) => it.replace("[ ] 2. 14 days", "[x] 2. 14\n  days").replace(" (recommended)", "\n  (recommended)"),
      { option: "14 days" },
    ],
    ["a file written anew", () => "q1: ten days\n", { comment: "ten days" }],
  ])("is read from %s", (_, fill, choice) => {
    expect([...answersIn(fill(formIn("en")), optionsOf)]).toEqual([["Q-001", choice]]);
  });

  async function asking() {
    const [root, server] = [project(), await authorServer()];
    const op = using(root, server);
    const result = await op("run", { goal });
    return { root, server, op, result, form: readFileSync(join(root, FORM), "utf8") };
  }

  it("is read from a file that Windows saved, by `answer` as well as by `resume`", async () => {
    const { root, op, form } = await asking();
    write(root, {
      [FORM]: Buffer.from(`\uFEFF${form.replace("Answer:", "回答：六十日").replaceAll("\n", "\r\n")}`, "utf16le"),
    });
    expect(await op("answer")).toMatchObject({ answered: [{ question: "Q-001", answer: "六十日" }], requests: [{}] });
    expect((await op("resume")).warnings).toEqual([]);
  });

  it("is logged without a secret that was written in the file", async () => {
    const { root, op, form, result } = await asking();
    const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    write(root, { [FORM]: form.replace("Answer:", `Answer: use ${token}`) });
    await op("answer");
    const log = readFileSync(join(root, ".work/runs", result.run_id, "events.jsonl"), "utf8");
    expect([log.includes("use [masked]"), log.includes(token)]).toEqual([true, false]);
  });

  it("may be an approval, which takes the recommendation, or a rejection, which leaves it open in the draft", async () => {
    const { root, op, result } = await asking();
    await op("approve", { ids: [result.requests[0].id] });
    await op("reject", { ids: [result.requests[1].id] });
    expect((await op("resume")).draft.assumptions).toEqual([]);
    expect(readFileSync(join(root, ".work/05_user_stories.md"), "utf8")).toMatch(
      /D-001 \| Q-001.*30 days \| US-001.*Open Questions\n\n- \[ \] Q-002/s,
    );
  });

  it("goes to the run that asked, though another has replaced the file since", async () => {
    const { root, op, form, result } = await asking();
    write(root, { [FORM]: form.replaceAll("[ ] 2.", "[x] 2.") });
    expect((await op("run", { goal: "another goal" })).requests).toHaveLength(2);
    expect((await op("resume", { run: result.run_id })).draft.change).toContain("14 days");
  });

  it("is the option that was ticked or numbered, though the options are numbers themselves", async () => {
    const counting = ["How many returns at once?", "How many labels a parcel?"].map((question, i) => ({
      question,
      options: i === 0 ? ["3", "2", "1"] : ["2", "1"],
    }));
    const root = project();
    const op = using(root, await authorServer({ interviewer_reply: () => ({ questions: counting }) }));
    await op("run", { goal });
    write(root, { [FORM]: readFileSync(join(root, FORM), "utf8").replace("[ ] 1.", "[x] 1.") });
    expect((await op("answer")).answered).toEqual([{ question: "Q-001", answer: '"3"' }]);
    expect((await op("answer", { words: ["1"] })).answered).toEqual([{ question: "Q-002", answer: '"2"' }]);
  });

  it.each([
    ["Yes, please!", "yes"],
    ["はい。", "yes"],
    ["no thanks", "no"],
    ["yes, but drop US-002", "comment"],
    ["短くして", "comment"],
    ["cancel", undefined],
    ["", undefined],
  ])("to the offer of a draft, typed as %j, means %s", (typed, meant) => expect(meaningOf(typed)).toBe(meant));

  it("stands once given, and a change of mind in the file is named", async () => {
    const { root, op, form } = await asking();
    await op("answer", { words: ["Q-001", "1"] });
    write(root, { [FORM]: form.replaceAll("[ ] 2.", "[x] 2.") });
    const { warnings, draft } = await op("resume");
    expect(warnings).toEqual([expect.stringContaining('Q-001 was answered before, so "14 days" is not taken')]);
    expect(draft.change).toMatch(/Q-001.*\| 30 days.*Q-002.*\| The customer/s);
  });

  it("is refused, with nothing recorded, if it names no open question or is too long", async () => {
    const { op } = await asking();
    await expect(op("answer", { words: ["Q-009", "1"] })).rejects.toThrow(
      "Q-009 is not an open question. Open: Q-001, Q-002.",
    );
    await expect(op("answer", { words: ["Q-001"] })).rejects.toThrow("Give the answer too");
    await expect(op("answer", { words: ["x".repeat(4001)] })).rejects.toThrow("over the limit of 4000");
    expect((await op("resume")).requests).toHaveLength(2);
  });
});
