import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Backlog } from "../../src/backlog/backlog.js";
import { InputError } from "../../src/errors.js";
import { parsePlan } from "../../src/plan/import.js";
import { CAUSE, child, diffsOf, edge, group, newBacklog, node, planOf, relate, split } from "./fixtures.js";

const eventsIn = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
const idsOf = (diffs) => diffs.map((diff) => diff.diff_id);

async function given(...proposals) {
  const { backlog, path } = newBacklog();
  await backlog.importPlan(planOf(["a", "b", "c"]));
  const { diffs } = await backlog.propose(diffsOf(...proposals), CAUSE);
  return { backlog, path, ids: idsOf(diffs) };
}

test("reading, empty commands and a refused import create nothing", async () => {
  const { backlog, path } = newBacklog();
  expect([backlog.plan, backlog.diffs()]).toEqual([planOf([]), []]);
  await backlog.approve("all");
  await backlog.syncStories([], CAUSE);
  await expect(backlog.importPlan(planOf(["a"], [edge("a", "x")]))).rejects.toThrow(InputError);
  expect(existsSync(dirname(path))).toBe(false);
});

test("an import updates by id, and the same import again writes nothing", async () => {
  const { backlog, path } = await given();
  const plan = planOf([node("a", { title: "Half \ud83d" }), "b", node("d", { parent_id: "c" })], [edge("d", "a")]);
  expect(await backlog.importPlan(plan)).toEqual({ added: 1, updated: 1 });
  expect(await backlog.importPlan(plan)).toEqual({ added: 0, updated: 0 });
  expect(await backlog.importPlan(parsePlan(JSON.stringify(backlog.plan), "a.json"))).toEqual({ added: 0, updated: 0 });
  expect(eventsIn(path)).toHaveLength(2);
});

test("a field that the file does not speak of keeps its value, and an emptied box reopens only what was done", async () => {
  const { backlog } = newBacklog();
  const kept = node("T-2", { context: "Notes", status: "BLOCKED", parent_id: "T-1" });
  await backlog.importPlan(planOf([node("T-1", { status: "DONE" }), kept]));
  await backlog.importPlan(parsePlan("id,title\nT-2,Renamed", "a.csv"));
  await backlog.importPlan(parsePlan("- [ ] T-1: Task T-1\n  - [ ] T-2: Renamed", "a.md"));
  expect(backlog.plan.nodes).toEqual([node("T-1"), { ...kept, title: "Renamed" }]);
});

test("a group that is imported with one more member grows instead of doubling", async () => {
  const { backlog } = await given();
  await backlog.importPlan(planOf([], [], [group("G", "a", "b")]));
  await backlog.importPlan(planOf([], [], [group("G", "a", "b", "c")]));
  expect(backlog.plan.groups).toEqual([{ group_label: "G", node_ids: ["a", "b", "c"] }]);
});

test.each([
  ["a.csv", "id,title,parent\nd,D,\ne,E,x", 'a.csv:3 (row 3): the parent "x" is neither'],
  ["a.csv", "id,title,depends on\nd,D,x", 'a.csv:2 (row 2): the related node "x"'],
  ["a.csv", "id,title,depends on\nd,D,d", "related to itself"],
  ["a.csv", "id,title,parent\nd,D,a\na,A,b\nb,B,a", 'a.csv:3 (row 3): the parents form a cycle: "a", "b"'],
  ["a.yaml", "nodes: [D]\ngroups: [{label: G, members: [a, x]}]", 'a.yaml: groups[0]: the member "x"'],
])("an import that would break the plan names its row and adds nothing (%#)", async (name, text, message) => {
  const { backlog } = await given();
  await expect(backlog.importPlan(parsePlan(text, name))).rejects.toThrow(message);
  expect(backlog.plan).toEqual(planOf(["a", "b", "c"]));
});

test("approval applies each kind of diff, and the log leads from it to the run", async () => {
  const children = [child("One", { suggested_status: "ready" }), child("Two")];
  const { backlog, path, ids } = await given(split("a", children), group("G", "a", "b"), relate("a", "b"));
  await backlog.importPlan(planOf(["a.1"]));
  await backlog.approve(
    ids.map((id) => id.slice(0, 8).toUpperCase()),
    { comment: "Fine" },
  );
  expect(backlog.plan).toEqual(
    planOf(
      [
        ...["a", "b", "c", "a.1"],
        node("a.2", { title: "One", context: "About One", status: "READY", parent_id: "a" }),
        node("a.3", { title: "Two", context: "About Two", parent_id: "a" }),
      ],
      [edge("a", "b")],
      [{ group_label: "G", node_ids: ["a", "b"] }],
    ),
  );
  expect(backlog.diffs().map((it) => `${it.status} ${it.validation.result}`)).toEqual(Array(3).fill("applied VALID"));
  const [proposed, applied] = ["diff.proposed", "diff.applied"].map((type) =>
    eventsIn(path).find((it) => it.type === type),
  );
  expect(proposed).toMatchObject({ ...CAUSE, payload: { diff: { diff_id: ids[0] } } });
  expect(applied).toMatchObject({ parents: [proposed.id], payload: { diff_id: ids[0], comment: "Fine" } });
});

test("a change is stored once, whatever its id, and only its pending twin is listed again", async () => {
  const { backlog, path, ids } = await given(split("a"), group("G", "a", "b"), relate("a", "b"));
  await backlog.approve([ids[0]]);
  await backlog.reject([ids[2]]);
  const before = eventsIn(path).length;
  const again = diffsOf(split("a"), group("g", "b", "a"), group("G", "a", "b"), relate("a", "b"));
  const { diffs, warnings } = await backlog.propose(again, CAUSE);
  expect(idsOf(diffs)).toEqual([ids[1]]);
  expect(warnings).toEqual(["Left out 2 proposals that had already been applied or rejected."]);
  expect(eventsIn(path)).toHaveLength(before);
});

test("an INVALID diff is dropped with a warning, as is another change under a used id", async () => {
  const { backlog, ids } = await given(relate("a", "b"));
  const [unknown, reused, sound] = diffsOf(relate("a", "x"), relate("a", "c"), relate("b", "c"));
  const { diffs, warnings } = await backlog.propose([unknown, { ...reused, diff_id: ids[0] }, sound], CAUSE);
  expect(idsOf(diffs)).toEqual([sound.diff_id]);
  expect(warnings).toEqual([expect.stringContaining('"x" is not a node'), expect.stringContaining("is repeated")]);
});

test("two writers that approve one diff apply it once, and it cannot then be rejected", async () => {
  const { backlog, path, ids } = await given(split("a"));
  const outcomes = await Promise.all([backlog.approve([...ids, ...ids]), new Backlog(path).approve(ids)]);
  expect(idsOf(outcomes.flatMap((it) => it.diffs))).toEqual(ids);
  expect(outcomes.flatMap((it) => it.warnings)).toEqual([`${ids[0]} was already applied.`]);
  expect(backlog.plan.nodes).toHaveLength(5);
  await expect(backlog.reject(ids)).rejects.toThrow("was already applied");
  await expect(backlog.approve(["nope"])).rejects.toThrow('No diff has the id "nope"');
});

test("approving all leaves what needs review, which its id then approves with the warning", async () => {
  const { backlog, ids } = await given(split("a"), split("a", [child("Three"), child("Four")]));
  const all = await backlog.approve("all");
  expect([idsOf(all.diffs), all.warnings]).toEqual([[ids[0]], [expect.stringContaining("stays pending")]]);
  expect((await backlog.approve([ids[1]])).warnings).toEqual([`${ids[1]}: "a" already has children`]);
  expect(backlog.plan.nodes).toHaveLength(7);
});

test("a diff that went stale shows it, and stops the whole approval", async () => {
  const { backlog, ids } = await given(split("a"), relate("a", "b"));
  await backlog.importPlan(planOf([], [edge("a", "b")]));
  expect(backlog.diffs().map((diff) => diff.validation.result)).toEqual(["VALID", "INVALID"]);
  await expect(backlog.approve(ids)).rejects.toThrow("already exists");
  expect(backlog.plan.nodes).toHaveLength(3);
  expect(idsOf((await backlog.reject("all")).diffs)).toEqual(ids);
});

test("a cycle that arose after the proposal is refused, while one proposed as a cycle can be approved", async () => {
  const { backlog, ids } = await given(relate("a", "b"), relate("b", "c"), relate("c", "a"));
  expect(idsOf((await backlog.approve("all")).diffs)).toEqual(ids.slice(0, 2));
  await expect(backlog.approve([ids[2]])).rejects.toThrow("closes a depends_on cycle");
  const { diffs } = await backlog.propose(diffsOf(relate("b", "a")), CAUSE);
  await backlog.approve(idsOf(diffs));
  expect(backlog.plan.relations).toEqual([edge("a", "b"), edge("b", "c"), edge("b", "a")]);
});

test("after any commands the plan has no dangling edge or parent cycle, and equals a fresh fold", async () => {
  const id = fc.constantFrom("a", "b", "c", "d", "a.1");
  const nodes = fc.array(
    fc.tuple(id, fc.option(id, { freq: 2 })).map(([it, parent_id]) => node(it, { parent_id })),
    { maxLength: 2 },
  );
  const proposal = fc.tuple(fc.nat(2), id, id).map(([kind, a, b]) => [split(a), group("G", a, b), relate(a, b)][kind]);
  const command = fc.oneof(
    fc.tuple(fc.constant("import"), nodes, fc.array(fc.tuple(id, id), { maxLength: 1 })),
    fc.tuple(fc.constant("propose"), fc.array(proposal, { minLength: 2, maxLength: 5 })),
    fc.tuple(
      fc.constantFrom("approve", "approve", "reject", "undo"),
      fc.option(fc.array(fc.nat(5), { maxLength: 2 }), { freq: 3 }),
    ),
  );
  const run = (backlog, [name, what, ends]) => {
    if (name === "import")
      return backlog.importPlan(
        planOf(
          what,
          ends.map((it) => edge(...it)),
        ),
      );
    if (name === "propose") return backlog.propose(diffsOf(...what), CAUSE);
    const ids = idsOf(backlog.diffs());
    return backlog[name](what?.map((n) => ids[n % ids.length] ?? "none") ?? (name === "undo" ? ids : "all"));
  };
  const seen = new Set();
  const property = fc.asyncProperty(fc.array(command, { minLength: 6, maxLength: 12 }), async (commands) => {
    const { backlog, path } = await given();
    for (const it of commands) {
      const before = backlog.plan;
      await run(backlog, it).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        expect(backlog.plan).toEqual(before);
        seen.add("refused");
      });
    }
    const { nodes, relations, groups } = backlog.plan;
    const parents = new Map(nodes.map((it) => [it.id, it.parent_id]));
    const named = [
      ...relations.flatMap((it) => [it.from_node_id, it.to_node_id]),
      ...groups.flatMap((it) => it.node_ids),
    ];
    expect(named.filter((it) => !parents.has(it))).toEqual([]);
    for (const it of nodes) expect(nodes.reduce((at) => at && parents.get(at), it.id)).toBeNull();
    const fresh = new Backlog(path);
    expect([fresh.plan, fresh.diffs()]).toEqual([backlog.plan, backlog.diffs()]);
    for (const diff of fresh.diffs()) seen.add(diff.status);
  });
  await fc.assert(property, { seed: 2, numRuns: 20 });
  expect([...seen].sort()).toEqual(["applied", "pending", "refused", "rejected"]);
}, 60_000);
