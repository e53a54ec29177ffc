import type { SourceFile } from "../../../repo/cite.js";
import { blank, lineFinder } from "../lines.js";

export interface Tag {
  readonly name: string;
  readonly attributes: string;
  readonly text: string;
  readonly line: number;
  readonly children: Tag[];
}

/** A manifest's elements with their lines, under a nameless root. Throws if they do not nest. */
export function readXml(file: SourceFile): Tag {
  const text = blank(file.text, /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)/g);
  const lineAt = lineFinder(text);
  const root: Tag = { name: "", attributes: "", text: "", line: 1, children: [] };
  const open: Tag[] = [];
  for (const match of text.matchAll(/<(\/?)([\w.:-]{1,100})((?:[\s/](?:"[^"<]*"|[^<>"]){0,2000})?)>([^<]*)/g)) {
    const [, closing, name = "", attributes = "", content = ""] = match;
    const line = lineAt(match.index);
    if (closing && open.pop()?.name !== name) throw new Error(`</${name}> at line ${line} closes nothing`);
    if (closing) continue;
    const isEmpty = attributes.endsWith("/");
    const text = isEmpty ? "" : content.trim().replaceAll("&gt;", ">").replaceAll("&lt;", "<");
    const tag = { name, attributes, text, line, children: [] };
    (open.at(-1) ?? root).children.push(tag);
    if (!isEmpty) open.push(tag);
  }
  if (open.length > 0) throw new Error(`<${open.at(-1)?.name}> is never closed`);
  return root;
}

/** The elements at a path of names. `*` is any name. */
export function tagsAt(tag: Tag, path: string): Tag[] {
  const inside = (tags: Tag[], name: string) =>
    tags.flatMap(({ children }) => children.filter((child) => name === "*" || child.name === name));
  return path.split("/").reduce(inside, [tag]);
}

export function attributeOf({ attributes }: Tag, name: string): string | undefined {
  return new RegExp(`\\b${name}\\s{0,9}=\\s{0,9}["']([^"']*)`, "i").exec(attributes)?.[1];
}

/** Another manifest that this one inherits from. If it is broken, it is reported when its own turn comes. */
export function inheritedXml(file: SourceFile | undefined): Tag | undefined {
  try {
    return file && readXml(file);
  } catch {
    return undefined;
  }
}
