/** What trackers, spreadsheets and people call a node's fields, as column headers or as keys. */
import { oneLine } from "../../text/strings.js";
import { fieldsByName, nameKey } from "../keys.js";
import { importedStatus } from "../status.js";
import type { Row } from "./assemble.js";

// Where a file has two names for one field, the earlier one here wins.
const NAMES = {
  id: "issue key, id, node id, key, task id, story id, work item id, issue id, number, no, キー, 課題キー, 課題id, 番号",
  title:
    "title, summary, name, task name, task, subject, user story, story, item, タイトル, 件名, 要約, タスク名, タスク, 名前",
  context: "context, description, details, notes, note, body, 説明, 詳細, 内容, 備考",
  criteria: "criteria, acceptance criteria, custom field (acceptance criteria), 受け入れ基準, 受入基準, 受け入れ条件",
  status: "status, state, status category, ステータス, 状態, ステータス カテゴリ, ステータス カテゴリー",
  parent:
    "parent id, parent key, parent, parent node id, parent task, parent issue, epic link, custom field (epic link), 親, 親id, 親課題",
  dependsOn:
    "depends on, dependencies, blocked by, predecessors, inward issue link (blocks), inward issue link (blocker), outward issue link (depends), outward issue link (depends on), 依存, 依存先",
  blocks:
    "blocks, outward issue link (blocks), outward issue link (blocker), inward issue link (depends), inward issue link (depends on)",
  related: "related, related to, relates to, outward issue link (relates), outward issue link (reference), 関連",
  groups: "group, groups, group label, グループ",
};
type Field = keyof typeof NAMES;

const KNOWN = fieldsByName(NAMES);

/** For each field that the names speak of, the places of its names, best first. */
export type Columns = ReadonlyMap<Field, readonly number[]>;

export function columnsOf(names: readonly string[]): Columns {
  const columns = new Map<Field, number[]>();
  const known = names.flatMap((name, at) => {
    const found = KNOWN.get(nameKey(name));
    return found ? [{ ...found, at }] : [];
  });
  for (const { field, at } of known.sort((a, b) => a.rank - b.rank)) {
    const places = columns.get(field) ?? [];
    places.push(at);
    columns.set(field, places);
  }
  return columns;
}

/** A cell is its text, or a list where the format has lists. */
export type Cell = string | readonly string[];

export function rowOf(place: string, columns: Columns, cellAt: (column: number) => Cell): Row {
  const cells = (field: Field) => columns.get(field)?.map(cellAt);
  const texts = (field: Field) =>
    cells(field)
      ?.map((cell) => (typeof cell === "string" ? cell : cell.join("\n")).trim())
      .filter(Boolean);
  const first = (field: Field) => texts(field)?.concat("")[0];
  const list = (field: Field) =>
    cells(field)
      ?.flatMap((cell) => (typeof cell === "string" ? cell.split(/[,;、\n]/) : cell))
      .map((item) => item.trim())
      .filter(Boolean);
  const [id, alias] = texts("id") ?? [];
  return {
    place,
    id,
    alias,
    title: first("title") ?? "",
    context: first("context"),
    criteria: texts("criteria")?.flatMap((text) => text.split("\n").map(oneLine).filter(Boolean)),
    // A team's own Jira status is read by its category.
    status: texts("status")?.find(importedStatus) ?? first("status"),
    parent: first("parent"),
    dependsOn: list("dependsOn"),
    blocks: list("blocks"),
    related: list("related"),
    groups: list("groups"),
  };
}
