import type { Node } from "@vscode/tree-sitter-wasm";
import { annotationOf, childrenOf, lineOf, lowering, other, text } from "../syntax/nodes.js";
import { type Call, type Class, type Entry, type Expr, type Fn, OTHER } from "../syntax/syntax.js";
import { bindingsOf, formatted, listOf, lowerImport, lowerString, parametersOf } from "./lower-parts.js";

/**
 * Python as JavaScript would have it: `self` and `cls` are `this`, `None` is `null`, `x["k"]` is `x.k`, and a class's
 * attributes are members. Only a function opens a scope, so the body of an `if` is no block.
 */
export function lowerScript(root: Node): Expr[] {
  return inScope([], () => childrenOf(root).map(lower)).filter((one) => one !== OTHER && one.type !== "text");
}

const lower = lowering(lowerNode);
const LITERALS: Record<string, string> = { true: "true", false: "false", none: "null" };

/** The names that the current function has bound, and whether we are on one of its branches. */
let scope = { names: new Set<string>(), isBranch: false };

function inScope<T>(names: Iterable<string>, work: () => T): T {
  const outer = scope;
  scope = { names: new Set(names), isBranch: false };
  try {
    return work();
  } finally {
    scope = outer;
  }
}

function onBranch(work: () => Expr): Expr {
  const { isBranch } = scope;
  scope.isBranch = true;
  const lowered = work();
  scope.isBranch = isBranch;
  return lowered;
}

function lowerNode(node: Node): Expr {
  const field = (name: string) => node.childForFieldName(name);
  const { type } = node;
  switch (type) {
    case "identifier": {
      const name = node.text;
      return { type: "name", name: name === "self" || name === "cls" ? "this" : name };
    }
    case "string":
      return lowerString(node, lower);
    case "concatenated_string":
      return { type: "concat", parts: childrenOf(node).map(lower) };
    case "integer":
    case "float":
    case "true":
    case "false":
    case "none":
      return { type: "literal", text: LITERALS[type] ?? node.text.slice(0, 200).replaceAll("_", "") };
    case "unary_operator":
      return /^-[\d.]{1,40}$/.test(node.text)
        ? { type: "literal", text: node.text }
        : other([lower(field("argument"))]);
    case "expression_statement":
    case "parenthesized_expression":
    case "await":
      return lower(childrenOf(node)[0]);
    case "attribute": {
      const key = field("attribute") ?? node;
      return { type: "member", object: lower(field("object")), key: text(key.text), line: lineOf(key) };
    }
    case "subscript": {
      const index = lower(field("subscript"));
      const key = index.type === "literal" ? text(index.text) : index;
      return { type: "member", object: lower(field("value")), key, line: lineOf(field("subscript") ?? node) };
    }
    case "call": {
      const callee = lower(field("function"));
      const line = callee.type === "member" ? callee.line : lineOf(node);
      return { type: "call", callee, ...argumentsOf(field("arguments")), isNew: false, line };
    }
    case "list":
    case "tuple":
    case "set":
    case "expression_list":
      return listOf(childrenOf(node).map(lower));
    case "list_splat":
      return { type: "spread", value: lower(childrenOf(node)[0]) };
    case "dictionary":
      return { type: "object", entries: childrenOf(node).map(lowerEntry) };
    case "binary_operator": {
      const parts = [lower(field("left")), lower(field("right"))];
      const operator = field("operator")?.type;
      return operator === "+" ? { type: "concat", parts } : (operator === "%" && formatted(parts)) || other(parts);
    }
    case "boolean_operator": {
      const parts = [lower(field("left")), lower(field("right"))];
      return field("operator")?.type === "or" ? other([], parts) : other(parts);
    }
    case "conditional_expression": {
      const [yes = OTHER, test = OTHER, no = OTHER] = childrenOf(node).map(lower);
      return other([test], [yes, no]);
    }
    case "comparison_operator":
      return lowerComparison(node);
    case "return_statement":
      return node.namedChildCount > 0 ? { type: "return", value: lower(childrenOf(node)[0]) } : OTHER;
    case "assignment":
      return field("right") ? lowerAssignment(field("left"), lower(field("right"))) : OTHER;
    case "augmented_assignment": {
      const parts = [lower(field("left")), lower(field("right"))];
      return lowerAssignment(
        field("left"),
        field("operator")?.type === "+=" ? { type: "concat", parts } : other(parts),
      );
    }
    case "import_statement":
    case "import_from_statement":
      return other(lowerImport(node, scope.names));
    case "lambda":
      return lowerFunction(node, []);
    case "function_definition":
    case "class_definition":
    case "decorated_definition": {
      const { name, value } = lowerDefinition(node);
      return { type: "declare", bindings: bindingsOf(name), value };
    }
    case "for_statement": {
      const body = onBranch(() => lower(field("body")));
      return { type: "loop", bindings: bindingsOf(field("left")), over: lower(field("right")), body };
    }
    case "list_comprehension": {
      const clause = childrenOf(node)[1];
      const [left, right] = ["left", "right"].map((name) => clause?.childForFieldName(name));
      const body = other([field("body"), ...childrenOf(node).slice(2)].map(lower));
      return { type: "loop", bindings: bindingsOf(left), over: lower(right), body };
    }
    case "if_statement":
    case "try_statement":
    case "while_statement":
    case "match_statement":
      return onBranch(() => other(childrenOf(node).map(lower)));
    case "global_statement":
      for (const name of childrenOf(node)) scope.names.add(`global ${name.text}`);
      return OTHER;
    case "type":
    case "future_import_statement":
      return OTHER;
    default: {
      const lowered = other(childrenOf(node).map(lower));
      return lowered.type === "other" && lowered.parts.length === 1 && type === "block"
        ? (lowered.parts[0] ?? OTHER)
        : lowered;
    }
  }
}

/** A name that a branch binds again may hold either value, which is what `assign` means to the tracer. */
function lowerAssignment(left: Node | null, value: Expr): Expr {
  if (left?.type === "attribute" || left?.type === "subscript") return { type: "assign", target: lower(left), value };
  const bindings = bindingsOf(left);
  const name = left?.type === "identifier" ? left.text : "";
  if (scope.names.has(`global ${name}`) || (scope.isBranch && scope.names.has(name))) {
    return { type: "assign", target: { type: "name", name }, value };
  }
  for (const binding of bindings) scope.names.add(binding.name);
  return { type: "declare", bindings, value };
}

function lowerComparison(node: Node): Expr {
  const parts = childrenOf(node).map(lower);
  const [left = OTHER, right = OTHER] = parts;
  const operator = node.childForFieldName("operators")?.type ?? "";
  const [subject, against] = left.type === "text" && operator.endsWith("=") ? [right, left] : [left, right];
  const options = /^[!=]=$/.test(operator) ? [against] : against.type === "array" ? against.parts : [];
  const [first, ...rest] = options.flatMap((one) => (one.type === "text" ? one.text : []));
  if (first === undefined) return other(parts);
  const compare = (one: string): Expr => ({ type: "compare", subject, text: one, line: lineOf(node) });
  return rest.length === 0 ? compare(first) : other([first, ...rest.slice(0, 10)].map(compare));
}

function lowerEntry(node: Node): Entry {
  const value = lower(node.childForFieldName("value") ?? childrenOf(node)[0]);
  if (node.type === "keyword_argument") return { key: text(node.childForFieldName("name")?.text ?? ""), value };
  return node.type === "pair" ? { key: lower(node.childForFieldName("key")), value } : { value };
}

function argumentsOf(list: Node | null): Pick<Call, "args" | "named"> {
  if (list?.type !== "argument_list") return { args: list ? [lower(list)] : [] };
  const args: Expr[] = [];
  const named: Entry[] = [];
  for (const child of childrenOf(list)) {
    // `**options` goes first, as it cannot override what is named.
    if (child.type === "dictionary_splat") named.unshift(lowerEntry(child));
    else if (child.type === "keyword_argument") named.push(lowerEntry(child));
    else args.push(lower(child));
  }
  return named.length > 0 ? { args, named } : { args };
}

function lowerDefinition(outer: Node): { name: Node | null; value: Fn | Class } {
  const node = outer.childForFieldName("definition") ?? outer;
  const decorators = (node === outer ? [] : childrenOf(outer)).flatMap((child): Call[] => {
    if (child.type !== "decorator") return [];
    const callee = lower(childrenOf(child)[0]);
    return [callee.type === "call" ? callee : { type: "call", callee, args: [], isNew: false, line: lineOf(child) }];
  });
  const value = node.type === "class_definition" ? lowerClass(node, decorators) : lowerFunction(node, decorators);
  return { name: node.childForFieldName("name"), value };
}

function lowerFunction(node: Node, decorators: Call[]): Fn {
  const { bindings, isMethod } = parametersOf(node.childForFieldName("parameters"), lower);
  const names = bindings.map(({ name }) => name);
  const value = inScope(names, () => lower(node.childForFieldName("body")));
  const body: Expr = node.type === "lambda" ? { type: "return", value } : value;
  return { type: "function", bindings, body, isArrow: !isMethod, ...(decorators.length > 0 && { decorators }) };
}

/** Keywords among the bases, such as `table=True`, become its statics. */
function lowerClass(node: Node, decorators: Call[]): Class {
  const name = node.childForFieldName("name") ?? node;
  const { args, named: statics = [] } = argumentsOf(node.childForFieldName("superclasses"));
  const members: Entry[] = [];
  const body: Expr[] = [];
  inScope([], () => {
    for (const statement of childrenOf(node.childForFieldName("body"))) {
      const member = lowerMember(statement);
      if (member) members.push(member);
      else body.push(lower(statement));
    }
  });
  const [parent, ...mixins] = args;
  const rest = { ...(parent && { parent, mixins }), decorators, body: body.filter(({ type }) => type !== "text") };
  return { type: "class", name: name.text, line: lineOf(name), members, statics, ...rest };
}

function lowerMember(statement: Node): Entry | undefined {
  if (statement.type.endsWith("_definition")) {
    const { name, value } = lowerDefinition(statement);
    return { key: text(name?.text ?? ""), value, line: lineOf(name ?? statement) };
  }
  const node = statement.type === "expression_statement" ? childrenOf(statement)[0] : statement;
  const left = node?.type === "assignment" ? node.childForFieldName("left") : undefined;
  if (!node || left?.type !== "identifier") return undefined;
  const annotation = annotationOf(node.childForFieldName("type"));
  const value = lower(node.childForFieldName("right"));
  return { key: text(left.text), value, line: lineOf(left), ...(annotation && { annotation }) };
}
