import { expect, test } from "vitest";
import { ORGANIZE_RULES, runOrganizeRules } from "../../src/checks/organize/index.js";
import { requestsIn } from "../../src/checks/organize/requests.js";
import { slicesOf } from "../../src/checks/organize/slices.js";
import { checkOrganizerReport } from "../../src/plan/report-check.js";
import { sayIn } from "../../src/text/locale.js";
import { documentOf, node, planOf, story } from "./fixtures.js";

const wish = (means, role = "member") => `As a ${role}, I want to ${means}, so that life is easier.`;
const at = (n) => ({ path: "a.md", line: 10 * (n - 1) + 1 });
const finding = (rule, ...evidence) => ({ id: "P2-001", rule, verified: true, evidence });

/** The nodes are `1`, `2`… The report must pass its check in both languages. */
function organize(given, { findings = [], statuses = {} } = {}) {
  const told = given.map((it) => (typeof it === "string" ? story(null, it) : it));
  const stories = documentOf("a.md", told).stories.map((it, i) => ({ node_id: `${i + 1}`, path: "a.md", story: it }));
  const nodes = stories.map(({ node_id: id }) => node(id, { status: statuses[id] ?? "CAPTURED" }));
  const [ja, en] = ["ja", "en"].map((locale) =>
    runOrganizeRules(ORGANIZE_RULES, { plan: planOf(nodes), stories, facts: [], findings, say: sayIn(locale) }),
  );
  for (const report of [ja, en])
    expect(
      checkOrganizerReport(
        report,
        nodes.map((it) => it.id),
      ),
    ).toEqual([]);
  return en;
}
const links = (report) =>
  report.relation_proposals.map((it) => `${it.from_node_id} ${it.relation_type} ${it.to_node_id}`);
const groups = (report) =>
  Object.fromEntries(report.grouping_proposals.map((it) => [it.group_label, it.node_ids.join("")]));

test.each([
  [
    "add, edit and delete tools in my shed",
    ["add tools in my shed", "edit tools in my shed", "delete tools in my shed"],
  ],
  ["sort/filter my loans", ["sort my loans", "filter my loans"]],
  ["create a wish list and to print my card", ["create a wish list", "print my card"]],
  ["予約を作成・変更・削除したい", ["予約を作成したい", "予約を変更したい", "予約を削除したい"]],
  ["search and discover tools", []],
  ["search for a tool and view the price", []],
  ["enter my zip code and see the branches", []],
  ["create a loan and print it", []],
  ["see dates in both the read and edit views", []],
  ["view the tool name and list price", []],
])("the request to %s divides into %j", (request, parts) => {
  expect(requestsIn(request)).toEqual(parts);
});

test("each child of a compound story is a story of its own, with its share of the criteria", () => {
  const criteria = ["An edited note shows its date", "Deleting asks first", "It works offline"].map((text) => ({
    id: null,
    text,
  }));
  const compound = story(null, wish("be able to edit and delete notes"), { criteria });
  expect(organize([compound]).decomposition_proposals).toEqual([]);
  const [split] = organize([compound], { findings: [finding("compound-story", at(1))] }).decomposition_proposals;
  expect(split.suggested_children.map((it) => [it.title, it.context])).toEqual([
    ["Edit notes", `${wish("be able to edit notes")}\n- An edited note shows its date\n- It works offline`],
    ["Delete notes", `${wish("be able to delete notes")}\n- Deleting asks first\n- It works offline`],
  ]);
});

test("a story waits for the one story that creates what it changes, removes or views", () => {
  const stories = ["create a booking", "cancel my booking", "view the details of a booking", "edit a repair booking"];
  expect(links(organize(stories.map((it) => wish(it))))).toEqual(["2 depends_on 1", "3 depends_on 1"]);
  expect(links(organize(["会員として、予約を作成したい", "会員として、予約を削除したい"]))).toEqual(["2 depends_on 1"]);
});

test.each([
  ["two stories create the thing", ["create a booking", "import bookings", "cancel a booking"]],
  ["the thing is too vague", ["add an item", "delete an item"]],
  ["the thing is only put somewhere", ["add a song to a playlist", "view songs"]],
  ["the thing is no object of the verb", ["create a booking", "check whether bookings clash"]],
])("no dependency is proposed when %s", (_name, stories) => {
  expect(links(organize(stories.map((it) => wish(it))))).toEqual([]);
});

test("stories are grouped by a thing that they are about, not by a role, a generic noun or a stray word", () => {
  const stories = [
    ...["buy a gift card", "see my gift card balance", "block a lost gift card"],
    ...["add volunteers", "view volunteers", "remove a volunteer"],
    ...["view a page", "edit a page", "print a page"],
  ].map((it) => wish(it, "volunteer"));
  const strays = ["run a script", "call a script", "get my script"].map((it) => wish(it));
  expect(groups(organize([...stories, ...strays]))).toEqual({ "Gift card": "123" });
});

test("one request with several endings is a group", () => {
  const stories = ["PDF", "Word", "a printer"].map((it) => wish(`send a report to ${it}`));
  expect(groups(organize([...stories, wish("pay")]))).toEqual({ "Send a report to …": "123" });
});

test("duplicates are related and ranked first, but not finished ones or stories that only share a criterion", () => {
  const withCriterion = story(null, wish("pay"), { criteria: [{ text: "It works", line: 42, endLine: 42 }] });
  const stories = [...["create a loan", "edit a loan", "log in", "log in"].map((it) => wish(it)), withCriterion];
  const findings = [finding("duplicate", at(4), at(3)), finding("duplicate", { path: "a.md", line: 42 }, at(1))];
  const report = organize(stories, { findings });
  expect(links(report)).toEqual(["4 duplicates 3", "2 depends_on 1"]);
  expect(report.relation_proposals.map((it) => it.rank)).toEqual([1, 2]);
  expect(links(organize(stories, { findings, statuses: { 4: "CANCELLED", 1: "DONE" } }))).toEqual([]);
});

test("imported tasks are organised too, though they have no story", () => {
  const plan = planOf(["Create invoices", "Delete an invoice"].map((title, i) => node(`t${i}`, { title })));
  const report = runOrganizeRules(ORGANIZE_RULES, { plan, stories: [], facts: [], findings: [], say: sayIn("en") });
  expect(links(report)).toEqual(["t1 depends_on t0"]);
});

test("criteria that share no theme are named after the thing that sets each apart", () => {
  const criteria = [
    "The system shall show the delivery date",
    "The system shall accept a gift card",
    "When the user confirms, the system shall email a receipt",
    "The system shall keep the order history",
  ].map((text) => ({ id: null, text }));
  const labels = slicesOf(story("US-1", "Checkout", { criteria }), sayIn("en")).map((it) => it.label);
  expect(labels).toEqual(["delivery date, gift card", "receipt, order history"]);
});
