import { expect, test } from "vitest";
import { parsePlan } from "../../src/plan/import.js";
import { CAUSE, child, diffsOf, edge, group, newBacklog, planOf, relate, split } from "./fixtures.js";

/** A plan of `a`, `b` and `c`. `propose` gives the new diff's id, and `apply` approves it too. */
async function start(options) {
  const { backlog } = newBacklog(options);
  await backlog.importPlan(planOf(["a", "b", "c"]));
  const propose = async (proposal) => (await backlog.propose(diffsOf(proposal), CAUSE)).diffs[0].diff_id;
  const apply = async (proposal) => (await backlog.approve([await propose(proposal)])).diffs[0].diff_id;
  return { backlog, propose, apply };
}

test("an undone diff is pending again, a second undo is harmless, and approving it anew gives the same plan", async () => {
  const { backlog, apply } = await start();
  const id = await apply(split("a"));
  const applied = backlog.plan;
  expect((await backlog.undo([id.slice(0, 8)])).diffs).toMatchObject([{ diff_id: id, status: "pending" }]);
  expect(backlog.plan).toEqual(planOf(["a", "b", "c"]));
  expect(await backlog.undo([id])).toEqual({ diffs: [], warnings: [`${id} is pending, so there is nothing to undo.`] });
  await backlog.approve([id]);
  expect(backlog.plan).toEqual(applied);
});

test("a mistaken rejection is undone, and the diff can then be approved", async () => {
  const { backlog, propose } = await start();
  const id = await propose(relate("a", "b"));
  await backlog.reject([id]);
  await backlog.undo([id]);
  await backlog.approve([id]);
  expect(backlog.plan.relations).toEqual([edge("a", "b")]);
});

test("an undo names the later diffs that depend on it, and goes through when they are named with it", async () => {
  const { backlog, apply } = await start();
  const ids = [await apply(split("a")), await apply(split("a.1")), await apply(relate("b", "a.2"))];
  const unrelated = await apply(relate("c", "a"));
  const before = backlog.plan;
  const { message } = await backlog.undo([unrelated, ids[0]]).catch((error) => error);
  expect(message).toContain(`the diff ${ids[1]} (put a.1.1 under a.1, put a.1.2 under a.1)`);
  expect(message).toContain(`the diff ${ids[2]} (related b to a.2)`);
  expect(message).not.toContain(unrelated);
  expect(backlog.plan).toEqual(before);
  await backlog.undo(ids);
  expect(backlog.plan).toEqual(planOf(["a", "b", "c"], [edge("c", "a")]));
});

test.each([
  [/the edit \w+ \(changed a.1\)/, { status: "done" }, { status: "captured" }, "a.1"],
  [/the edit \w+ \(put b under a.1\)/, { parent: "a.1" }, { parent: "" }, "b"],
  [/the edit \w+ \(related b to a.1\)/, { dependsOn: ["a.1"] }, { unlink: ["a.1"] }, "b"],
])("an edit stands in an undo's way until it is taken back (%#)", async (message, edit, back, node) => {
  const { backlog, apply } = await start();
  const id = await apply(split("a"));
  await backlog.set(node, edit);
  await expect(backlog.undo([id])).rejects.toThrow(message);
  await backlog.set(node, back);
  await backlog.undo([id]);
  expect(backlog.plan).toEqual(planOf(["a", "b", "c"]));
});

test("an import that enlarged a group is named, in Japanese too", async () => {
  const { backlog, apply } = await start({ locale: "ja" });
  const id = await apply(group("G", "a", "b"));
  await backlog.importPlan(parsePlan("id,title,group\na,A,G\nb,B,G\nc,C,G", "a.csv"));
  await expect(backlog.undo([id])).rejects.toThrow(/インポート \w+ \(グループ "G" を拡大\)/);
});

test("a relation that was unlinked and made again by hand outlives the undo of its first maker", async () => {
  const { backlog, apply } = await start();
  const id = await apply(relate("a", "b"));
  await backlog.set("a", { unlink: ["b"] });
  await backlog.set("a", { dependsOn: ["b"] });
  await backlog.undo([id]);
  expect(backlog.plan.relations).toEqual([edge("a", "b")]);
});

test("a diff whose node an undo removed is refused, and never lands on another split's child", async () => {
  const { backlog, propose, apply } = await start();
  const first = await apply(split("a"));
  const waiting = await propose(relate("b", "a.1"));
  await backlog.undo([first]);
  await apply(split("a", [child("Three"), child("Four")]));
  expect(backlog.plan.nodes.map((it) => it.id)).toEqual(["a", "b", "c", "a.3", "a.4"]);
  await expect(backlog.approve([waiting])).rejects.toThrow('to_node_id "a.1" is not a node of the plan');
  expect(backlog.plan.relations).toEqual([]);
});
