import type { Evidence } from "../../../reduce/shapes.js";
import type { Check, Entity, Field, Relation } from "../entities.js";
import { bound } from "../entities.js";
import { after, splitAt, type Token, take, takeName } from "./sql-statements.js";

export type Cite = (token: Token) => Evidence;

type Column = { -readonly [Key in keyof Field]: Field[Key] } & {
  checks: Check[];
  key?: { target: string; evidence: Evidence };
};

const CONSTRAINT = /^(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|EXCLUDE|FULLTEXT|SPATIAL|LIKE)$/;
const TEXT_TYPE = /^(?:N?(?:VAR)?CHAR2?|CHARACTER|VARCHAR_IGNORECASE)$/;

/** A table as the statements so far have left it. */
export class Table {
  readonly columns = new Map<string, Column>();
  /** How to undo each named constraint. */
  readonly #undo = new Map<string, () => void>();

  constructor(
    public name: string,
    public evidence: Evidence,
  ) {}

  entity(nameOf: (table: string) => string | undefined): Entity {
    const fields = [...this.columns.values()];
    const relations = fields.flatMap(({ name, key, isOptional }): Relation[] => {
      const target = key && nameOf(key.target);
      return key && target ? [{ name, target, count: isOptional ? "optional" : "one", evidence: key.evidence }] : [];
    });
    return { name: this.name, evidence: this.evidence, fields, relations };
  }

  /** A column or a constraint. */
  define(tokens: Token[], cite: Cite): void {
    const [first, second, third] = tokens;
    if (!first) return;
    // `key` may also be a column's name: a type's bracket holds a number, and an index's holds columns.
    const listed = (second?.inner ?? third?.inner)?.[0];
    if (/^(?:KEY|INDEX)$/.test(first.word) && listed && !/^\d|^MAX$/.test(listed.word)) return;
    if (CONSTRAINT.test(first.word)) this.#constrain(tokens, cite);
    else this.#addColumn(first, tokens.slice(1), cite);
  }

  /** One action of `ALTER TABLE`. */
  alter(tokens: Token[], cite: Cite): void {
    const verb = tokens.shift()?.word;
    const isConstraint = verb === "DROP" && ["CONSTRAINT", "FOREIGN KEY", "CHECK"].some((words) => take(tokens, words));
    for (const words of ["COLUMN", "IF NOT EXISTS", "IF EXISTS"]) take(tokens, words);
    const name = tokens[0]?.text.toLowerCase() ?? "";
    const column = this.columns.get(name);
    if (verb === "ADD") for (const one of splitAt(tokens[0]?.inner ?? tokens, ",")) this.define(one, cite);
    else if (isConstraint) this.#undo.get(name)?.();
    if (!column || isConstraint || verb === "ADD") return;
    if (verb === "DROP") this.columns.delete(name);
    if (verb === "CHANGE") tokens.shift();
    const renamed = verb === "RENAME" ? tokens[2] : verb === "CHANGE" ? tokens[0] : undefined;
    if (renamed) {
      this.columns.delete(name);
      this.columns.set(renamed.text.toLowerCase(), Object.assign(column, { name: renamed.text }));
    }
    const type =
      verb === "ALTER"
        ? after(tokens.slice(1), "TYPE")
        : verb === "MODIFY" || verb === "CHANGE"
          ? tokens.slice(1)
          : undefined;
    if (type) setType(column, type, cite);
    if (after(tokens, "NOT NULL")) column.isOptional = after(tokens, "DROP NOT NULL") !== undefined;
  }

  #addColumn(name: Token, rest: Token[], cite: Cite): void {
    const isId = after(rest, "PRIMARY KEY") !== undefined;
    const isOptional = !isId && !after(rest, "NOT NULL");
    const column: Column = {
      name: name.text,
      type: "",
      isId,
      isOptional,
      isUnique: after(rest, "UNIQUE") !== undefined,
      checks: [],
    };
    this.columns.set(name.text.toLowerCase(), column);
    setType(column, rest, cite);
    // These are the names that PostgreSQL gives to constraints that have none.
    const label = `${this.name}_${name.text}`.toLowerCase();
    this.#undo.set(`${label}_fkey`, refer(column, rest, cite));
    this.#undo.set(`${label}_check`, this.#check(after(rest, "CHECK")?.[0], cite));
  }

  #constrain(tokens: Token[], cite: Cite): void {
    const label =
      take(tokens, "CONSTRAINT") && !CONSTRAINT.test(tokens[0]?.word ?? "") ? tokens.shift()?.text.toLowerCase() : "";
    const list = tokens.find(({ inner }) => inner);
    const columns = splitAt(list?.inner ?? [], ",").flatMap(
      ([name]) => this.columns.get(name?.text.toLowerCase() ?? "") ?? [],
    );
    const [kind, first] = [tokens[0]?.word, columns[0]];
    if (kind === "PRIMARY") for (const column of columns) Object.assign(column, { isId: true, isOptional: false });
    if (kind === "UNIQUE" && first && columns.length === 1) first.isUnique = true;
    if (kind === "FOREIGN" && first) this.#undo.set(label ?? "", refer(first, tokens, cite));
    if (kind === "CHECK") this.#undo.set(label ?? "", this.#check(list, cite));
  }

  /** Reads the terms that must all hold, such as `age >= 0 AND length(name) <= 20`. Gives the way to undo it. */
  #check(condition: Token | undefined, cite: Cite): () => void {
    const added: Check[] = [];
    const queue = [condition?.inner ?? []];
    for (const tokens of queue) {
      if (after(tokens, "OR")) continue;
      const terms = splitAt(tokens, "AND");
      for (const [index, [head, ...rest]] of terms.entries()) {
        if (head?.inner && rest.length === 0) queue.push(head.inner);
        const isLength = /^(?:(?:CHAR|CHARACTER)_)?LEN(?:GTH)?$/.test(head?.word ?? "") && rest[0]?.inner;
        const subject = isLength ? rest.shift()?.inner?.[0] : head;
        const column = this.columns.get(subject?.text.toLowerCase() ?? "");
        if (!head || !column) continue;
        const checks = checksOf(column, rest, terms[index + 1] ?? [], isLength ? " length" : "", cite(head));
        column.checks.push(...checks);
        added.push(...checks);
      }
    }
    return () => {
      for (const column of this.columns.values()) column.checks = column.checks.filter((one) => !added.includes(one));
    };
  }
}

function checksOf(
  column: Column,
  [sign, ...rest]: Token[],
  next: Token[],
  unit: "" | " length",
  evidence: Evidence,
): Check[] {
  const join = (tokens: Token[]) => tokens.map(({ text }) => text).join("");
  const value = join(rest);
  if (sign?.word === "IN") return oneOf(rest[0], evidence);
  if (sign?.word === "BETWEEN")
    return [...bound(`min${unit}`, value, evidence), ...bound(`max${unit}`, join(next), evidence)];
  const side = sign?.word.startsWith(">") ? "min" : sign?.word.startsWith("<") ? "max" : undefined;
  if (!side || sign?.word.endsWith("=")) return side ? bound(`${side}${unit}`, value, evidence) : [];
  // A strict bound has a plain equal only among whole numbers.
  const isWhole = (unit !== "" || /^(?:big|small|tiny)?int/.test(column.type)) && /^-?\d+$/.test(value);
  return isWhole ? bound(`${side}${unit}`, String(Number(value) + (side === "min" ? 1 : -1)), evidence) : [];
}

function oneOf(list: Token | undefined, evidence: Evidence): Check[] {
  const values = splitAt(list?.inner ?? [], ",").map((tokens) => tokens.map(({ text }) => text).join(""));
  return values.includes("") ? [] : [{ name: "one of", value: values.join(", "), evidence }];
}

function setType(column: Column, tokens: readonly Token[], cite: Cite): void {
  const rest = [...tokens];
  const type = takeName(rest);
  if (!type || /^(?:NOT|NULL|PRIMARY|REFERENCES|DEFAULT|UNIQUE)$/.test(type.word)) return;
  column.type = take(rest, "VARYING") ? "varchar" : type.word ? type.text.toLowerCase() : type.text;
  column.checks = column.checks.filter(({ name }) => name !== "max length");
  if (TEXT_TYPE.test(type.text.toUpperCase()))
    column.checks.push(...bound("max length", rest[0]?.inner?.[0]?.text, cite(type)));
  if (type.word === "ENUM") column.checks = oneOf(rest[0], cite(type));
}

function refer(column: Column, tokens: readonly Token[], cite: Cite): () => void {
  const target = takeName(after(tokens, "REFERENCES") ?? []);
  if (target) column.key = { target: target.text, evidence: cite(target) };
  return () => {
    column.key = undefined;
  };
}
