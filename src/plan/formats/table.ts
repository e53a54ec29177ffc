/** A plan as CSV or TSV. */
import * as z from "zod";
import { InputError } from "../../errors.js";
import { sayIn } from "../../text/locale.js";
import { findHeader, rowsUnder, TOP_ROWS } from "../../text/table.js";
import { parseOrUndefined } from "../../text/values.js";
import { Group, PlanNode, Relation } from "../shapes.js";
import { badRow, type Sheet } from "./assemble.js";
import { columnsOf, rowOf } from "./fields.js";
import { checkVersion, versionIn } from "./version.js";

/** What the columns of an export cannot say about a row. It only adds to them, so an edit to a cell is never overruled. */
export const Extras = z.object({
  source: PlanNode.shape.source,
  relations: z.array(Relation.omit({ from_node_id: true })).optional(),
  groups: z.array(Group).optional(),
});

export function readTable(text: string, shown: string): Sheet {
  const header = findHeader(text, (names) => {
    const columns = columnsOf(names);
    return columns.has("title") ? columns.size : 0;
  });
  if (!header) {
    throw new InputError(
      "no_header",
      `${shown}: none of its first ${TOP_ROWS} rows names a title column. Add a header such as "id,title,context,status,parent_id".`,
    );
  }
  const columns = columnsOf(header.names);
  const placeOf = ({ line, number }: { line: number; number: number }) => `${shown}:${line} (row ${number})`;
  const rows = rowsUnder(header, text, sayIn("en"), (row, cause) => badRow(placeOf(row), cause));
  const extrasAt = header.names.findIndex((name) => versionIn(name) !== undefined);
  checkVersion(shown, versionIn(header.names[extrasAt] ?? ""));
  const [relations, groups]: [[string, Relation][], [string, Group][]] = [[], []];
  const read = rows.map(({ cells, ...at }) => {
    const row = rowOf(placeOf(at), columns, (column) => unguarded(cells[column] ?? ""));
    const extras = Extras.safeParse(parseOrUndefined(cells[extrasAt]?.trim() || "{}")).data;
    if (!extras) throw badRow(row.place, `its cell "${header.names[extrasAt]}" is damaged. Restore it, or empty it.`);
    for (const it of extras.relations ?? []) relations.push([row.place, { from_node_id: row.id ?? "", ...it }]);
    for (const it of extras.groups ?? []) groups.push([row.place, it]);
    return { ...row, source: extras.source };
  });
  return { rows: read, relations, groups };
}

/** The table reader has taken the apostrophe off `'=`. This takes it off the other cells that an export guards. */
function unguarded(cell: string): string {
  return cell.replace(/^'(?='+[=+\-@]|'*[＝＋－＠\t\r])/, "");
}
