/** JSON and YAML: what `plan --json` prints, or a bare list of nodes. */
import { InputError } from "../../errors.js";
import { parseCounted } from "../../text/counted.js";
import { isRecord } from "../../text/values.js";
import { isDependency, nameKey } from "../keys.js";
import { fieldsOf, itemsOf, quote, tidy } from "../loose.js";
import { type Group, PlanNode, type Relation } from "../shapes.js";
import { badRow, checkNodeCount, type Row, type Sheet } from "./assemble.js";
import { columnsOf, rowOf } from "./fields.js";
import { checkVersion, VERSION_KEY } from "./version.js";

type Fields = Record<string, unknown>;

export function readData(text: string, shown: string): Sheet {
  const rows: Row[] = [];
  const relations: [string, Relation][] = [];
  const groups: [string, Group][] = [];
  const documents = parseCounted(text, shown, (all) => checkNodes(all, shown)).filter((it) => it !== null);
  for (const document of documents.length > 0 ? documents : [null]) {
    const top = topOf(document);
    checkVersion(shown, top[VERSION_KEY]);
    const [nodes, edges, sets] = [nodesOf(top), pick(top, "relations", "edges"), pick(top, "groups")];
    if (nodes === undefined && edges === undefined && sets === undefined) {
      throw new InputError("not_a_plan", `${shown} is not a plan. Give a list of nodes, or an object with "nodes".`);
    }
    for (const [at, node] of entriesOf(`${shown}: nodes`, nodes)) addNode(rows, at, node);
    for (const [at, edge] of entriesOf(`${shown}: relations`, edges)) relations.push([at, relationOf(at, edge)]);
    for (const [at, set] of entriesOf(`${shown}: groups`, sets)) groups.push([at, groupOf(at, set)]);
  }
  return { rows, relations, groups };
}

function topOf(document: unknown): Fields {
  return Array.isArray(document) ? { nodes: document } : fieldsOf(document);
}

const nodesOf = (top: Fields) => pick(top, "nodes", "tasks");
const childrenOf = (node: Fields) => pick(node, "children", "subtasks");

/** Level by level, so that a long list is refused by its length alone. */
function checkNodes(documents: readonly unknown[], shown: string): void {
  let count = 0;
  let level = documents.flatMap((document) => itemsOf(nodesOf(topOf(document))));
  while (level.length > 0) {
    count += level.length;
    checkNodeCount(count, shown);
    const mayHaveChildren = level.map(fieldsOf).filter((node) => Object.values(node).some(Array.isArray));
    level = mayHaveChildren.flatMap((node) => itemsOf(childrenOf(node)));
  }
}

/** The value under the first of `names` that is a key, however that is spelt. */
function pick(fields: Fields, ...names: string[]): unknown {
  const values = new Map(Object.entries(fields).map(([key, value]) => [nameKey(key), value]));
  return names.map((name) => values.get(name)).find((value) => value !== undefined);
}

function entriesOf(place: string, list: unknown): [place: string, item: unknown][] {
  if (list === undefined || list === null) return [];
  if (!Array.isArray(list)) throw badRow(place, "it is not a list. Write it as one.");
  return list.map((item, i) => [`${place}[${i}]`, item]);
}

function fieldsAt(place: string, item: unknown): Fields {
  if (isRecord(item)) return item;
  throw badRow(place, `${quote(item)} is not an object. Write it with named fields.`);
}

function textOf(place: string, name: string, value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "object") throw badRow(place, `${quote(name)} is not text. Write it as a string.`);
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw badRow(place, `${quote(name)} is too long a number to read exactly. Put quotes around it.`);
  }
  return tidy(String(value));
}

function required(place: string, fields: Fields, name: string, ...spellings: string[]): string {
  const text = textOf(place, name, pick(fields, nameKey(name), ...spellings));
  if (text === "") throw badRow(place, `it has no ${name}. Add one.`);
  return text;
}

function addNode(rows: Row[], place: string, item: unknown, parent?: Row): void {
  const fields = typeof item === "string" ? { title: item } : fieldsAt(place, item);
  const names = Object.keys(fields);
  const columns = columnsOf(names);
  const written = rowOf(place, columns, (at) => {
    const name = names[at] ?? "";
    const value = columns.get("criteria")?.includes(at) ? [fields[name]].flat().map(wordsIn) : fields[name];
    return Array.isArray(value) ? value.map((it) => textOf(place, name, it)) : textOf(place, name, value);
  });
  const source = PlanNode.shape.source.safeParse(fields.source).data;
  const row = { ...written, parent: parent ?? written.parent, source };
  rows.push(row);
  for (const [at, child] of entriesOf(`${place}.children`, childrenOf(fields))) {
    // A bare word here could be an id as well as a title.
    addNode(rows, at, fieldsAt(at, child), row);
  }
}

/** Other tools write a criterion as `{id, text}` or `{given, when, then}`. */
function wordsIn(criterion: unknown): unknown {
  if (!isRecord(criterion)) return criterion;
  return Object.entries(criterion)
    .flatMap(([key, value]) => (typeof value === "string" ? `${key}: ${value}` : []))
    .join("; ");
}

function relationOf(place: string, item: unknown): Relation {
  const fields = fieldsAt(place, item);
  const from_node_id = required(place, fields, "from_node_id", "from", "fromid", "source");
  const to_node_id = required(place, fields, "to_node_id", "to", "toid", "target");
  const type = required(place, fields, "relation_type", "type", "relation", "kind");
  return { from_node_id, to_node_id, relation_type: isDependency(type) ? "depends_on" : type };
}

function groupOf(place: string, item: unknown): Group {
  const fields = fieldsAt(place, item);
  const members = entriesOf(`${place}.node_ids`, pick(fields, "nodeids", "nodes", "members", "ids"));
  return {
    group_label: required(place, fields, "group_label", "label", "name", "title"),
    node_ids: members.map(([at, id]) => textOf(at, "node_ids", id)),
  };
}
