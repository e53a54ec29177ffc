import { expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { parsePlan } from "../../src/plan/import.js";
import { edge, node, planOf } from "./fixtures.js";

const PLAN = planOf(
  [
    node("1", { title: "Cart", status: "IN_PROGRESS" }),
    node("2", { title: "Tax, by region", context: "Two\nlines", parent_id: "1" }),
  ],
  [edge("2", "1")],
);
const ROWS = [
  ["ID", "Title", "Context", "Status", "Parent ID", "Depends on"],
  ["1", "Cart", "", "in progress", "", ""],
  ["2", '"Tax, by region"', '"Two\nlines"', "", "1", "1"],
];
const table = (separator) => `${ROWS.map((row) => row.join(separator)).join("\n")}\n`;
const YAML = `Nodes:
  - {ID: 1, Name: Cart, Status: In Progress}
  - {id: 2, title: "Tax, by region", description: "Two\\nlines", parentId: 1}
relations: [{from: 2, to: 1, type: Depends On}]`;
const NESTED = [
  { ...PLAN.nodes[0], children: [{ id: 2, title: "Tax, by region", context: "Two\nlines", depends_on: [1] }] },
];

test.each([
  ["plan.json", JSON.stringify(PLAN)],
  ["list.JSON", JSON.stringify(NESTED)],
  ["json-without-extension", JSON.stringify(PLAN)],
  ["plan.yaml", YAML],
  ["plan.csv", table(",")],
  ["plan.tsv", table("\t")],
  ["tabs.txt", table("\t")],
  ["spaced.csv", table(" , ")],
  ["semicolons.csv", `sep=;\n${table(";")};;;;;\n`],
  ["windows.csv", `\uFEFF${table(",").replaceAll("\n", "\r\n")}`],
  ["titled.csv", `Summary\nOur "big" plan,,,\n\n${table(",")}`],
])("%s reads as the same plan", (name, text) => {
  expect(parsePlan(text, name)).toEqual(PLAN);
});

test("a Jira export gives keys as ids, parents by issue id, links, and a team's own status by its category", () => {
  const text = [
    "Summary,Issue key,Issue id,Status,Status Category,Parent,Inward issue link (Blocks),Inward issue link (Blocks),Group",
    "Checkout,SHOP-1,10001,To Do,To Do,,,,",
    "'=Totals,SHOP-2,10002,With Legal,In Progress,10001,,,Money",
    "Pay,SHOP-3,10003,Won't Do,Done,10001,SHOP-1,SHOP-2,money",
  ].join("\n");
  expect(parsePlan(text, "jira.csv")).toEqual({
    nodes: [
      node("SHOP-1", { title: "Checkout" }),
      node("SHOP-2", { title: "=Totals", status: "IN_PROGRESS", parent_id: "SHOP-1" }),
      node("SHOP-3", { title: "Pay", status: "CANCELLED", parent_id: "SHOP-1" }),
    ],
    relations: [edge("SHOP-3", "SHOP-1"), edge("SHOP-3", "SHOP-2")],
    groups: [{ group_label: "Money", node_ids: ["SHOP-2", "SHOP-3"] }],
  });
});

test("criteria are read from lines, lists and objects", () => {
  const given = ["One\nTwo", ["One", { given: "a cart", when: "I pay" }], null].map((it) => ({
    title: "A",
    acceptanceCriteria: it,
  }));
  const { nodes } = parsePlan(JSON.stringify(given), "a.json");
  expect(nodes.map((it) => it.criteria)).toEqual([["One", "Two"], ["One", "given: a cart; when: I pay"], undefined]);
});

test("a checklist gives parents by nesting, statuses by box and contexts by notes", () => {
  const text = `# Release

- Shop
  - [ ] **US-001**: Build the \`cart\`
    Keep it small.
    - a note
    - [X] Totals
  - [-] [Wish list](https://example.com/1)

\`\`\`
- [ ] Only an example
\`\`\`
`;
  const { nodes } = parsePlan(text, "todo.md");
  expect(nodes.map((it) => [it.title, it.context, it.status, it.parent_id])).toEqual([
    ["Shop", "", "CAPTURED", null],
    ["Build the cart", "Keep it small.\n- a note", "CAPTURED", nodes[0].id],
    ["Totals", "", "DONE", "US-001"],
    ["Wish list", "https://example.com/1", "CANCELLED", nodes[0].id],
  ]);
});

test("a checklist with no-break or missing spaces reads like a clean one", () => {
  const clean = parsePlan("- [ ] Cart\n  - [x] Tax rules\n- [ ] Pay", "a.md");
  expect(parsePlan("-[ ] Cart\n\u00a0\u00a0-\u00a0[x]\u00a0Tax\u00a0rules\n-[]Pay", "a.md")).toEqual(clean);
});

test("rows without ids get ones that are unique and survive an insertion", () => {
  const ids = (text) => parsePlan(text, "todo.md").nodes.map((it) => it.id);
  const before = ids("- [ ] Test\n- [ ] Test\n- [ ] Ship\n  - [ ] Test");
  expect(new Set(before).size).toBe(4);
  expect(ids("- [ ] New\n- [x] Test\n- [ ] Test\n- [ ] Ship\n  - [ ] Test").slice(1)).toEqual(before);
});

const DEEP = Array.from({ length: 60 }, (_, i) => `${"  ".repeat(i)}- [ ] Level ${i}`).join("\n");

test.each([
  ["a.csv", 'id,title\n1,"Two\nlines"\n\n2,\n', "a.csv:5 (row 4): it has no title"],
  ["a.csv", "id,title\n1,A\n1,B", 'a.csv:3 (row 3): the id "1" is already used at a.csv:2'],
  ["a.csv", "id,title\n1,A, and B", "a.csv:2 (row 2): it has 3 cells"],
  ["a.csv", 'id,title\n1,"A\n2,B', "a.csv:2 (row 2): a quoted cell is not closed"],
  ["a.csv", 'id,title\n1,"A\n2,"B"\n3,C', "a.csv:2 (row 2): a quoted cell is not closed"],
  ["a.csv", "title,status\nA,dnoe", 'a.csv:2 (row 2): the status "dnoe" is unknown. Did you mean "DONE"?'],
  ["a.csv", "1,2\n3,4", "names a title column"],
  ["a.json", '[{"title": "A"}, {"id": 2}]', "a.json: nodes[1]: it has no title"],
  ["a.json", '[{"title": {"en": "A"}}]', 'nodes[0]: "title" is not text'],
  ["a.json", '[{"id": 12345678901234567890, "title": "A"}]', "Put quotes around it"],
  ["a.json", '{"nodes": [], "relations": [{"from": 1}]}', "relations[0]: it has no to_node_id"],
  ["a.json", '{"name": "a package"}', "a.json is not a plan"],
  ["a.json", '{"nodes": [', "broken JSON"],
  ["a.yaml", "# nothing yet", "a.yaml is not a plan"],
  ["a.md", "- [ ] A\n- [ ]\n", "a.md:2: it has no title"],
  ["a.md", "- [ ] A\n        - [ ] B\n", "a.md:2: its indent keeps this task out of the list"],
  ["a.md", "Only prose.", "holds no list"],
  ["a.md", DEEP, "a.md:33: it is nested deeper than the limit"],
  ["a.txt", " \n", "a.txt is empty"],
])("a fault in %s is named (%#)", (name, text, message) => {
  expect(() => parsePlan(text, name)).toThrow(message);
  expect(() => parsePlan(text, name)).toThrow(InputError);
});
