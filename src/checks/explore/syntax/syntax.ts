/**
 * Code in any language, cut down to what the rules need, with the meaning that it has in JavaScript. It is plain data,
 * so the parser's tree can be freed, and a script can be cached or sent between threads.
 */
export type Expr =
  | { type: "text"; text: string; isSymbol?: true }
  /** A number, a regular expression, `true`, `false` or `null`. */
  | { type: "literal"; text: string }
  | { type: "name"; name: string }
  /** A template or a sum. */
  | { type: "concat"; parts: Expr[] }
  /** `a ? b : c`, `a || b` and `a ?? b`: which side wins is not known. */
  | { type: "either"; parts: Expr[]; tests: Expr[] }
  | { type: "array"; parts: Expr[] }
  | { type: "block"; parts: Expr[] }
  /** Anything else. Its parts may still hold calls. */
  | { type: "other"; parts: Expr[] }
  | { type: "spread"; value: Expr }
  | { type: "return"; value: Expr }
  | { type: "object"; entries: Entry[] }
  | { type: "member"; object: Expr; key: Expr; line: number }
  | Call
  | Element
  | Fn
  | Class
  /** A static or dynamic `import`, or a `require`. */
  | { type: "import"; from: string }
  | { type: "declare"; bindings: Binding[]; value?: Expr; hoisted?: true }
  | { type: "assign"; target: Expr; value: Expr }
  | Export
  | { type: "loop"; bindings: Binding[]; over: Expr; body: Expr }
  /** A test for equality with a string, in an `if` or a `case`. */
  | { type: "compare"; subject: Expr; text: string; line: number };

export interface Call {
  type: "call";
  callee: Expr;
  args: Expr[];
  /** Arguments that are passed by name. */
  named?: Entry[];
  isNew: boolean;
  /** The line of the method's name, which in a chain is not where the call starts. */
  line: number;
}

/** JSX. A fragment's name is "". */
export interface Element {
  type: "element";
  name: string;
  attributes: Entry[];
  children: Expr[];
  line: number;
}

export interface Fn {
  type: "function";
  /** Each path starts with the argument's position, or is `**` for all the named arguments. */
  bindings: Binding[];
  body: Expr;
  isArrow: boolean;
  decorators?: Call[];
}

export interface Class {
  type: "class";
  name: string;
  line: number;
  parent?: Expr;
  isAbstract?: boolean;
  /** Further bases, interfaces, traits and embedded types. */
  mixins?: Expr[];
  decorators?: Call[];
  /** Statements of its body that declare no member, such as Ruby's `has_many`. */
  body?: Expr[];
  members: Entry[];
  statics: Entry[];
}

/** `name` is "*" for `export * from`. */
export interface Export {
  type: "export";
  name: string;
  value: Expr;
  line: number;
}

/** An entry with no key is a spread. */
export interface Entry {
  key?: Expr;
  value: Expr;
  line?: number;
  /** These two are for the members of a class. */
  annotation?: string;
  decorators?: Call[];
}

/** One name of a pattern, and the keys that lead to its value: `{ a: [b] }` gives b the path a, 0. */
export interface Binding {
  name: string;
  path: string[];
  line: number;
  fallback?: Expr;
  annotation?: string;
  /** Set on `...rest`, whose last key is where the rest starts. */
  isRest?: true;
}

export const OTHER: Expr = { type: "other", parts: [] };

/** Every node of a script, each before its parts. */
export function walk(nodes: readonly Expr[], all: Expr[] = []): Expr[] {
  for (const node of nodes) {
    all.push(node);
    walk(partsOf(node), all);
  }
  return all;
}

function partsOf(node: Expr): Expr[] {
  const entries = (list: Entry[]) =>
    list.flatMap(({ key, value, decorators = [] }) => [...decorators, ...(key ? [key] : []), value]);
  const fallbacks = "bindings" in node ? node.bindings.flatMap(({ fallback }) => fallback ?? []) : [];
  switch (node.type) {
    case "object":
      return entries(node.entries);
    case "class":
      return [
        ...(node.decorators ?? []),
        node.parent ?? OTHER,
        ...entries(node.members),
        ...entries(node.statics),
        ...(node.body ?? []),
      ];
    case "element":
      return [...entries(node.attributes), ...node.children];
    case "member":
      return [node.object, node.key];
    case "call":
      return [node.callee, ...node.args, ...entries(node.named ?? [])];
    case "function":
      return [...(node.decorators ?? []), ...fallbacks, node.body];
    case "loop":
      return [...fallbacks, node.over, node.body];
    case "assign":
      return [node.target, node.value];
    case "either":
      return [...node.tests, ...node.parts];
    case "compare":
      return [node.subject];
    default:
      return "parts" in node ? node.parts : "value" in node && node.value ? [...fallbacks, node.value] : [];
  }
}

/** How code names a thing, as in `config.api.prefix` or `cors()`; "" if it has no name. */
export function nameOf(node: Expr): string {
  if (node.type === "name") return node.name;
  if (node.type === "call") return `${nameOf(node.callee)}()`;
  return node.type === "member" ? `${nameOf(node.object)}.${node.key.type === "text" ? node.key.text : "?"}` : "";
}

/** What a script exports. `module.exports = x` counts as its default. */
export function exportsOf(script: readonly Expr[]): { name: string; line: number }[] {
  return script.flatMap((node) => {
    if (node.type === "export") return node;
    if (node.type !== "assign" || node.target.type !== "member") return [];
    const match = /^(?:module\.exports|(?:module\.)?exports\.(\w+))$/.exec(nameOf(node.target));
    return match ? { name: match[1] ?? "default", line: node.target.line } : [];
  });
}
