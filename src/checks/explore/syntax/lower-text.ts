import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { messageOf } from "../../../errors.js";
import { clip, oneLine } from "../../../text/strings.js";
import { GRAMMARS, type GrammarName } from "./languages.js";

/** A script as JSON, the one form in which it is cached and passed between threads. A broken file gives what could be read. */
export interface Lowered {
  readonly json: string;
  readonly fault?: string | undefined;
}

// Tree-sitter reports progress every 100 steps. Real code takes a step or two for each character.
const MAX_STEPS_PER_CHARACTER = 20;
// Recovery from errors can make each step slow. Real code is read many times faster than this.
const GRACE_MS = 3000;
const MAX_MS_PER_CHARACTER = 0.01;

// The package stays outside the bundle, beside its .wasm files.
const require = createRequire(import.meta.url);
const wasm = (name: string) => require.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
let started: Promise<void> | undefined;
const loading = new Map<GrammarName, Promise<void>>();
const readers = new Map<GrammarName, (text: string) => Lowered>();

export function loadGrammar(grammar: GrammarName): Promise<void> {
  const loaded = loading.get(grammar) ?? load(grammar);
  loading.set(grammar, loaded);
  return loaded;
}

/** `undefined` until the grammar is loaded in this thread. */
export function lowerText(grammar: GrammarName, text: string): Lowered | undefined {
  return readers.get(grammar)?.(text);
}

async function load(grammar: GrammarName): Promise<void> {
  const { Parser, Language }: typeof TreeSitter = require("@vscode/tree-sitter-wasm");
  started ??= Parser.init({ locateFile: wasm });
  await started;
  const parser = new Parser().setLanguage(await Language.load(wasm(`tree-sitter-${grammar}.wasm`)));
  const { lowerScript } = await GRAMMARS[grammar].lowering();
  readers.set(grammar, (text) => {
    let tree: TreeSitter.Tree | null = null;
    try {
      tree = parser.parse(text, null, { progressCallback: patienceFor(text) });
      if (!tree) return { json: "[]", fault: "too slow to parse" };
      const root = tree.rootNode;
      const json = JSON.stringify(lowerScript(root));
      if (!root.hasError) return { json };
      return { json, fault: `partly read: the syntax at line ${firstError(root)} was not understood` };
    } catch (error) {
      const cause = `could not be parsed (${clip(oneLine(messageOf(error)), 100)})`;
      return { json: "[]", fault: error instanceof RangeError ? "nested too deeply" : cause };
    } finally {
      // Or the parser would take up the next file where it left this one.
      if (tree) tree.delete();
      else parser.reset();
    }
  });
}

/** Gives true once the parser should give up. */
function patienceFor({ length }: string): () => boolean {
  const allowed = GRACE_MS + length * MAX_MS_PER_CHARACTER;
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  // By both clocks: a loaded machine stretches the first, and other threads add to the second.
  const isLate = () => performance.now() - start > allowed && process.cpuUsage(cpu).user / 1000 > allowed;
  let reports = 100 + (length * MAX_STEPS_PER_CHARACTER) / 100;
  return () => reports-- < 0 || isLate();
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
