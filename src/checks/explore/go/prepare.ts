import { type Binding, type Expr, type Fn, OTHER, walk } from "../syntax/syntax.js";

/** Names that Go code cannot declare, as they are its keywords. The tracer's host gives them their meaning. */
export const PACKAGE = "package";
/** `type(written, value)` is the value if it is known, or else what its type tells. */
export const TYPED = "type";

/**
 * Rewrites a Go script for the tracer, whose rules of scope are JavaScript's. What it declares is exported, so that the
 * whole package shares it; a variable is exported as a function without parameters, so that its order does not matter.
 */
export function prepare(lowered: readonly Expr[]): Expr[] {
  const script = structuredClone(lowered);
  const starts: Expr[] = [];
  const statements = script.flatMap((node): Expr | Expr[] => {
    if (node.type !== "declare" || node.value?.type === "class") return [];
    const { bindings, value } = node;
    if (value?.type === "import") return bindings[0]?.name === "." ? [] : node;
    adapt(value ?? OTHER);
    return bindings.flatMap((binding): Expr | Expr[] => {
      const { name, line } = binding;
      if (value && node.hoisted && (name === "init" || name === "main")) starts.push(call(value, []));
      else if (value && node.hoisted) return { type: "export", name, value, line };
      const own: Expr = { type: "declare", bindings: [binding], value: typed(binding, value) };
      const body: Expr = { type: "block", parts: [own, { type: "return", value: { type: "name", name } }] };
      const variable: Fn = { type: "function", bindings: [], body, isArrow: false };
      return node.hoisted ? [] : { type: "export", name, value: variable, line };
    });
  });
  return [...statements, ...starts];
}

function adapt(root: Expr): void {
  const nodes = walk([root]);
  const locals = new Set(nodes.flatMap((node) => ("bindings" in node ? node.bindings.map(({ name }) => name) : [])));
  for (const node of nodes) {
    if (node.type === "assign" && node.target.type === "name" && !locals.has(node.target.name)) {
      const key: Expr = { type: "text", text: node.target.name };
      node.target = { type: "member", object: { type: "name", name: PACKAGE }, key, line: 0 };
    }
    if (node.type === "declare" && node.bindings[0]) node.value = typed(node.bindings[0], node.value);
    if (node.type !== "function") continue;
    const parameters = node.bindings.map(
      (one): Expr => ({
        type: "declare",
        bindings: [{ name: one.name, path: [], line: one.line }],
        value: typed(one, { type: "name", name: one.name }),
      }),
    );
    node.body = { type: "block", parts: [...parameters, node.body] };
  }
}

function typed({ annotation }: Binding, value: Expr | undefined): Expr | undefined {
  if (!annotation) return value;
  return call({ type: "name", name: TYPED }, [{ type: "text", text: annotation }, ...(value ? [value] : [])]);
}

function call(callee: Expr, args: Expr[]): Expr {
  return { type: "call", callee, args, isNew: false, line: 0 };
}
