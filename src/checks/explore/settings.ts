import { isMap, isScalar, LineCounter, parseAllDocuments } from "yaml";
import type { SourceFile } from "../../repo/cite.js";
import type { Repo } from "../../repo/repo.js";

export interface Setting {
  readonly value: string;
  readonly file: SourceFile;
  readonly line: number;
}

/** Frameworks read `context-path`, `contextPath` and `context_path` alike. */
export function settingKey(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, "");
}

/**
 * Each document of a YAML or properties file, by dotted `settingKey`.
 * A broken file gives what could be read, and is noted as skipped.
 */
export function readSettings(file: SourceFile, repo: Repo): Map<string, Setting>[] {
  return file.path.endsWith(".properties") ? readProperties(file) : readYaml(file, repo);
}

function readProperties(file: SourceFile): Map<string, Setting>[] {
  const documents = [new Map<string, Setting>()];
  for (const [index, text] of file.lines.entries()) {
    if (/^[#!]---\s*$/.test(text)) documents.push(new Map());
    const [, key, value = ""] = /^([\w.-]{1,300})\s{0,100}[=:\s](.*)/.exec(text.trim()) ?? [];
    if (key) documents.at(-1)?.set(settingKey(key), { value: value.trim(), file, line: index + 1 });
  }
  return documents;
}

function readYaml(file: SourceFile, repo: Repo): Map<string, Setting>[] {
  const lineCounter = new LineCounter();
  function flatten(node: unknown, path: string[]): [string, Setting][] {
    if (isMap(node)) return node.items.flatMap(({ key, value }) => flatten(value, [...path, String(key)]));
    if (!isScalar(node)) return [];
    const { line } = lineCounter.linePos(node.range?.[0] ?? 0);
    return [[settingKey(path.join(".")), { value: String(node.value ?? ""), file, line }]];
  }
  // Maven's `@name@` placeholders are not YAML, and would spoil the lines after them.
  const text = file.text.replace(/(?<=: )@[\w.-]{1,200}@/g, '"$&"');
  try {
    const documents = parseAllDocuments(text, { lineCounter, uniqueKeys: false });
    const [fault] = documents.flatMap(({ errors }) => errors);
    if (fault) repo.skip(file.path, `partly read: broken YAML at line ${lineCounter.linePos(fault.pos[0]).line}`);
    return documents.map((one) => new Map(flatten(one.contents, [])));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    repo.skip(file.path, "nested too deeply");
    return [];
  }
}
