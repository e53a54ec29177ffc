import type { Evidence } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { byText } from "../../../text/strings.js";
import { entityFacts, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { lineFinder } from "../lines.js";
import { coveredByOrm } from "../models/orm-folders.js";
import { HOST_FILE, sqlIn, TABLE_STATEMENT } from "../models/sql-in-code.js";
import { after, splitAt, statementsIn, type Token, take, takeName } from "../models/sql-statements.js";
import { type Cite, Table } from "../models/sql-table.js";
import type { Survey } from "../survey.js";

const UNDOING =
  /(?:[/._-]|^)(?:down|rollbacks?|revert|undo)(?:\.sql$|\/)|(?:^|\/)(?:U\d[\d._]{0,40}__|rollback|drop|reset|teardown)[^/]*$/i;
const DOWN_PART =
  /^(?:--|#)[ -]{0,9}(?:\+goose down|\+migrate down|migrate:down|!downs|\/\/@undo|down(?: migration)?[ \t\r]{0,9}$)/im;
const BOOKKEEPING =
  /^(?:_{0,2}(?:schema_|prisma_|drizzle_|sqlx_|ef)?migrations?(?:_?history)?|schema_version|goose_db_version|flyway_schema_history)$/i;

export function find(survey: Survey): Found {
  const scripts = scriptsOf(survey);
  if (scripts.length === 0) return { facts: [] };
  const isCovered = coveredByOrm(survey);
  const tables = new Map<string, Table>();
  const states = new Map<string, { name: string; values: string[]; evidence: Evidence }>();
  // A renamed table is still what older foreign keys point to.
  const former = new Map<string, Table>();

  function create(tokens: Token[], at: Cite): void {
    const isGuarded = take(tokens, "IF NOT EXISTS");
    const name = takeName(tokens);
    const body = tokens[0]?.inner;
    // `CREATE TABLE ${name}` in code names no table.
    if (
      !name ||
      !body ||
      /[%?${}]/.test(name.word) ||
      BOOKKEEPING.test(name.text) ||
      (isGuarded && tables.has(keyOf(name)))
    )
      return;
    const table = new Table(name.text, at(name));
    for (const definition of splitAt(body, ",")) table.define(definition, at);
    tables.set(keyOf(name), table);
  }

  function alter(tokens: Token[], at: Cite): void {
    for (const words of ["IF EXISTS", "ONLY"]) take(tokens, words);
    const key = keyOf(takeName(tokens));
    const table = tables.get(key);
    const name = take(tokens, "RENAME TO") ? takeName(tokens) : undefined;
    if (table && name) {
      tables.delete(key);
      former.set(key, table);
      tables.set(keyOf(name), Object.assign(table, { name: name.text, evidence: at(name) }));
    } else for (const action of splitAt(tokens, ",")) table?.alter(action, at);
  }

  function run(tokens: Token[], at: Cite): void {
    if (["CREATE TABLE", "CREATE UNLOGGED TABLE", "CREATE OR REPLACE TABLE"].some((words) => take(tokens, words)))
      create(tokens, at);
    else if (take(tokens, "ALTER TABLE")) alter(tokens, at);
    else if (take(tokens, "DROP TABLE")) {
      take(tokens, "IF EXISTS");
      for (const name of splitAt(tokens, ",")) tables.delete(keyOf(takeName(name)));
    } else if (take(tokens, "DROP TYPE")) {
      take(tokens, "IF EXISTS");
      states.delete(keyOf(takeName(tokens)));
    } else defineEnum(tokens, at);
  }

  /** The statement may stand after the start of a `DO` block. */
  function defineEnum(tokens: Token[], at: Cite): void {
    const strings = (list: Token[] = []) => list.filter(({ word }) => word === "'").map(({ text }) => text);
    const name = takeName(after(tokens, "CREATE TYPE") ?? after(tokens, "ALTER TYPE") ?? []);
    const values = after(tokens, "AS ENUM")?.[0]?.inner;
    if (name && values) states.set(keyOf(name), { name: name.text, values: strings(values), evidence: at(name) });
    const state = states.get(keyOf(name));
    if (state) state.values = [...new Set([...state.values, ...strings(after(tokens, "ADD VALUE")).slice(0, 1)])];
  }

  for (const file of scripts.filter(({ path }) => !isCovered(path)).sort(inOrder)) {
    const lineAt = lineFinder(file.text);
    const upward = HOST_FILE.test(file.path) ? sqlIn(file) : file.text.slice(0, DOWN_PART.exec(file.text)?.index);
    for (const statement of statementsIn(upward))
      run(statement, ({ offset, text }) => cite(file, lineAt(offset), text));
  }
  const nameOf = (name: string) => (tables.get(name.toLowerCase()) ?? former.get(name.toLowerCase()))?.name;
  const entities = [...tables.values()].map((table) => table.entity(nameOf));
  const enums = [...states.values()].map(({ name, values, evidence }) => stateFact(name, values, evidence, survey.say));
  return { facts: [...entityFacts(entities, survey.say), ...enums] };
}

/** Code is read only where no script is: beside one, its SQL is mostly a patch or a scratch table. */
function scriptsOf(survey: Survey): SourceFile[] {
  const isForward = ({ path }: SourceFile) => !UNDOING.test(path);
  const scripts = survey.files(/\.(?:sql|ddl)$/i, /\b(?:table|enum)\b/i).filter(isForward);
  return scripts.length > 0 ? scripts : survey.files(HOST_FILE, TABLE_STATEMENT).filter(isForward);
}

function keyOf(name: Token | undefined): string {
  return name?.text.toLowerCase() ?? "";
}

/** A schema comes before the migrations that change it, and `V2` before `V10`. */
function inOrder(a: SourceFile, b: SourceFile): number {
  const rank = ({ path }: SourceFile) =>
    `${Number(/migrat/i.test(path))}${path.replace(/\d{1,20}/g, (digits) => digits.padStart(20, "0"))}`;
  return byText(rank(a), rank(b));
}
