import {
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type Node as YamlNode,
} from "yaml";
import { InputError, messageOf } from "../errors.js";
import { MAX_NESTING, parseJson } from "./json.js";
import { nestsDeeper, overLimit } from "./size.js";

// The parser keeps some hundred bytes for each token, and looks through all anchors for each alias.
const MAX_CHARACTERS = 4_000_000;
const MAX_TOKENS = 500_000;
const MAX_ANCHORS_AND_ALIASES = 2000;
const MAX_ALIASED_CHARACTERS = 1_000_000;

type Fail = (code: string, offset: number, cause: string) => InputError;

/** Parses each document of a YAML file. */
export function parseYaml(given: string, shown: string, prepare?: (document: Document) => void): unknown[] {
  checkSize(given, shown);
  // Copied from a web page, indents and the space after a colon or dash are no-break ones, which YAML takes for text.
  const text = given.includes("\u00a0")
    ? given.replace(/^[- \u00a0]+|:\u00a0/gm, (gap) => gap.replaceAll("\u00a0", " "))
    : given;
  const lineCounter = new LineCounter();
  const fail: Fail = (code, offset, cause) => {
    const { line, col } = lineCounter.linePos(offset);
    return new InputError(code, `${shown}:${line}:${col}: ${cause}. Mend line ${line}, column ${col}.`);
  };
  // Its own search for repeated keys takes the square of their number.
  const composer = new Composer({ merge: true, logLevel: "error", uniqueKeys: false });
  // It makes an error of every fault in a document, and their stacks would fill the heap.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return Array.from(composer.compose(tokensOf(text, lineCounter, fail)), (document) => {
      const [error] = document.errors;
      if (error) throw fail("broken_yaml", error.pos[0], `broken YAML (${error.message})`);
      checkKeysAndAliases(document, fail);
      prepare?.(document);
      const value: unknown = document.toJS({ maxAliasCount: -1 });
      if (!nestsDeeper(value, MAX_NESTING)) return value;
      throw new InputError("too_deep", `${shown}: ${TOO_DEEP}. Flatten it.`);
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError("broken_yaml", `${shown}: broken YAML (${messageOf(error)}). Simplify it.`);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

const TOO_DEEP = `nested deeper than the limit of ${MAX_NESTING} levels`;
const over = (limit: number, what: string) => `over the limit of ${limit.toLocaleString("en")} ${what}`;

function checkSize(text: string, shown: string): void {
  const next = "Split it, or save it as JSON";
  if (text.length > MAX_CHARACTERS) throw overLimit(shown, MAX_CHARACTERS, "characters of YAML", next);
  if (text.length < MAX_TOKENS / 4) return;
  let tokens = 0;
  for (const _ of new Lexer().lex(text))
    if (++tokens > MAX_TOKENS) throw overLimit(shown, MAX_TOKENS, "YAML tokens", next);
}

/** Fed by hand, so that it stops at the first level or token too many, and not at the end of the text. */
function* tokensOf(text: string, lineCounter: LineCounter, fail: Fail): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  let [previous, names] = ["", 0];
  for (const lexeme of new Lexer().lex(text)) {
    if (previous !== CST.SCALAR && /^[&*]/.test(lexeme) && ++names > MAX_ANCHORS_AND_ALIASES) {
      throw fail("too_large", parser.offset, over(MAX_ANCHORS_AND_ALIASES, "anchors and aliases"));
    }
    previous = lexeme;
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") throw fail("broken_yaml", token.offset, `broken YAML (${token.message})`);
    }
    // The document and a scalar are on the stack too.
    if (parser.stack.length > MAX_NESTING + 2) throw fail("too_deep", parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

function checkKeysAndAliases(document: Document, fail: Fail): void {
  const anchors = new Map<string, YamlNode>();
  /** How many characters the aliases inside a node stand for. */
  const aliased = new Map<unknown, number>();
  const at = (node: YamlNode) => node.range?.[0] ?? 0;
  visit(document, (_key, node, path) => {
    if (!isNode(node)) return;
    if (node.anchor) anchors.set(node.anchor, node);
    const source = isAlias(node) ? anchors.get(node.source) : undefined;
    if (source) {
      if (path.includes(source)) throw fail("too_deep", at(node), "an alias stands inside its own anchor");
      const size = (source.range?.[1] ?? 0) - at(source) + (aliased.get(source) ?? 0);
      for (const outer of path) aliased.set(outer, (aliased.get(outer) ?? 0) + size);
      if ((aliased.get(document) ?? 0) > MAX_ALIASED_CHARACTERS) {
        throw fail("too_large", at(node), over(MAX_ALIASED_CHARACTERS, "characters that aliases stand for"));
      }
    }
    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (!isScalar(key)) continue;
      if (keys.has(key.value)) throw fail("repeated_key", at(key), "a key is repeated");
      keys.add(key.value);
    }
  });
}

/** The documents of a JSON or YAML file, told apart by its name, or else by its first character. */
export function parseData(given: string, shown: string): unknown[] {
  const text = unfenced(given);
  const isJson = /\.jsonc?$/i.test(shown) || (!/\.ya?ml$/i.test(shown) && /^\s*[[{]/.test(text));
  return isJson ? [parseJson(text, shown)] : parseYaml(text, shown, keepNumerals);
}

/** The version `3.20` is not 3.2, nor the id `1.10` 1.1: a number that would be printed otherwise stays as written. */
function keepNumerals(document: Document): void {
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "number" && node.source && node.source !== String(node.value)) node.value = node.source;
    },
  });
}

/** Agents tend to hand data over inside a markdown fence. Its two lines are blanked, so that line numbers hold. */
function unfenced(text: string): string {
  const body = text.trimEnd();
  const opening = /^\s*```\w*\n/.exec(body)?.[0];
  return opening && body.endsWith("\n```") ? opening.replace(/[^\n]/g, "") + body.slice(opening.length, -3) : text;
}
