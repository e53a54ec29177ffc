import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, lineOf, lowering, other } from "../syntax/nodes.js";
import { type Binding, type Call, type Class, type Entry, type Expr, type Fn, OTHER } from "../syntax/syntax.js";
import { Names } from "./names.js";

/**
 * PHP in our own syntax. Variables keep their `$`, classes have their full name, `->`, `::` and `[]` are members, an array
 * with keys is an object, and `require` and `include` are calls of `require`.
 */
export function lowerScript(root: Node): Expr[] {
  names = new Names();
  return childrenOf(root)
    .map(lower)
    .filter((one) => one !== OTHER);
}

let names = new Names();
const lower = lowering(lowerNode);

function lowerNode(node: Node): Expr {
  const field = (name: string) => node.childForFieldName(name);
  switch (node.type) {
    case "namespace_definition":
      names = new Names(field("name")?.text);
      return lower(field("body"));
    case "namespace_use_declaration":
      names.use(node);
      return OTHER;
    case "string_content":
      return { type: "text", text: node.text };
    case "escape_sequence":
      return { type: "text", text: node.text.replace(/^\\(?=\W)/, "") };
    case "string":
    case "encapsed_string": {
      const parts = childrenOf(node).map(lower);
      const texts = parts.flatMap((part) => (part.type === "text" ? part.text : []));
      return texts.length === parts.length ? { type: "text", text: texts.join("") } : { type: "concat", parts };
    }
    case "variable_name":
      return { type: "name", name: node.text === "$this" ? "this" : node.text };
    case "name":
    case "qualified_name":
    case "relative_scope":
      return { type: "name", name: node.text.replace(/^\\/, "") };
    case "integer":
    case "float":
    case "boolean":
    case "null":
      return { type: "literal", text: node.text.toLowerCase().replaceAll("_", "") };
    case "expression_statement":
    case "parenthesized_expression":
    case "argument":
      return lower(childrenOf(node).at(-1));
    case "compound_statement":
      return { type: "block", parts: childrenOf(node).map(lower) };
    case "return_statement":
      return { type: "return", value: lower(childrenOf(node)[0]) };
    case "array_creation_expression":
      return lowerArray(childrenOf(node).map(childrenOf));
    case "variadic_unpacking":
      return { type: "spread", value: lower(childrenOf(node)[0]) };
    case "binary_expression": {
      const sides = [lower(field("left")), lower(field("right"))];
      const operator = field("operator")?.type;
      if (operator === ".") return { type: "concat", parts: sides };
      return operator === "??" ? other([], sides) : other(sides);
    }
    case "conditional_expression": {
      const [test, then, otherwise] = [lower(field("condition")), field("body"), lower(field("alternative"))];
      return then ? other([test], [lower(then), otherwise]) : other([], [test, otherwise]);
    }
    case "subscript_expression": {
      const [object, key] = childrenOf(node);
      return { type: "member", object: lower(object), key: lower(key), line: lineOf(node) };
    }
    case "class_constant_access_expression":
    case "scoped_property_access_expression":
      return member(classOf(childrenOf(node)[0]), childrenOf(node)[1] ?? node);
    case "member_access_expression":
    case "nullsafe_member_access_expression":
      return member(lower(field("object")), field("name") ?? node);
    case "member_call_expression":
    case "nullsafe_member_call_expression":
      return call(member(lower(field("object")), field("name") ?? node), field("arguments"), field("name") ?? node);
    case "scoped_call_expression":
      return call(member(classOf(field("scope")), field("name") ?? node), field("arguments"), field("name") ?? node);
    case "function_call_expression":
      return call(lower(field("function")), field("arguments"), node);
    case "object_creation_expression": {
      const [type, list] = childrenOf(node);
      return { ...call(classOf(type), list, node), isNew: true };
    }
    case "require_expression":
    case "require_once_expression":
    case "include_expression":
    case "include_once_expression":
      return { ...call({ type: "name", name: "require" }, null, node), args: childrenOf(node).map(lower) };
    case "anonymous_function":
    case "arrow_function":
      return lowerFunction(node);
    case "function_definition":
      return { type: "declare", bindings: bindingsOf(field("name")), value: lowerFunction(node), hoisted: true };
    case "class_declaration":
    case "anonymous_class":
    case "trait_declaration":
    case "enum_declaration":
      return lowerClass(node);
    case "assignment_expression":
      return { type: "assign", target: lower(field("left")), value: lower(field("right")) };
    case "foreach_statement": {
      const [over, item] = childrenOf(node);
      const [key, value] = item?.type === "pair" ? childrenOf(item) : [undefined, item];
      // As in a loop over `Object.entries`, when the key is named too.
      const bindings = key ? [...bindingsOf(key, ["0"]), ...bindingsOf(value, ["1"])] : bindingsOf(value);
      return { type: "loop", bindings, over: lower(over), body: lower(field("body")) };
    }
    case "text":
    case "text_interpolation":
    case "interface_declaration":
      return OTHER;
    default:
      return other(childrenOf(node).map(lower));
  }
}

function classOf(node: Node | undefined | null): Expr {
  const isName = node?.type === "name" || node?.type === "qualified_name";
  return isName ? { type: "name", name: names.resolve(node.text) } : lower(node);
}

function member(object: Expr, name: Node): Expr {
  const key: Expr = name.type === "name" ? { type: "text", text: name.text } : OTHER;
  return { type: "member", object, key: name.type === "variable_name" ? lower(name) : key, line: lineOf(name) };
}

function call(callee: Expr, list: Node | null | undefined, at: Node): Call {
  const [args, named]: [Expr[], Entry[]] = [[], []];
  for (const argument of childrenOf(list)) {
    const name = argument.childForFieldName("name");
    if (name) named.push({ key: { type: "text", text: name.text }, value: lower(argument), line: lineOf(name) });
    else args.push(lower(argument));
  }
  return { type: "call", callee, args, ...(named.length > 0 && { named }), isNew: false, line: lineOf(at) };
}

function lowerArray(items: Node[][]): Expr {
  if (items.every((item) => item.length < 2)) return { type: "array", parts: items.map(([value]) => lower(value)) };
  const entries = items.map(([first, second], index): Entry => {
    const [value, line] = [lower(second ?? first), first && lineOf(first)];
    if (value.type === "spread") return { value: value.value };
    return { key: second ? lower(first) : { type: "literal", text: String(index) }, value, line };
  });
  return { type: "object", entries };
}

function lowerFunction(node: Node): Fn {
  const parameters = childrenOf(node.childForFieldName("parameters"));
  const body = lower(node.childForFieldName("body"));
  return {
    type: "function",
    bindings: parameters.flatMap((one, index) => bindingsOf(one.childForFieldName("name"), [String(index)])),
    body: node.type === "arrow_function" ? { type: "return", value: body } : body,
    isArrow: node.type === "arrow_function" || node.type === "anonymous_function",
  };
}

function bindingsOf(node: Node | null | undefined, path: string[] = []): Binding[] {
  return node ? [{ name: node.text, path, line: lineOf(node) }] : [];
}

/** Properties keep their `$`. Constants are statics, and so are an enum's cases, annotated `case`. */
function lowerClass(node: Node): Class {
  const ofType = (owner: Node, type: string) => childrenOf(owner).filter((child) => child.type === type);
  const name = node.childForFieldName("name");
  const [parent] = ofType(node, "base_clause").flatMap(childrenOf);
  const attributes = childrenOf(node.childForFieldName("attributes")).flatMap(childrenOf);
  const [members, statics, mixins]: [Entry[], Entry[], Expr[]] = [[], [], []];
  const entry = (key: Node | null | undefined, value: Expr, annotation?: string): Entry[] =>
    key ? [{ key: { type: "text", text: key.text }, value, line: lineOf(key), annotation }] : [];
  for (const part of childrenOf(node.childForFieldName("body"))) {
    const list = ofType(part, "static_modifier").length > 0 ? statics : members;
    const key = part.childForFieldName("name");
    if (part.type === "use_declaration") mixins.push(...childrenOf(part).map(classOf));
    if (part.type === "method_declaration") list.push(...entry(key, lowerFunction(part)));
    if (part.type === "enum_case") statics.push(...entry(key, lower(part.childForFieldName("value")), "case"));
    for (const [key, value] of ofType(part, "const_element").map(childrenOf)) statics.push(...entry(key, lower(value)));
    for (const [key, value] of ofType(part, "property_element").map(childrenOf)) list.push(...entry(key, lower(value)));
  }
  return {
    type: "class",
    name: name ? names.declared(name.text) : "",
    line: lineOf(name ?? node),
    // Every enum is a UnitEnum to PHP as well.
    ...(node.type === "enum_declaration" && { parent: { type: "name", name: "UnitEnum" } }),
    ...(parent && { parent: classOf(parent) }),
    isAbstract: ofType(node, "abstract_modifier").length > 0,
    decorators: attributes.map((one) => call(classOf(childrenOf(one)[0]), one.childForFieldName("parameters"), one)),
    mixins,
    members,
    statics,
  };
}
