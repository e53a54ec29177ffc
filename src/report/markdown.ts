import type { Evidence } from "../reduce/shapes.js";
import { oneLine } from "../text/strings.js";

/** Markdown builders. Whatever a user or a model wrote goes through `text` or `code`, and so stays text. */

/** Most text is of this kind, and needs none of the four searches below. */
const PLAIN = /^[a-z](?:[a-z\d ,.:;()'"/-]*[a-z\d.)])?$/i;

export function text(raw: string): string {
  if (PLAIN.test(raw)) return raw;
  return oneLine(raw)
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/^[#+=-]|#$/g, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

export function code(raw: string): string {
  const content = oneLine(raw);
  if (content === "") return "";
  const [fence, pad] = [fenceFor(content, 1), content.includes("`") ? " " : ""];
  return fence + pad + content + pad + fence;
}

export function fenced(content: string, language = ""): string {
  const fence = fenceFor(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}

/** Longer than any run of backticks in the content, so that none can close it. */
function fenceFor(content: string, least: number): string {
  return "`".repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** `path:line`, linked from the project's root, where GitHub and editors resolve it from any folder. */
export function place({ path, line }: Evidence, lineOnly = false): string {
  const label = code(`${lineOnly ? "" : path}:${line}`);
  return /^(?:\.\.|\/|\\)|:/.test(path) ? label : `[${label}](/${uriOf(path)}#L${line})`;
}

export function uriOf(path: string): string {
  return path.replace(/[^\w./-]/gu, (char) => Buffer.from(char).toString("hex").toUpperCase().replace(/../g, "%$&"));
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  // A bar ends a cell even inside a code span.
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, "\\|")).join(" | ")} |`;
  return [line(head), `|${head.map(() => "---").join("|")}|`, ...rows.map(line)].join("\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

type Block = string | false | undefined | readonly Block[];

/** Joins blocks with blank lines, leaving out the empty ones. */
export function blocks(...parts: readonly Block[]): string {
  const flat = (part: Block): string[] => (typeof part === "object" ? part.flatMap(flat) : part ? [part] : []);
  return `${flat(parts).join("\n\n")}\n`;
}
