import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, lineOf, lowering, other } from "../syntax/nodes.js";
import { type Binding, type Class, type Entry, type Expr, type Fn, OTHER } from "../syntax/syntax.js";

/**
 * Ruby in our own syntax. `a.b`, `A::B` and `a["b"]` are members, a block is the call's last argument, keywords are named
 * arguments, a module is a class without a parent, and a range is a call of `..` or `...`.
 */
export function lowerScript(root: Node): Expr[] {
  return statementsOf(root);
}

const lower = lowering(lowerNode);

function statementsOf(node: Node | null): Expr[] {
  const statements = node && !/^(?:program|body_statement|block_body|then|else|begin)$/.test(node.type);
  return (statements ? [node] : childrenOf(node)).map(lower).filter((one) => one !== OTHER);
}

function lowerNode(node: Node): Expr {
  const field = (name: string) => node.childForFieldName(name);
  switch (node.type) {
    case "string_content":
      return { type: "text", text: node.text };
    case "escape_sequence":
      return { type: "text", text: node.text.replace(/^\\(?=\W)/, "") };
    case "simple_symbol":
    case "hash_key_symbol":
    case "bare_symbol":
      return { type: "text", text: node.text.replace(/^:/, ""), isSymbol: true };
    case "string":
    case "bare_string":
    case "chained_string":
    case "delimited_symbol": {
      const parts = childrenOf(node).map(lower);
      const texts = parts.flatMap((part) => (part.type === "text" ? part.text : []));
      return texts.length === parts.length ? { type: "text", text: texts.join("") } : { type: "concat", parts };
    }
    case "identifier":
    case "constant":
    case "instance_variable":
      return { type: "name", name: node.text };
    case "self":
      return { type: "name", name: "this" };
    case "integer":
    case "float":
      return { type: "literal", text: node.text.replaceAll("_", "") };
    case "regex":
    case "true":
    case "false":
      return { type: "literal", text: node.text.slice(0, 200) };
    case "nil":
      return { type: "literal", text: "null" };
    case "unary":
      if (/^-\d[\d_.]*$/.test(node.text)) return { type: "literal", text: node.text.replaceAll("_", "") };
      return other([lower(field("operand"))]);
    case "interpolation":
    case "parenthesized_statements": {
      const parts = childrenOf(node).map(lower);
      return parts.length === 1 && parts[0] ? parts[0] : { type: "block", parts };
    }
    case "then":
    case "else":
    case "begin":
      return { type: "block", parts: statementsOf(node) };
    case "if_modifier":
    case "unless_modifier":
      return other([lower(field("condition"))], [lower(field("body")), OTHER]);
    case "array":
    case "string_array":
    case "symbol_array":
    case "right_assignment_list":
      return { type: "array", parts: childrenOf(node).map(lower) };
    case "hash":
      return { type: "object", entries: childrenOf(node).map(lowerEntry) };
    case "splat_argument":
      return { type: "spread", value: lower(childrenOf(node)[0]) };
    case "range": {
      const callee: Expr = { type: "name", name: field("operator")?.text ?? ".." };
      const args = [lower(field("begin")), lower(field("end"))];
      return { type: "call", callee, args, isNew: false, line: lineOf(node) };
    }
    case "scope_resolution":
      return field("scope") ? member(lower(field("scope")), field("name") ?? node) : lower(field("name"));
    case "element_reference":
      return { type: "member", object: lower(field("object")), key: lower(childrenOf(node)[1]), line: lineOf(node) };
    case "call":
      return lowerCall(node);
    case "lambda":
      return lowerFunction(field("parameters"), field("body")?.childForFieldName("body") ?? null, true);
    case "block":
    case "do_block":
      return lowerFunction(field("parameters"), field("body"), true);
    case "method":
    case "singleton_method": {
      const value = lowerFunction(field("parameters"), field("body"), false);
      return { type: "declare", bindings: bindingsOf(field("name")), value, hoisted: true };
    }
    case "class":
    case "module":
      return lowerClass(node);
    case "assignment": {
      const [target, value] = [lower(field("left")), lower(field("right"))];
      if (target.type !== "name") return { type: "assign", target, value };
      return { type: "declare", bindings: [{ name: target.name, path: [], line: lineOf(node) }], value };
    }
    case "binary": {
      const sides = [lower(field("left")), lower(field("right"))];
      const operator = field("operator")?.type;
      if (operator === "+") return { type: "concat", parts: sides };
      return operator === "||" || operator === "or" ? other([], sides) : other(sides);
    }
    case "conditional":
    case "if":
    case "elsif":
    case "unless":
      return other([lower(field("condition"))], [lower(field("consequence")), lower(field("alternative"))]);
    case "for": {
      const over = lower(childrenOf(field("value"))[0]);
      return { type: "loop", bindings: bindingsOf(field("pattern")), over, body: lower(field("body")) };
    }
    default:
      return other(childrenOf(node).map(lower));
  }
}

function member(object: Expr, name: Node): Expr {
  return { type: "member", object, key: { type: "text", text: name.text }, line: lineOf(name) };
}

function lowerCall(node: Node): Expr {
  const [receiver, method, list, block] = ["receiver", "method", "arguments", "block"].map((name) =>
    node.childForFieldName(name),
  );
  if (receiver && method?.text === "freeze") return lower(receiver);
  const callee = receiver ? member(lower(receiver), method ?? receiver) : lower(method);
  if (!list && !block) return callee;
  const isNamed = ({ type }: Node) => type === "pair" || type === "hash_splat_argument";
  const given = childrenOf(list).filter(({ type }) => type !== "heredoc_body");
  const named = given.filter(isNamed).map(lowerEntry);
  const args = [...given.filter((one) => !isNamed(one)), ...(block ? [block] : [])].map(lower);
  const line = lineOf(method ?? node);
  return { type: "call", callee, args, ...(named.length > 0 && { named }), isNew: false, line };
}

function lowerEntry(node: Node): Entry {
  if (node.type !== "pair") return { value: lower(childrenOf(node)[0]) };
  const [key, value] = [node.childForFieldName("key"), node.childForFieldName("value")];
  return { key: lower(key), value: value ? lower(value) : { type: "name", name: key?.text ?? "" }, line: lineOf(node) };
}

function lowerFunction(parameters: Node | null, body: Node | null, isArrow: boolean): Fn {
  const bindings = childrenOf(parameters).flatMap((one, index) => bindingsOf(one, [String(index)]));
  return { type: "function", bindings, body: { type: "block", parts: statementsOf(body) }, isArrow };
}

function bindingsOf(node: Node | null, path: string[] = []): Binding[] {
  const name = node?.childForFieldName("name") ?? node;
  if (!node || !name) return [];
  const value = node.childForFieldName("value");
  return [{ name: name.text, path, line: lineOf(node), ...(value && { fallback: lower(value) }) }];
}

function lowerClass(node: Node): Class {
  const parent = childrenOf(node.childForFieldName("superclass"))[0];
  const name = node.childForFieldName("name")?.text.replace(/^::/, "") ?? "";
  const [members, statics, body]: [Entry[], Entry[], Expr[]] = [[], [], []];
  const add = (owner: Node, methods: Entry[]) => {
    for (const part of childrenOf(owner.childForFieldName("body"))) {
      if (part.type === "singleton_class" && owner === node) {
        add(part, statics);
        continue;
      }
      const one = lower(part);
      if (one.type !== "declare" || !one.hoisted || !one.value) {
        if (one !== OTHER) body.push(one);
        continue;
      }
      const key: Expr = { type: "text", text: one.bindings[0]?.name ?? "" };
      (part.type === "method" ? methods : statics).push({ key, value: one.value, line: lineOf(part) });
    }
  };
  add(node, members);
  return { type: "class", name, line: lineOf(node), ...(parent && { parent: lower(parent) }), members, statics, body };
}
