import { InputError } from "../../errors.js";
import type { SourceFile } from "../../repo/cite.js";
import type { Say } from "../../text/locale.js";
import { clip, fold } from "../../text/strings.js";
import { findHeader, rowsUnder, type TableRow, TOP_ROWS } from "../../text/table.js";
import { readCriteria } from "../criteria.js";
import type { Criterion, Document, Reference, Statement, Story } from "../document.js";
import { CSV } from "../format.js";
import { idKey } from "../ids.js";
import { isCriteriaLabel } from "../labels.js";
import { obliges } from "../lists.js";
import { toRow } from "../markup.js";
import { narrow, type Row, textOf, wording } from "../rows.js";
import { withOwnSpelling } from "../stories.js";
import { MAX_TITLE, openingParagraph, tellingIn } from "../telling.js";
import { cellRows } from "./cell.js";
import { type Columns, columnsOf, type Field, headerScore, tellsInThree } from "./columns.js";

const STORY_TYPE = /story|backlog item|ストーリ|故事|histori|história/;
const OTHER_WORK =
  "epic|(?:sub[- ]?|technical )?task|bug|defect|spike|chore|initiative|theme|milestone|test(?: case)?|エピック|(?:サブ|子)?タスク|バグ|不具合";
const OTHER_TYPE = new RegExp(`^(?:${OTHER_WORK})$`);
/** Without a type, an id or a title may give it: `EPIC-1`, `Bug: …`. */
const OTHER_NAME = new RegExp(String.raw`^\[?(?:${OTHER_WORK})(?:[- ]?\d{1,6}(?:$|:)|[:\]])`);
const NON_FUNCTIONAL = /^(?:non[- ]?functional|nfr|非機能)/;

/** One row of the sheet, by field. */
interface Entry {
  readonly line: number;
  readonly endLine: number;
  readonly filled: number;
  /** The first cell of that field that holds anything. */
  value(field: Field): string;
  cells(field: Field): { text: string; line: number }[];
}

/** A row that holds a story is one, and each top-level item of its criteria cell is a criterion. */
export function readCsv(file: SourceFile, say: Say): Document {
  const { path } = file;
  const stories: (Story & { criteria: Criterion[] })[] = [];
  const requirements: Statement[] = [];
  const { columns, entries } = readEntries(file, say);
  const hasStoryType = entries.some((entry) => STORY_TYPE.test(fold(entry.value("type"))));
  const isStorySheet = columns.has("story") || columns.has("wish") || columns.has("criteria");
  const otherIds = new Set<string>();
  let open: (typeof stories)[number] | undefined;
  for (const entry of entries) {
    const type = fold(entry.value("type"));
    const { story, told } = storyIn(entry);
    const names = [story.id ?? "", story.title].map(fold);
    const isOther = type ? OTHER_TYPE.test(type) : names.some((name) => OTHER_NAME.test(name));
    if (!isOther && open && addsCriteria(story, open)) {
      for (const criterion of story.criteria) open.criteria.push(criterion);
      open = stories[stories.length - 1] = { ...open, endLine: story.endLine };
      continue;
    }
    open = undefined;
    const nonFunctional = [type, fold(story.id ?? "")].some((name) => NON_FUNCTIONAL.test(name));
    const states = type === "" && entry.value("story") === "" && obliges({ key: narrow(story.text) });
    const isStatement =
      !told && story.criteria.length === 0 && (nonFunctional || entry.value("requirement") !== "" || states);
    // A row with one cell among fuller ones is the heading of a group, or a total.
    const fits = story.criteria.length > 0 || (isStorySheet && (entry.filled > 1 || columns.size === 1));
    const isStory = STORY_TYPE.test(type) || told || (fits && !(type && hasStoryType));
    if (isOther || story.text === "" || !(isStory || isStatement)) otherIds.add(idKey(story.id ?? ""));
    else if (isStatement) {
      const { id, text, line, endLine, prose } = story;
      requirements.push({ id, text, line, endLine, prose, ...(nonFunctional && { nonFunctional }) });
    } else {
      open = story;
      stories.push(story);
    }
  }
  // A story may well wait for a task, which is in the file though it is no story.
  const linked = stories.map((story) => ({
    ...story,
    references: story.references.filter(({ id }) => !otherIds.has(idKey(id))),
  }));
  return { path, format: CSV, file, stories: withOwnSpelling(linked), requirements };
}

function readEntries({ path, text }: SourceFile, say: Say): { columns: Columns; entries: Entry[] } {
  if (text.trim() === "") return { columns: new Map(), entries: [] };
  const header = findHeader(text, headerScore);
  if (!header) {
    throw new InputError(
      "no_header",
      say(
        `${path}: none of its first ${TOP_ROWS} rows names a column of stories. Add a header such as "ID,User Story,Acceptance Criteria", or leave the file out with "requirements" in config.json.`,
        `${path}: 先頭の ${TOP_ROWS} 行にストーリーの列名がありません。「ID,ユーザーストーリー,受け入れ基準」のような見出し行を追加するか、config.json の "requirements" で除外してください。`,
      ),
    );
  }
  const named = columnsOf(header.names);
  const columns = tellsInThree(named) ? new Map(named).set("wish", named.get("aim") ?? []) : named;
  const rows = rowsUnder(
    header,
    text,
    say,
    ({ line }, cause) => new InputError("bad_row", `${path}:${line}: ${cause}`),
  );
  return { columns, entries: rows.map((row) => entryOf(row, columns)) };
}

function entryOf({ line, cells: texts }: TableRow, columns: Columns): Entry {
  let endLine = line;
  const placed = texts.map((text) => {
    const cell = { text, line: endLine };
    endLine += text.split("\n").length - 1;
    return cell;
  });
  const cells = (field: Field) =>
    (columns.get(field) ?? []).flatMap(({ at }) => placed[at] ?? []).filter(({ text }) => text.trim() !== "");
  const value = (field: Field) => cells(field)[0]?.text.replace(/\s+/g, " ").trim() ?? "";
  return { line, endLine, filled: texts.filter((text) => text.trim() !== "").length, cells, value };
}

function storyIn(entry: Entry) {
  const rowsOf = (field: Field) => entry.cells(field).flatMap(({ text, line }) => cellRows(text, line, false));
  const [own, description, heading] = [
    [...rowsOf("story"), ...rowsOf("requirement")],
    rowsOf("description"),
    rowsOf("title"),
  ];
  const label = own.findIndex(isCriteriaLabel);
  const stated = label < 0 ? own : own.slice(0, label);
  const [inOwn, inDescription, inHeading] = [stated, description, heading].map(tellingIn);
  const telling = (inOwn && stated) ?? tellingInColumns(entry) ?? inDescription ?? inHeading;
  const rows = [telling, stated, openingParagraph(description), heading].find((it) => it?.length) ?? [];
  const words = wording(rows, entry.line);
  const listed = entry
    .cells("criteria")
    .flatMap(({ text, line }) => readCriteria([toRow("heading", "Criteria", line, 1), ...cellRows(text, line, true)]));
  const id = narrow(entry.value("id")) || null;
  const [priority, section] = [entry.value("priority"), entry.value("section")];
  const story = {
    id,
    title: clip(textOf(heading) || textOf(stated) || words.text, MAX_TITLE),
    ...words,
    endLine: entry.endLine,
    criteria: listed.length > 0 ? listed : readCriteria([...own, ...description]),
    references: [...linksIn(entry, "dependsOn", "depends_on"), ...linksIn(entry, "blocks", "blocks")],
    ...(priority && { priority }),
    ...(section && { section }),
  };
  return { story, told: telling !== undefined };
}

/** "As a", "I want" and "So that" columns read as one sentence. */
function tellingInColumns(entry: Entry): Row[] | undefined {
  if (entry.value("wish") === "") return undefined;
  const parts = [
    ["role", "As a", /^as /i],
    ["wish", "I want", /^I /i],
    ["reason", "so that", /^so /i],
  ] as const;
  return parts.flatMap(([field, opening, opened]) =>
    entry.cells(field).map(({ text, line }) => toRow("text", opened.test(text) ? text : `${opening} ${text}`, line, 0)),
  );
}

/** Some sheets give each criterion a row, and leave the story's cells blank or repeat them. */
function addsCriteria(row: Story, story: Story): boolean {
  const [first] = row.criteria;
  const isSame = (row.id === null || row.id === story.id) && (row.text === "" || row.text === story.text);
  return isSame && first !== undefined && first.text !== story.criteria[0]?.text;
}

/** Only what looks like an id: such a cell may also say "None" or "the payment provider". */
function linksIn(entry: Entry, field: Field, type: Reference["type"]): Reference[] {
  return entry.cells(field).flatMap(({ text, line }) =>
    narrow(text)
      .split(/[,;、|\n]/)
      .map((id) => id.trim())
      .filter((id) => /^(?:[a-z][\w-]{0,30})?\d[\d.]{0,10}$/i.test(id))
      .map((id) => ({ id, type, line })),
  );
}
