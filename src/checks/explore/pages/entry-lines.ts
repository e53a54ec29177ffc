import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/strings.js";
import { blank } from "../lines.js";
import { keyOf } from "../syntax/read.js";
import { type Entry, type Expr, nameOf, walk } from "../syntax/syntax.js";

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.){0,2000}"|'[^'\n]{0,2000}'|`[^`\n]{0,2000}`|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/**
 * The syntax keeps no line for an object's property, so the properties are paired with the places where the text spells
 * them. Where types or patterns spell a key too, the line is the first from `from` that also starts the same value.
 */
export function entryLines(file: SourceFile, script: readonly Expr[]): (entry: Entry, from: number) => number {
  const code = file.text.replace(STRING_OR_COMMENT, (match) => (match.startsWith("/") ? blank(match, /.+/g) : match));
  const pieces = bare(code)
    .split("\n")
    .flatMap((line, index) => line.split(/[,{}]/).map((text) => ({ text, line: index + 1 })));
  const places = groupBy(pieces, ({ text }) => text.split(":", 1)[0]);
  const entries = groupBy(
    walk(script).flatMap((node) => (node.type === "object" ? node.entries : [])),
    keyOf,
  );
  return (entry, from) => {
    const spelling = spellingOf(entry);
    const all = places.get(bare(keyOf(entry) ?? "?")) ?? [];
    const keyed = all.filter(({ text }) => text.includes(":"));
    const alike = keyed.filter(({ text }) =>
      entry.value.type === "text" ? text === spelling : text.startsWith(spelling),
    );
    const peers: Entry[] = entries.get(keyOf(entry)) ?? [];
    const twins = peers.filter((one) => spellingOf(one) === spelling);
    const paired =
      alike.length === twins.length
        ? alike[twins.indexOf(entry)]
        : keyed.length === peers.length
          ? keyed[peers.indexOf(entry)]
          : undefined;
    const likely = [alike, keyed, all].find(({ length }) => length > 0) ?? [];
    return (paired ?? likely.find(({ line }) => line >= from) ?? likely[0])?.line ?? from;
  };
}

function spellingOf(entry: Entry): string {
  const { value } = entry;
  const start = value.type === "text" || value.type === "literal" ? value.text : nameOf(value).split("(", 1)[0];
  return bare(`${keyOf(entry)}:${start}`);
}

function bare(text: string): string {
  return text.replace(/["'`]|[^\S\n]/g, "");
}
