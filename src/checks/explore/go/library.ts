import { MAX_TEXT } from "../budget.js";
import { MAX_ITEMS } from "../trace/builtins.js";
import { force, is, type Native, native, UNKNOWN, type Value } from "../trace/values.js";

/** The little of Go and its standard library that code uses to build routes. */

export const BUILTINS = new Map<string, Value>([
  ["append", native(([list, ...items]) => [...listOf(list), ...items].slice(0, MAX_ITEMS))],
  ["make", native(() => [])],
  ["copy", native(([target, source]) => listOf(target).splice(0, MAX_ITEMS, ...listOf(source)))],
  ["string", native(([value]) => value)],
  ["range", native(([value]) => pairsOf(force(value)))],
]);

const join = ofTexts((parts) => parts.join("/"));

const PACKAGES = new Map<string, (name: string) => Value>([
  ["fmt", (name) => (name === "Sprintf" ? ofTexts(format) : UNKNOWN)],
  ["path", (name) => (name === "Join" ? join : UNKNOWN)],
  ["net/http", (name) => (name.startsWith("Method") ? name.slice("Method".length).toUpperCase() : UNKNOWN)],
]);

/** What comes out of any other package is unknown, not foreign: a container may hand back the project's own values. */
export function libraryPackage(path: string): Value {
  return { kind: "native", get: PACKAGES.get(path) };
}

function listOf(value: Value): Value[] {
  const list = force(value);
  return Array.isArray(list) ? list : [];
}

function pairsOf(value: Value): Value {
  if (is(value, "bag")) return [...value.props];
  return Array.isArray(value) ? value.map((item, index) => [`${index}`, item]) : UNKNOWN;
}

function ofTexts(compute: (texts: string[]) => Value): Native {
  return native((args) => {
    const texts = args.map(force);
    return texts.every((one) => typeof one === "string") && texts.join("").length <= MAX_TEXT
      ? compute(texts)
      : UNKNOWN;
  });
}

function format([template = "", ...values]: string[]): Value {
  const parts = template.split(/%[sv]/);
  return parts.length === values.length + 1 ? parts.map((part, at) => part + (values[at] ?? "")).join("") : UNKNOWN;
}
