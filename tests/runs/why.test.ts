import { describe, expect, test } from "vitest";
import { why as whyView } from "../../src/cli/views/runs.js";
import { sayIn } from "../../src/text/locale.js";
import { journalAt } from "../log/support.js";
import { bookshop, CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { modelServer, send } from "../support/server.js";
import { busyModel, MODEL, notesApp, ofType, opsIn, UPHELD } from "./support.js";

const drawn = (output, format = undefined) => whyView.text(output, sayIn("en"), { format });
const kinds = (output) => drawn(output).flatMap((line) => /^[│├└─ ▶]*([a-z][a-z ]+):/.exec(line)?.[1] ?? []);
const TO_FINDING = ["goal", "task", "model call", "evidence", "merge", "merge", "ruling", "final merge", "finding"];

async function modelRun() {
  const server = await modelServer(busyModel);
  const ops = opsIn(notesApp(), server.env);
  return { ops, result: await ops("run", {}, { model: MODEL }) };
}

test("a model's finding is one line of descent from the goal to the gate, with its own ruling only", async () => {
  const { ops, result } = await modelRun();
  const finding = result.findings.find((it) => it.description === UPHELD);
  const why = await ops("why", { id: finding.id.toLowerCase() });
  expect(kinds(why)).toEqual([...TO_FINDING, "gate", "report", "result"]);
  const text = drawn(why).join("\n");
  expect(text).toContain(`evidence: ${STORIES}:16 "I want to delete a note"`);
  expect(text).toContain("ruling: upheld");
  expect(text).not.toContain("├");
  expect(why).toMatchObject({ truncated: false, omitted: 0 });
  expect((await ops("why", { id: finding.fingerprint })).event_id).toBe(why.event_id);
  expect(kinds(await ops("why", { id: finding.id, direction: "ancestors" }))).toEqual(TO_FINDING);
});

test("a diff leads from the plan's log to the run that proposed it and the finding that it cites, and back", async () => {
  const { ops, result } = await modelRun();
  const { diff_id } = result.diffs.find((diff) => diff.type === "relation");
  await ops("approve", { ids: [diff_id] });
  const [started] = ops.events();
  await ops("review", { files: [] });

  const why = await ops("why", { id: diff_id.slice(0, 8) });
  expect(kinds(why)).toEqual([...TO_FINDING, "task", "model call", "transform", "diff", "diff approved"]);
  expect(why.ancestors).toContain(started.id);
  expect((await ops("why", { id: why.descendants[0] })).ancestors).toContain(started.id);
  const effects = await ops("why", { id: started.id, direction: "descendants" });
  expect(effects.descendants).toEqual(expect.arrayContaining([why.event_id, ...why.descendants]));
});

test("a node that a diff made leads to that diff and the goal", async () => {
  const ops = opsIn(bookshop());
  const { diffs } = await ops("run");
  await ops("approve", { ids: [diffs.find(({ type }) => type === "decomposition").diff_id] });
  const told = kinds(await ops("why", { id: "US-003.1" }));
  expect([told[0], ...told.slice(-2)]).toEqual(["goal", "diff", "diff approved"]);
});

test("every report of a run that found nothing leads to the goal, by any of its names", async () => {
  const ops = opsIn(notesApp());
  const { artifacts } = await ops("run");
  const names = [...artifacts.map((it) => it.path), "07_review_unified", ".work\\06_reviewer\\nfr.md", "quality.md"];
  for (const id of names) {
    const why = await ops("why", { id });
    expect(kinds(why)[0]).toBe("goal");
    expect(drawn(why).find((line) => line.includes("▶"))).toContain(id.split(/[\\/]/).at(-1));
  }
});

test("a finding's id means the one in the latest reports, even if an edit was made and taken back", async () => {
  const server = await modelServer((_call, response) => send(response, 403, { error: { message: "no" } }));
  const vague = (word) => ({ [STORIES]: CLEAN.replace("shows the note.", `shows the note ${word}.`) });
  const ops = opsIn(notesApp(vague("quickly")), server.env);
  const [{ id }] = (await ops("review", { files: [] }, { model: MODEL })).findings;
  for (const word of ["soon", "quickly"]) {
    write(ops.root, vague(word));
    await ops("resume");
    expect(drawn(await ops("why", { id })).find((line) => line.includes("▶"))).toContain(word);
  }

  const [older] = ops.work.runIds();
  write(ops.root, { [STORIES]: CLEAN });
  await ops("review", { files: [] });
  await expect(ops("why", { id })).rejects.toThrow(/name the run with --in/);
  expect(kinds(await ops("why", { id, source: older }))).toContain("rules");
});

test("a prefix that fits events of two runs is ambiguous", async () => {
  const ops = opsIn(project());
  for (const run of ["A", "B"]) await journalAt(ops.work.runLog(run)).add({}, { id: `01X${run}` });
  await expect(ops("why", { id: "01x" })).rejects.toThrow(/more than one/);
});

test("a finding too large for its line still shows its evidence", async () => {
  const finding = { severity: "P2", description: "Long. ".repeat(20), fix: "Shorten it. ".repeat(2000) };
  const evidence = [{ path: STORIES, line: 5, quote: "Save a note" }];
  const server = await modelServer((call) =>
    call.speciality === "Gaps" ? { findings: [{ ...finding, evidence }] } : undefined,
  );
  const ops = opsIn(notesApp(), server.env);
  const [{ fingerprint }] = (await ops("review", { files: [] }, { model: MODEL })).findings;
  expect(ofType(ops.events(), "finding.recorded")[0].payload.finding).toHaveProperty("$blob");
  expect(kinds(await ops("why", { id: fingerprint }))).toContain("evidence");
});

describe("in any log", () => {
  async function whyIn(links, payload = {}) {
    const journal = journalAt();
    await Promise.all(Object.entries(links).map(([id, parents]) => journal.add(payload, { id, parents })));
    const ops = opsIn(project());
    return (id, more = {}) => ops("why", { id, source: journal.path, ...more });
  }

  test("relatives come nearest first, and truncated means that one was left out", async () => {
    const why = await whyIn({ a: [], b: ["a"], c: ["a", "b"], d: ["c"], e: ["d"] });
    expect(await why("d", { maxDepth: 1 })).toMatchObject({ ancestors: ["c"], descendants: ["e"], truncated: true });
    expect(await why("d", { maxDepth: 2 })).toMatchObject({ ancestors: ["c", "a", "b"], truncated: false });
    const down = await why("d", { maxDepth: 1, direction: "descendants" });
    expect(down).toMatchObject({ ancestors: [], descendants: ["e"], truncated: false });
    expect(drawn(await why("d", { maxDepth: 1 })).at(-1)).toContain("--max-depth");
  });

  test("a cycle or a lost parent is drawn, and does not hang", async () => {
    const why = await whyIn({ a: ["b"], b: ["a", "gone"] });
    expect((await why("a")).ancestors).toEqual(["b", "gone"]);
    expect(drawn(await why("a")).filter((line) => line.includes("test.noted"))).toHaveLength(2);
  });

  test("a tree too long to draw says how much it leaves out", async () => {
    const why = await whyIn({ a: [], ...Object.fromEntries(Array.from({ length: 2003 }, (_, i) => [`k${i}`, ["a"]])) });
    const output = await why("a");
    expect(output).toMatchObject({ descendants: { length: 2003 }, truncated: false });
    expect(drawn(output).at(-1)).toContain("3 more events");
  });

  test("text stays text in mermaid", async () => {
    const why = await whyIn({ a: [], b: ["a"] }, { title: '"]\nclick <b>' });
    const label = '"test.noted: #34;] click #60;b#62; (ann)"';
    expect(drawn(await why("b"), "mermaid")).toEqual([
      "flowchart TD",
      `  n0[${label}]`,
      `  n1[${label}]`,
      "  n0 --> n1",
      "  style n1 stroke-width:4px",
    ]);
  });
});
