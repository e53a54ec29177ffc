import { parse } from "smol-toml";
import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import { isRecord } from "../../../text/values.js";
import type { Dependency } from "./manifest.js";

/** A TOML file's values, and the lines that its parser does not keep. */
export class Toml {
  readonly #data: unknown;
  readonly #rows: { table: string; key: string; text: string; line: number }[];

  constructor(file: SourceFile) {
    this.#data = parse(file.text);
    let table = "";
    this.#rows = file.lines.flatMap((whole, index) => {
      const text = whole.trim();
      const header = /^\[{1,2}([^\]]+)\]{1,2}\s*(?:#|$)/.exec(text)?.[1];
      if (header) table = header.replace(/["'\s]/g, "");
      const key = /^["']?([\w-]+)/.exec(text)?.[1] ?? "";
      return text.startsWith("#") ? [] : { table, key, text, line: index + 1 };
    });
  }

  at(...path: string[]): unknown {
    return path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), this.#data);
  }

  keys(...path: string[]): string[] {
    const table = this.at(...path);
    return isRecord(table) ? Object.keys(table) : [];
  }

  /** The first line that holds `words`, in the table if it can be found there. */
  lineOf(table: string, words: string): number | undefined {
    const holding = this.#rows.filter(({ text }) => text.includes(words));
    return (holding.find((row) => row.table === table) ?? holding[0])?.line;
  }

  /** A table of `name = "1.0"`, `name = { version = "1.0" }` or `[table.name]`. */
  dependencies(...path: string[]): Dependency[] {
    const table = path.join(".").replace(/["'\s]/g, "");
    const rows = groupBy(this.#rows, (row) => (row.table === table ? `${table}.${row.key}` : row.table));
    return this.keys(...path).flatMap((name) => {
      const line = rows.get(`${table}.${name}`)?.[0].line ?? this.lineOf(table, name);
      const version = this.at(...path, name, "version") ?? this.at(...path, name);
      return line ? { name, version: typeof version === "string" ? version : "", line } : [];
    });
  }
}
