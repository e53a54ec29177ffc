import fc from "fast-check";
import { expect, test } from "vitest";
import { decideApproval, decideProposals, decideRejection } from "../../src/backlog/decide-diffs.js";
import { decideAdd, decideSet } from "../../src/backlog/decide-edit.js";
import { decideImport } from "../../src/backlog/decide-import.js";
import { decideSync } from "../../src/backlog/decide-sync.js";
import { decideUndo } from "../../src/backlog/decide-undo.js";
import { evolve, initial, planOf as planIn } from "../../src/backlog/state.js";
import { InputError } from "../../src/errors.js";
import { exportPlan } from "../../src/plan/export/index.js";
import { parsePlan } from "../../src/plan/import.js";
import { inDependencyOrder } from "../../src/plan/order.js";
import { STATUSES } from "../../src/plan/status.js";
import { decode } from "../../src/text/decode.js";
import { sayIn } from "../../src/text/locale.js";
import { CAUSE, child, diffsOf, documentOf, edge, group, node, planOf, relate, split, story } from "./fixtures.js";

const say = sayIn("en");
const runs = (numRuns) => ({ seed: 9, numRuns });

/** The deciders over a log in memory, which is quick enough for long sequences. Gives false for a refusal. */
function memory() {
  const [state, log] = [initial(), []];
  const run = (decide) => {
    try {
      for (const draft of decide(state).events) {
        log.push(JSON.stringify({ id: `e${log.length}`, run_id: null, ...draft }));
        evolve(state, JSON.parse(log.at(-1)));
      }
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  return { state, log, run, plan: () => structuredClone(planIn(state)) };
}

/** The log's meaning as docs/plan.md gives it, written apart from `evolve`. */
function fold(log) {
  const plan = planOf([]);
  const same = (a, b) => (a.id ? a.id === b.id : JSON.stringify(a) === JSON.stringify(b));
  for (const { payload } of log.map((line) => JSON.parse(line))) {
    const gone = payload.removed ?? { relations: payload.unlinked, groups: payload.replaced_groups };
    for (const list of ["nodes", "relations", "groups"]) {
      plan[list] = plan[list].filter((it) => !gone[list]?.some((other) => same(it, other)));
      for (const it of (payload.added ?? payload)[list] ?? []) {
        const at = plan[list].findIndex((other) => same(it, other));
        plan[list][at < 0 ? plan[list].length : at] = it;
      }
    }
  }
  return plan;
}

const KINDS = "split split relate group approve approve approve reject undo undo undo add set unlink import sync".split(
  " ",
);
const steps = fc.array(fc.tuple(fc.constantFrom(...KINDS), fc.nat(5), fc.nat(7)), { minLength: 25, maxLength: 50 });

/** `i` and `j` count back from the newest node or diff, so that steps build on each other. */
function decider([kind, i, j], state) {
  const pick = (ids, back) => ids.at(-1 - (back % ids.length)) ?? "none";
  const [a, b] = [i, j].map((back) => pick([...state.nodes.keys()], back));
  const [diff, other] = [i, j].map((back) => pick([...state.proposals.keys()], back));
  const propose = (proposal) => decideProposals(state, diffsOf(proposal), CAUSE, say);
  return {
    split: () => propose(split(a, [child("One"), child(`Two ${j}`)])),
    relate: () => propose(relate(a, b, j % 3 ? "depends_on" : "related")),
    group: () => propose(group("G", a, b)),
    approve: () => decideApproval(state, j === 0 ? "all" : [diff], null, say),
    reject: () => decideRejection(state, [diff], null, say),
    undo: () => decideUndo(state, j % 2 ? [diff] : [diff, other], null, say),
    add: () => decideAdd(state, undefined, { title: "New", parent: a, dependsOn: j % 2 ? [b] : [] }, say),
    set: () => decideSet(state, a, j % 2 ? { status: "done" } : { parent: b }, say),
    unlink: () => decideSet(state, a, { unlink: [b] }, say),
    import: () =>
      decideImport(state, planOf([`i${j}`], [edge(`i${j}`, a)], [{ group_label: "G", node_ids: [a, b, `i${j}`] }])),
    sync: () => decideSync(state, [documentOf("a.md", [story(j % 2 ? a : `US-${j}`, "One")])], CAUSE),
  }[kind];
}

test("after any sequence of commands the plan has no dangling edge, and equals the fold of its log", () => {
  const seen = { undone: 0, refused: 0 };
  fc.assert(
    fc.property(steps, (sequence) => {
      const { state, log, run, plan } = memory();
      run((it) => decideImport(it, planOf(["US-1", "b"])));
      for (const step of sequence) {
        const isDone = run(decider(step, state));
        if (step[0] === "undo" && !isDone && state.proposals.size > 0) seen.refused++;
        const { nodes, relations, groups } = planIn(state);
        const named = [
          ...nodes.flatMap((it) => it.parent_id ?? []),
          ...relations.flatMap((it) => [it.from_node_id, it.to_node_id]),
          ...groups.flatMap((it) => it.node_ids),
          ...state.links.keys(),
        ];
        if (named.some((id) => !state.nodes.has(id))) return false;
      }
      seen.undone += log.filter((line) => line.includes('"was":"applied"')).length;
      expect(plan()).toEqual(fold(log));
      return true;
    }),
    runs(80),
  );
  expect(Math.min(seen.undone, seen.refused)).toBeGreaterThan(10);
});

test("from any plan, applying diffs and undoing them restores it", () => {
  let applied = 0;
  fc.assert(
    fc.property(steps, (sequence) => {
      const { state, run, plan } = memory();
      run((it) => decideImport(it, planOf(["US-1", "b"])));
      for (const step of sequence) run(decider(step, state));
      const before = plan();
      const pending = [...state.proposals].flatMap(([id, { status }]) => (status === "pending" ? id : []));
      const taken = pending.filter((id) => run((it) => decideApproval(it, [id], null, say)));
      applied += taken.length;
      expect(run((it) => decideUndo(it, taken, null, say))).toBe(true);
      expect(plan()).toEqual(before);
    }),
    runs(40),
  );
  expect(applied).toBeGreaterThan(40);
});

const PIECES = [
  ..."=+-@'\",;|\t\n\r \\*_`#>[]()<&:、＝\u3000\u00a0\u2028\u202e\u001b\u0000\ufeff",
  ..."a,B,1,1.,注文,😀,&#10;,&amp;,\r\n,- [x] ,**,-->,<!-- order: 1 -->,Status: DONE,  - ,depends_on,related,Summary".split(
    ",",
  ),
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(""));
const filled = fc.tuple(text, fc.constantFrom("x", "X", "語"), text).map((parts) => parts.join(""));
const index = fc.nat(5);
const plans = fc.record({
  nodes: fc.array(
    fc.record({
      id: filled,
      title: filled,
      context: text,
      status: fc.constantFrom(...STATUSES),
      parent: fc.option(index),
      criteria: fc.array(text, { maxLength: 2 }),
      source: fc.option(fc.record({ path: filled, line: index, story_id: fc.option(filled) }), { nil: undefined }),
    }),
    { minLength: 1, maxLength: 6 },
  ),
  relations: fc.array(fc.tuple(index, index, fc.oneof(fc.constantFrom("depends_on", "related"), filled)), {
    maxLength: 6,
  }),
  groups: fc.array(
    fc.tuple(fc.oneof(fc.constantFrom("G", "g"), filled), fc.array(index, { minLength: 1, maxLength: 3 })),
    { maxLength: 4 },
  ),
});

/** The plan that importing this text into an empty one gives, by way of a file's bytes. */
function imported(content, name) {
  const { state, run, plan } = memory();
  const { events } = decideImport(state, parsePlan(decode(Buffer.from(content)), name));
  run(() => ({ events }));
  return plan();
}

function stored({ nodes, relations, groups }) {
  const idAt = (i) => nodes[i % nodes.length].id.replace(/[xX語]/, `$&${i % nodes.length}k`);
  const given = planOf(
    // A parent may come later than its child.
    nodes.map(({ parent, ...it }, i) => ({
      ...it,
      id: idAt(i),
      parent_id: parent > i && parent < nodes.length ? idAt(parent) : null,
    })),
    relations.map(([a, b, type]) => edge(idAt(a), idAt(b), type)).filter((it) => it.from_node_id !== it.to_node_id),
    groups.map(([group_label, members]) => ({ group_label, node_ids: members.map(idAt) })),
  );
  return imported(JSON.stringify(given), "given.json");
}

function unordered({ nodes, relations, groups }) {
  const sorted = (list) => list.map((it) => JSON.stringify(it)).sort();
  return [sorted(nodes), sorted(relations), sorted(groups.map((it) => [it.group_label, it.node_ids.toSorted()]))];
}

test.each(["json", "csv", "markdown"])(
  "exporting as %s and importing loses nothing, and importing again changes nothing",
  (format) => {
    fc.assert(
      fc.property(plans, fc.constantFrom("en", "ja"), (raw, locale) => {
        const plan = stored(raw);
        const content = exportPlan(plan, format, sayIn(locale));
        const back = imported(content, `a.${format}`);
        expect(unordered(back)).toEqual(unordered(plan));
        if (format !== "csv") expect(back.nodes).toEqual(plan.nodes);
        const { state, run } = memory();
        run((it) => decideImport(it, plan));
        expect(decideImport(state, parsePlan(content, `a.${format}`)).events).toEqual([]);
      }),
      runs(50),
    );
  },
);

test("whatever the tree, dependency order has each node once, after those that it waits for", () => {
  const size = 7;
  const tree = fc.array(fc.option(fc.nat(size)), { minLength: size, maxLength: size });
  const pairs = fc.array(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)), { maxLength: 10 });
  fc.assert(
    fc.property(tree, pairs, fc.shuffledSubarray([..."abcdefg"], { minLength: size }), (parents, links, turn) => {
      const ids = [..."abcdefg"];
      const nodes = ids.map((id, i) =>
        node(id, { parent_id: parents[i] !== null && parents[i] < i ? ids[parents[i]] : null }),
      );
      const relations = links.filter(([a, b]) => a > b).map(([a, b]) => edge(turn[a], turn[b]));
      const order = inDependencyOrder(planOf(nodes, relations)).map((it) => it.id);
      expect(order.toSorted()).toEqual(ids);
      expect(relations.filter((it) => order.indexOf(it.from_node_id) < order.indexOf(it.to_node_id))).toEqual([]);
    }),
    runs(100),
  );
});
