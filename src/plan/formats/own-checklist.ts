/**
 * The markdown that `plan export` writes. It is read line by line, since a markdown parser gives back how a text
 * looks and not what it was. Boxes may have been ticked, and tasks or notes added.
 */

import { groupBy } from "../../text/collections.js";
import { oneLine } from "../../text/strings.js";
import { fieldsByName, nameKey } from "../keys.js";
import { quote, tidy } from "../loose.js";
import type { Group, Relation } from "../shapes.js";
import { importedStatus, isFinished } from "../status.js";
import { badRow, type Row, type Sheet } from "./assemble.js";
import { MARKS } from "./checklist.js";
import { checkVersion, versionIn } from "./version.js";

/** What a task's fields are called, in English and in Japanese. */
export const LABELS = {
  status: "Status,ステータス",
  parent: "Part of,親",
  dependsOn: "Depends on,依存先",
  related: "Related,関連",
  relation: "Relation,関係",
  group: "Group,グループ",
  source: "Source,出典",
  criteria: "Acceptance criteria,受け入れ基準",
};
const FIELDS = fieldsByName(LABELS);

const TASK = /^(\s*)(?:[-*+]|\d{1,9}[.)])\s{0,4}\[([ xX✓✔\-~/]?)\](?![([])\s*(?:\*\*([^*]+)\*\*:)?(.*)$/s;
const FIELD = /^[-*+]\s([^:()]{1,40})(?:\(([^()]*)\))?:(.*)$/s;

/** Markdown that shows as `raw`, on one line. `also` holds signs that would end the text where it stands. */
export function escaped(raw: string, also = ""): string {
  const entity = (char: string) => `&#${char.codePointAt(0)};`;
  return raw
    .replace(/[\\`[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-]|(?<=^\d{1,9})[.)](?= |$)/gu, "\\$&")
    .replace(/[*,()\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]|^\s|\s$/gu, (char) => {
      if (also.includes(char) || !"*,()".includes(char)) return entity(char);
      return char === "*" ? "\\*" : char;
    });
}

function unescaped(text: string): string {
  return text
    .trim()
    .replace(/\\([!-/:-@[-`{-~])|&#(\d{1,5});/g, (_, sign, code) => sign ?? String.fromCodePoint(Number(code)));
}

export function isOwnChecklist(text: string): boolean {
  return /^<!-- AnimaWorks plan v\d/im.test(text.slice(0, 1000));
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

interface Task {
  readonly row: Writable<Row>;
  readonly indent: number;
  readonly mark: string;
  readonly notes: string[];
  readonly lists: Record<"criteria" | "dependsOn" | "related" | "groups", string[]>;
  /** Set while its criteria are being listed. */
  criteriaIndent?: number;
}

interface Found {
  readonly relations: [string, Relation][];
  /** Groups that share a label are told apart by a number. */
  readonly members: { place: string; key: string; label: string; id: string }[];
}

export function readOwnChecklist(text: string, shown: string): Sheet {
  checkVersion(shown, versionIn(text.slice(0, 1100)));
  const tasks: Task[] = [];
  const open: Task[] = [];
  const found: Found = { relations: [], members: [] };
  for (const [i, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const [place, indent] = [`${shown}:${i + 1}`, line.search(/\S/)];
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const above = open.at(-1);
    const [isTask, , mark = "", id, title = ""] = TASK.exec(line) ?? [];
    const isCriterion = above?.criteriaIndent !== undefined && indent > above.criteriaIndent;
    if (isCriterion) {
      above.lists.criteria.push(oneLine(unescaped(line.trim().replace(/^[-*+]\s(?:\[[ xX]\] )?/, ""))));
    } else if (isTask) {
      const row = { place, id: id && tidy(unescaped(id)), title: tidy(unescaped(title)), parent: above?.row ?? "" };
      const lists = { criteria: [], dependsOn: [], related: [], groups: [] };
      const task = { row, indent, mark: mark.trim(), notes: [], lists };
      tasks.push(task);
      open.push(task);
    } else if (above) readDetail(above, line.trim(), indent, place, found);
  }
  const rows = tasks.map(({ row, mark, notes, lists }) =>
    Object.assign(row, lists, { context: tidy(notes.join("\n")) }, statusOf(mark, row.status)),
  );
  const groups = [...groupBy(found.members, ({ key }) => key).values()].map((same): [string, Group] => [
    same[0].place,
    { group_label: same[0].label, node_ids: same.map(({ id }) => id) },
  ]);
  return { rows: inPlanOrder(rows, text), relations: found.relations, groups };
}

function readDetail(task: Task, line: string, indent: number, place: string, found: Found): void {
  const { row, lists } = task;
  const [, name = "", detail, value = ""] = FIELD.exec(line) ?? [];
  const field = FIELDS.get(nameKey(name))?.field;
  const ids = value.split(",").map(unescaped).filter(Boolean);
  const from_node_id = row.id ?? "";
  task.criteriaIndent = field === "criteria" ? indent : undefined;
  switch (field) {
    case "status":
    case "parent":
      row[field] = unescaped(value);
      break;
    case "dependsOn":
    case "related":
      for (const id of ids) lists[field].push(id);
      break;
    case "relation": {
      const relation_type = unescaped(detail ?? "") || "related";
      for (const to_node_id of ids) found.relations.push([place, { from_node_id, to_node_id, relation_type }]);
      break;
    }
    case "group": {
      const label = unescaped(value);
      if (detail) found.members.push({ place, key: `${detail} ${label}`, label, id: from_node_id });
      else if (label) lists.groups.push(label);
      break;
    }
    case "source": {
      const [, path, at, id] = /^([^()]*):(\d{1,15})(?: \(([^()]*)\))?$/s.exec(value.trim()) ?? [];
      if (path === undefined)
        throw badRow(place, `the source ${quote(value.trim())} is not PATH:LINE. Mend it, or remove it.`);
      row.source = { path: unescaped(path), line: Number(at), story_id: id === undefined ? null : unescaped(id) };
      break;
    }
    case "criteria":
      if (value.trim()) lists.criteria.push(oneLine(unescaped(value)));
      break;
    default:
      task.notes.push(unescaped(line.replace(/^>/, "")));
  }
}

/** The box wins, as it is what people tick. The Status line tells apart the statuses that an empty box stands for. */
function statusOf(mark: string, written: string | undefined): Pick<Row, "status" | "unchecked"> {
  if (mark !== "") return { status: MARKS[mark] ?? "DONE" };
  const isReopened = isFinished(importedStatus(written ?? "") ?? "");
  return { status: isReopened ? undefined : written, unchecked: true };
}

/** The last line gives each task's place in the plan. It no longer holds once tasks were added or removed. */
function inPlanOrder(rows: readonly Row[], text: string): readonly Row[] {
  const places = /^<!-- order: ([\d ]+)-->/m.exec(text)?.[1]?.trim().split(" ").map(Number) ?? [];
  if (places.length !== rows.length || rows.some((row) => !row.id)) return rows;
  return [...rows.entries()].sort(([a], [b]) => (places[a] ?? 0) - (places[b] ?? 0)).map(([, row]) => row);
}
