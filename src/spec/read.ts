import type { SourceFile } from "../repo/cite.js";
import { lastName } from "../repo/paths.js";
import type { Say } from "../text/locale.js";
import type { Document } from "./document.js";
import { MARKDOWN_ENDINGS } from "./format.js";

interface Reader {
  /** In lower case. */
  readonly endings: readonly string[];
  /** Parsers are slow to load, so each waits until a file of its kind is met. */
  readonly load: () => Promise<(file: SourceFile, say: Say) => Document>;
}

const READERS: readonly Reader[] = [
  { endings: [...MARKDOWN_ENDINGS, ".txt", ".text"], load: async () => (await import("./markdown.js")).readMarkdown },
  { endings: [".feature"], load: async () => (await import("./gherkin/read.js")).readGherkin },
  { endings: [".csv", ".tsv"], load: async () => (await import("./csv/read.js")).readCsv },
];

/** The endings of the files that are read, and so searched for. */
export const ENDINGS = READERS.flatMap(({ endings }) => endings);

/** With its dot and in lower case, or empty if the file has none. Unlike `extname`, it finds one in `.env`. */
export function endingOf(path: string): string {
  const name = lastName(path);
  return name.includes(".") ? name.slice(name.lastIndexOf(".")).toLowerCase() : "";
}

/**
 * A document in which nothing is understood has no stories and no requirements. Gherkin or CSV that does not parse
 * is an `InputError`. A file with no ending is read as plain text.
 */
export async function readDocument(file: SourceFile, say: Say): Promise<Document> {
  const ending = endingOf(file.path) || ".txt";
  const read = await READERS.find(({ endings }) => endings.includes(ending))?.load();
  return read?.(file, say) ?? { path: file.path, format: "unknown", file, stories: [], requirements: [] };
}
