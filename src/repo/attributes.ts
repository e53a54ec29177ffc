import ignore, { type Ignore } from "ignore";
import { byText } from "../text/strings.js";
import { folderOf, lastName } from "./paths.js";
import type { Repo } from "./repo.js";

/** True or false where a `.gitattributes` says so. */
export type Marks = Partial<Record<"vendored" | "generated", boolean>>;

interface Line {
  readonly folder: string;
  readonly pattern: Ignore;
  readonly marks: Marks;
}

/** Reads `linguist-vendored` and `linguist-generated`. The last line of the nearest file wins. */
export function linguistMarks(repo: Repo): (path: string) => Marks {
  const lines = repo.files
    .filter((path) => path.endsWith(".gitattributes") && lastName(path) === ".gitattributes")
    .sort((a, b) => byText(folderOf(a), folderOf(b)))
    .flatMap((path) => repo.read(path)?.lines.flatMap((line) => readLine(line, folderOf(path))) ?? []);
  return (path) => {
    const all: Marks = {};
    for (const { folder, pattern, marks } of lines) {
      if (path.startsWith(folder) && pattern.ignores(path.slice(folder.length))) Object.assign(all, marks);
    }
    return all;
  };
}

function readLine(line: string, folder: string): Line[] {
  const [, quoted, bare, rest = ""] = /^(?:"([^"]+)"|([^\s#!]\S*))\s(.*)/.exec(line.trim()) ?? [];
  const glob = quoted ?? bare;
  // `*.js linguist-vendored` is how people tune the language bar of their page. It says nothing of who wrote the code.
  if (!glob || /^(?:\*\*\/)?\*\.\w+$/.test(glob) || (folder === "" && /^[*/]+$/.test(glob))) return [];
  const marks: Marks = {};
  for (const word of rest.split(/\s+/)) {
    const [, minus, name, value] = /^(-)?linguist-(vendored|generated)(?:=(\w+))?$/.exec(word) ?? [];
    if (name === "vendored" || name === "generated") marks[name] = !minus && value !== "false";
  }
  if (Object.keys(marks).length === 0) return [];
  return [{ folder, pattern: ignore({ ignorecase: false, allowRelativePaths: true }).add(glob), marks }];
}
