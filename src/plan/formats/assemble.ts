/** What every format shares: rows as written → a plan. */
import { InputError } from "../../errors.js";
import { groupBy } from "../../text/collections.js";
import { overLimit } from "../../text/size.js";
import { fold, sha256 } from "../../text/strings.js";
import { suggest } from "../../text/suggest.js";
import type { NodeIds } from "../faults.js";
import { freeId } from "../keys.js";
import { quote } from "../loose.js";
import type { Group, Plan, PlanNode, Relation } from "../shapes.js";
import { FIRST_STATUS, importedStatus, STATUSES } from "../status.js";

/** A node as a file gives it. A field that the file does not speak of is `undefined`. */
export interface Row {
  /** Where it stands, as an error names it: `plan.csv:4 (row 4)`. */
  readonly place: string;
  readonly id?: string;
  /** A second id by which other rows may name it, as Jira's do. */
  readonly alias?: string;
  readonly title: string;
  readonly context?: string;
  readonly criteria?: readonly string[];
  readonly status?: string;
  /** An empty checkbox says that the work is not done, and no more. */
  readonly unchecked?: boolean;
  /** An earlier row that it is nested in, or an id or title. Blank for none. */
  readonly parent?: Row | string;
  readonly source?: PlanNode["source"];
  readonly dependsOn?: readonly string[];
  readonly blocks?: readonly string[];
  readonly related?: readonly string[];
  readonly groups?: readonly string[];
}

export interface Sheet {
  readonly rows: readonly Row[];
  readonly relations?: readonly [place: string, Relation][];
  readonly groups?: readonly [place: string, Group][];
}

/** A plan, and what only its file can tell: where each part stood, and which fields hold mere defaults. */
export interface ImportedPlan extends Plan {
  readonly reading?: {
    readonly rows: ReadonlyMap<string, Row>;
    readonly places: ReadonlyMap<Relation | Group, string>;
  };
}

export function badRow(place: string, cause: string): InputError {
  return new InputError("bad_row", `${place}: ${cause} Nothing was imported.`);
}

/** Makes an import leave out what it would refuse, where the rest of the row is sound. */
export interface Leniency {
  /** The nodes of the stored plan. */
  readonly known: NodeIds;
  readonly skip: (what: "link" | "status", place: string, name: string) => void;
}

export const MAX_NODES = 100_000;

export function checkNodeCount(count: number, shown: string): void {
  if (count > MAX_NODES) throw overLimit(shown, MAX_NODES, "nodes");
}

export function assemble(sheet: Sheet, shown: string, lenient?: Leniency): ImportedPlan {
  const ids = idsOf(sheet.rows);
  const rows = new Map([...ids].map(([row, id]) => [id, row]));
  const resolve = resolver(ids, rows);
  const keeps = (place: string, id: string) => {
    if (!lenient || rows.has(id) || lenient.known.has(id)) return true;
    lenient.skip("link", place, id);
    return false;
  };
  const links = [...(sheet.relations ?? [])];
  const memberships: [label: string, id: string][] = [];
  const nodes = [...ids].map(([row, id]): PlanNode => {
    const relate = (from_node_id: string, to_node_id: string, relation_type: string) =>
      links.push([row.place, { from_node_id, to_node_id, relation_type }]);
    for (const other of row.dependsOn ?? []) relate(id, resolve(other), "depends_on");
    for (const other of row.blocks ?? []) relate(resolve(other), id, "depends_on");
    for (const other of row.related ?? []) relate(id, resolve(other), "related");
    for (const label of row.groups ?? []) memberships.push([label, id]);
    const parent = typeof row.parent === "object" ? ids.get(row.parent) : row.parent && resolve(row.parent);
    const { title, context = "", criteria = [], source } = row;
    return {
      id,
      title,
      context,
      status: statusOf(row, lenient),
      parent_id: parent && keeps(row.place, parent) ? parent : null,
      ...(criteria.length > 0 && { criteria: [...criteria] }),
      ...(source && { source }),
    };
  });
  const relations = links.filter(([place, it]) => keeps(place, it.from_node_id) && keeps(place, it.to_node_id));
  const groups = [...(sheet.groups ?? [])];
  for (const members of groupBy(memberships, ([label]) => fold(label)).values()) {
    groups.push([shown, { group_label: members[0][0], node_ids: members.map(([, id]) => id) }]);
  }
  const places = new Map<Relation | Group, string>([...relations, ...groups].map(([place, part]) => [part, place]));
  const plan = { nodes, relations: relations.map(([, it]) => it), groups: groups.map(([, it]) => it) };
  // Not enumerable, so that the result prints and compares as a plain plan.
  return Object.defineProperty(plan, "reading", { value: { rows, places } });
}

/** A row without an id gets one from its title and its parent, so that importing it again updates it. */
function idsOf(rows: readonly Row[]): Map<Row, string> {
  const taken = new Map<string, Row>();
  for (const row of rows) {
    if (row.title === "") throw badRow(row.place, "it has no title. Give it one, or remove it.");
    if (!row.id) continue;
    const first = taken.get(row.id);
    if (first) throw badRow(row.place, `the id ${quote(row.id)} is already used at ${first.place}. Change one.`);
    taken.set(row.id, row);
  }
  const ids = new Map<Row, string>();
  const tried = new Map<string, number>();
  for (const row of rows) {
    const parent = typeof row.parent === "object" ? ids.get(row.parent) : row.parent;
    const hash = () => sha256(`${parent ?? ""}\n${fold(row.title)}`).slice(0, 8);
    const id = row.id || freeId(`task-${hash()}`, (it) => taken.has(it), tried);
    taken.set(id, row);
    ids.set(row, id);
  }
  return ids;
}

/** A name that fits no row is left as it is: it may be a node of the stored plan. */
function resolver(ids: ReadonlyMap<Row, string>, rows: ReadonlyMap<string, Row>): (name: string) => string {
  const indexes = (["id", "alias", "title"] as const).map((field) => groupBy(ids, ([row]) => fold(row[field] ?? "")));
  return (name) => {
    if (rows.has(name)) return name;
    const found = indexes.map((index) => index.get(fold(name))).find((matches) => matches?.length === 1);
    return found ? found[0][1] : name;
  };
}

function statusOf({ status, place }: Row, lenient: Leniency | undefined): string {
  if (!status) return FIRST_STATUS;
  const known = importedStatus(status);
  if (known) return known;
  if (lenient) {
    lenient.skip("status", place, status);
    return FIRST_STATUS;
  }
  const next = `${suggest(status.slice(0, 80), STATUSES)} --lenient reads it as ${FIRST_STATUS}.`;
  throw badRow(place, `the status ${quote(status)} is unknown. ${next}`);
}
