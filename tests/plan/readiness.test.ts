import { expect, test } from "vitest";
import { linked } from "../../src/plan/order.js";
import { readinessOf } from "../../src/plan/readiness.js";
import { STATUSES } from "../../src/plan/status.js";
import { planText } from "../../src/report/terminal/plan.js";
import { sayIn } from "../../src/text/locale.js";
import { edge, node, planOf } from "./fixtures.js";

const under = (parent_id, id, status = "CAPTURED") => node(id, { parent_id, status });
const held = (id, by, more) => ({ id, by, status: null, via: null, cycle: false, ...more });

test("only a status that means not begun is ready, and only one that means waiting is blocked", () => {
  const { ready, blocked } = readinessOf(planOf(STATUSES.map((status) => node(status, { status }))));
  expect(ready).toEqual(["CAPTURED", "READY", "REACTIVATED"]);
  expect(blocked.map((it) => it.status)).toEqual(["WAITING_EXTERNAL", "BLOCKED", "NEEDS_DECISION"]);
});

test.each([
  [
    "an open prerequisite blocks, and a mere relation does not",
    ["a", "b", "c"],
    [edge("a", "b"), edge("c", "b", "related")],
    ["b", "c"],
    [held("a", ["b"])],
  ],
  [
    "a done or cancelled prerequisite does not block",
    ["a", node("b", { status: "DONE" }), node("c", { status: "CANCELLED" })],
    [edge("a", "b"), edge("a", "c")],
    ["a"],
    [],
  ],
  [
    "what lies under a cancelled node is neither ready nor waited for",
    ["a", node("p", { status: "CANCELLED" }), under("p", "b")],
    [edge("a", "b")],
    ["a"],
    [],
  ],
  [
    "a parent is ready only once its children are finished",
    ["p", under("p", "a"), "q", under("q", "b", "DONE")],
    [],
    ["a", "q"],
    [],
  ],
  [
    "children wait for what their ancestors wait for",
    ["p", under("p", "a"), under("a", "b"), "x"],
    [edge("p", "x")],
    ["x"],
    [held("p", ["x"]), held("a", ["x"], { via: "p" }), held("b", ["x"], { via: "p" })],
  ],
  [
    "a parent that waits for its own child does not hold it up",
    ["p", under("p", "a")],
    [edge("p", "a")],
    ["a"],
    [held("p", ["a"])],
  ],
  [
    "a cycle is marked, but not what merely waits for it",
    ["a", "b", "c"],
    [edge("a", "b"), edge("b", "a"), edge("c", "a")],
    [],
    [held("a", ["b"], { cycle: true }), held("b", ["a"], { cycle: true }), held("c", ["a"])],
  ],
  [
    "a child that waits for its parent is a cycle",
    ["p", under("p", "a")],
    [edge("a", "p")],
    [],
    [held("a", ["p"], { cycle: true })],
  ],
])("%s", (_name, nodes, relations, ready, blocked) => {
  expect(readinessOf(planOf(nodes, relations))).toEqual({ ready, blocked });
});

test("a large plan is shown to the depth that fits, and says what it leaves out", () => {
  const epics = Array.from({ length: 20 }, (_, i) => `E${i}`);
  const tasks = Array.from({ length: 980 }, (_, i) => under(epics[i % 20], `T${i}`));
  const plan = planOf([...epics, ...tasks], [edge("E1", "E0")]);
  const lines = planText(plan, sayIn("en"), { whole: false });
  expect(lines.length).toBeLessThan(70);
  expect(lines).toContain("E1  Task E1  [CAPTURED]  (0/49 finished; waits for E0)");
  expect(lines).toContain("… and 980 more (`animaworks plan --all`)");
  expect(lines).toContain("  T1  Task T1  ← waits for E0, as part of E1");
  expect(lines.at(-1)).toBe("1000 nodes: 0 finished, 931 ready to start, 50 blocked.");
  expect(planText(plan, sayIn("en")).join("\n")).toContain("└── T979");
});

test("a node lies under its ancestors only, in whatever order the plan lists them", () => {
  const nodes = [under("b", "d"), under("a", "c"), node("e"), under("a", "b"), node("a"), under("e", "f")];
  const { isUnder } = linked(planOf(nodes));
  const pairs = nodes.flatMap((it) => nodes.flatMap((other) => (isUnder(it, other) ? it.id + other.id : [])));
  expect(pairs).toEqual(["db", "da", "ca", "ba", "fe"]);
});
