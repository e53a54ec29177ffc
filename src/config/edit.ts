import * as jsonc from "jsonc-parser";
import { InputError } from "../errors.js";
import { knownKey } from "./keys.js";

type Entries = Readonly<Record<string, unknown>>;

export function withAnimas(bytes: Buffer, entries: Entries, shown: string): Buffer {
  return withEntries(bytes, "animas", entries, shown, isKey("animas"));
}

/** A JSON file's bytes with entries added to one section, and every other byte as it was: comments, layout, line ends, BOM. */
export function withEntries(
  bytes: Buffer,
  section: string,
  entries: Entries,
  shown: string,
  isSection = (key: string) => key === section,
): Buffer {
  const { text, encoding, root } = opened(bytes, shown);
  const object = fieldOf(root, isSection);
  if (root?.type !== "object" || (object && object.type !== "object")) {
    throw new InputError(
      "invalid_setting",
      `${shown}: "${section}" is not an object that an entry can be added to. Correct it.`,
    );
  }
  const lines = Object.entries(entries).map(([name, entry]) => `${JSON.stringify(name)}: ${inline(entry)}`);
  const block = [`"${section}": {`, ...lines.map((line, i) => `  ${line}${i < lines.length - 1 ? "," : ""}`), "}"];
  const added = object ? lines.map((line, i) => (i < lines.length - 1 ? `${line},` : line)) : block;
  return Buffer.from(appendTo(text, object ?? root, added), encoding);
}

/** A config's bytes with one anima's supervisor changed, and every other byte as it was. */
export function withSupervisor(bytes: Buffer, name: string, supervisor: string | null, shown: string): Buffer {
  const { text, encoding, root } = opened(bytes, shown);
  const entry = fieldOf(fieldOf(root, isKey("animas")), (key) => key === name);
  if (!entry) throw new InputError("unknown_anima", `${shown} has no anima named "${name}". Check its "animas".`);
  const spliced = (offset: number, length: number, put: string) =>
    Buffer.from(text.slice(0, offset) + put + text.slice(offset + length), encoding);
  const value = JSON.stringify(supervisor);
  const old = fieldOf(entry, isKey("supervisor"));
  if (old) return spliced(old.offset, old.length, value);
  if (entry.type !== "object") return spliced(entry.offset, entry.length, inline({ supervisor }));
  const first = entry.children?.[0];
  if (!first) return spliced(entry.offset + 1, 0, ` "supervisor": ${value} `);
  const before = text.slice(entry.offset + 1, first.offset);
  const lineEnd = before.search(/\r?\n/);
  if (lineEnd < 0 || before.includes("/*")) return spliced(first.offset, 0, `"supervisor": ${value}, `);
  // On a line of its own, above any comment that is about the first key.
  const opening = (before.includes("\r\n") ? "\r\n" : "\n") + before.slice(before.lastIndexOf("\n") + 1);
  return spliced(entry.offset + 1 + lineEnd, 0, `${opening}"supervisor": ${value},`);
}

function opened(bytes: Buffer, shown: string) {
  const encoding: BufferEncoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
  const text = bytes.toString(encoding);
  if (!Buffer.from(text, encoding).equals(bytes) || text.includes("\0")) {
    throw new InputError(
      "unwritable_encoding",
      `${shown} is in an encoding that cannot be written back. Save it as UTF-8.`,
    );
  }
  // A space is as long as the BOM, so the parser's offsets hold for the real text.
  const root = jsonc.parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  return { text, encoding, root };
}

function isKey(known: string) {
  return (key: string) => knownKey(key, [known]) !== undefined;
}

function fieldOf(object: jsonc.Node | undefined, isWanted: (key: string) => boolean): jsonc.Node | undefined {
  return object?.children?.find((property) => isWanted(String(property.children?.[0]?.value)))?.children?.[1];
}

function inline(entry: unknown): string {
  return JSON.stringify(entry, null, 1).replace(/\n */g, " ");
}

/** Adds lines at the end of an object, after any comment that closes its last line. */
function appendTo(text: string, object: jsonc.Node, lines: readonly string[]): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const indentAt = (offset: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const last = object.children?.at(-1);
  const close = object.offset + object.length - 1;
  const afterLast = last ? last.offset + last.length : object.offset + 1;
  const rest = text.slice(afterLast, close);
  const outer = indentAt(object.offset);
  const indent = last && indentAt(last.offset) !== outer ? indentAt(last.offset) : `${outer}  `;
  const comma = last && !jsonc.stripComments(rest).includes(",") ? "," : "";
  const space = rest.slice(rest.trimEnd().length);
  const added = lines.map((line) => newline + indent + line).join("");
  return (
    text.slice(0, afterLast) +
    comma +
    rest.trimEnd() +
    added +
    (space.includes("\n") ? space : newline + outer) +
    text.slice(close)
  );
}
