/** Stories and statements that are rows of a markdown table. */

import { clip } from "../text/strings.js";
import { readCriteria } from "./criteria.js";
import type { Story } from "./document.js";
import { CRITERIA_LABEL, PRIORITY_LABEL } from "./labels.js";
import { toRow } from "./markup.js";
import type { Opening } from "./opening.js";
import { readReferences } from "./references.js";
import { after, narrow, type Row, textOf, wording } from "./rows.js";
import { MAX_TITLE, resemblesTelling, type Telling, tellingAt } from "./telling.js";

const STORY_COLUMN = /^(?:user )?stor(?:y|ies)$|^(?:ユーザー?)?ストーリー?$/i;
const PARTS = [
  ["As a", /^as(?: an?| a\/an| a\(n\))?$/i],
  ["I want", /^I (?:want|need|can|would like)(?: to)?$/i],
  ["so that", /^so that(?: I(?: can)?)?$/i],
] as const;
/** Columns that file a statement and are no part of it. */
const FILING = /^(?:#|no\.?|priority|moscow|status|phase|release|owner|source|優先度|優先順位|状態|ステータス|項番)$/i;

export function storyInTable(row: Row): Story | undefined {
  const cells = row.cells ?? [];
  const telling =
    tellingInColumns(row) ?? cells.map((cell) => tellingAt(cell.rows, 0)).find(Boolean) ?? partOfTelling(row);
  if (!telling) return undefined;
  const under = (header: Opening) => cells.find((cell) => header.test(cell.header));
  const first = narrow(cells[0]?.text ?? "");
  const id = telling.id ?? (/^[a-z][\w.-]{0,30}\d[a-z]?$/i.test(first) ? first : null);
  const told = wording(telling.rows, row.line);
  const priority = under(PRIORITY_LABEL)?.text;
  const listed = under(CRITERIA_LABEL)?.rows.filter((part) => /[\p{L}\p{N}]/u.test(part.text)) ?? [];
  return {
    id,
    title: under(/^(?:title|name|タイトル)$/i)?.text || clip(textOf(telling.rows), MAX_TITLE),
    ...told,
    criteria: readCriteria([{ ...row, kind: "text", text: "Criteria", key: "Criteria" }, ...listed]),
    references: readReferences([row], id),
    ...(priority && { priority }),
  };
}

/** "As a", "I want" and "So that" columns read as one sentence. */
function tellingInColumns({ cells = [], line }: Row): Telling | undefined {
  const parts = PARTS.map(([opening, name]) => {
    const header = (cell: { header: string }) => cell.header.replace(/ ?(?:\.{3}|…|:)$/, "");
    const cell = cells.find((it) => it.text !== "" && name.test(header(it)));
    const isOpened = cell?.text.toLowerCase().startsWith(opening.toLowerCase());
    return cell && toRow("text", isOpened ? cell.text : `${header(cell)} ${cell.text}`, line, 0);
  });
  return parts[0] && parts[1] ? { id: null, rows: parts.flatMap((part) => part ?? []) } : undefined;
}

function partOfTelling({ cells = [] }: Row): Telling | undefined {
  const cell = cells.find(({ header, rows: [first] }) => STORY_COLUMN.test(header) && first && resemblesTelling(first));
  return cell && { id: null, rows: cell.rows };
}

/** A first cell such as `F-2`, under a header that calls it an id. */
export function idInCell({ cells }: Row): RegExpExecArray | null {
  const [first] = cells ?? [];
  const isId = first && /^(?:#|no\.?|ref|.{0,20}id)$/i.test(first.header);
  return isId
    ? /^([a-z]{1,8}(?:-[a-z]{1,10}){0,2}[-.]?\d{1,6}(?:[.-]\d{1,4}){0,3}[a-z]?)$/i.exec(narrow(first.text))
    : null;
}

/** The row less its id, which is that long, and less its number, priority and status. */
export function statedIn(row: Row, idLength: number): Row {
  const [first, ...rest] = row.cells ?? [];
  if (!first) return row;
  const kept = rest.filter(({ header }) => !FILING.test(header)).flatMap((cell) => cell.rows);
  const opening = FILING.test(first.header) ? [] : first.rows.map((part, i) => after(part, i === 0 ? idLength : 0));
  const parts = [...opening, ...kept].filter((part) => part.text !== "");
  const text = textOf(parts);
  return { ...row, text, key: narrow(text), prose: parts.map((part) => part.prose).join(" ") };
}
