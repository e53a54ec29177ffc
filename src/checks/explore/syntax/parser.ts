import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import type { SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { GRAMMARS, type GrammarName, grammarOf } from "./languages.js";
import type { Expr } from "./syntax.js";

/** A broken file gives what could be read, and is noted as skipped. */
export type Parse = (file: SourceFile) => Expr[];

type Reader = (text: string) => { script: Expr[]; fault?: string };

// The package stays outside the bundle, beside its .wasm files.
const require = createRequire(import.meta.url);
const wasm = (name: string) => require.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
let started: Promise<void> | undefined;
const loading = new Map<GrammarName, Promise<void>>();
const readers = new Map<GrammarName | undefined, Reader>();

async function load(grammar: GrammarName): Promise<void> {
  const { Parser, Language }: typeof TreeSitter = require("@vscode/tree-sitter-wasm");
  started ??= Parser.init({ locateFile: wasm });
  await started;
  const parser = new Parser().setLanguage(await Language.load(wasm(`tree-sitter-${grammar}.wasm`)));
  const { lowerScript } = await GRAMMARS[grammar].lowering();
  readers.set(grammar, (text) => {
    const tree = parser.parse(text);
    if (!tree) return { script: [], fault: "could not be parsed" };
    try {
      const root = tree.rootNode;
      const script = lowerScript(root);
      if (!root.hasError) return { script };
      return { script, fault: `partly read: the syntax at line ${firstError(root)} was not understood` };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return { script: [], fault: "nested too deeply" };
    } finally {
      tree.delete();
    }
  });
}

/** Each file is parsed once, for all rules. */
export function createParser(repo: Repo): (files: readonly SourceFile[]) => Promise<Parse> {
  const parsed = new Map<string, Expr[]>();
  const parse: Parse = ({ path, text }) => {
    const known = parsed.get(path);
    if (known) return known;
    const { script = [], fault } = readers.get(grammarOf(path))?.(text) ?? {};
    if (fault) repo.skip(path, fault);
    parsed.set(path, script);
    return script;
  };
  return async (files) => {
    const grammars = new Set(files.flatMap(({ path }) => grammarOf(path) ?? []));
    if (grammars.has("typescript") || grammars.has("tsx")) grammars.add("typescript").add("tsx");
    for (const grammar of grammars) {
      if (!loading.has(grammar)) loading.set(grammar, load(grammar));
      await loading.get(grammar);
    }
    return parse;
  };
}

function firstError(root: TreeSitter.Node): number {
  let node = root;
  for (
    let inner: TreeSitter.Node | null | undefined = root;
    inner;
    inner = inner.children.find((one) => one?.hasError)
  ) {
    node = inner;
  }
  return node.startPosition.row + 1;
}
