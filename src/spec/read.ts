import type { SourceFile } from "../repo/cite.js";
import type { Say } from "../text/locale.js";
import type { Document } from "./document.js";
import { MARKDOWN } from "./format.js";

const TEXT = /\.(?:txt|text)$|(?:^|\/)[^./]*$/i;

/**
 * A document in which nothing is understood has no stories and no requirements. Gherkin or CSV that does not parse
 * is an `InputError`. Each parser is loaded only when its kind of file is met.
 */
export async function readDocument(file: SourceFile, say: Say): Promise<Document> {
  const { path } = file;
  if (/\.feature$/i.test(path)) return (await import("./gherkin/read.js")).readGherkin(file, say);
  if (/\.[ct]sv$/i.test(path)) return (await import("./csv/read.js")).readCsv(file, say);
  if (MARKDOWN.test(path) || TEXT.test(path)) return (await import("./markdown.js")).readMarkdown(file);
  return { path, format: "unknown", file, stories: [], requirements: [] };
}
