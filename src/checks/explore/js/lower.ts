import type { Node } from "@vscode/tree-sitter-wasm";
import { annotationOf, childrenOf, lineOf, lowering, other } from "../syntax/nodes.js";
import { type Binding, type Call, type Class, type Entry, type Expr, type Fn, OTHER } from "../syntax/syntax.js";

/** Turns a node of tree-sitter's TypeScript grammars into our own syntax. */
export const lower = lowering(lowerNode);

function lowerNode(node: Node): Expr {
  const field = (name: string) => node.childForFieldName(name);
  switch (node.type) {
    case "string":
    case "string_fragment":
    case "escape_sequence":
    case "property_identifier":
    case "private_property_identifier":
      return { type: "text", text: textOf(node) };
    case "identifier":
    case "shorthand_property_identifier":
    case "this":
    case "super":
    case "meta_property":
    case "import":
    case "undefined":
      return { type: "name", name: node.text };
    case "number":
    case "regex":
    case "true":
    case "false":
    case "null":
      return { type: "literal", text: node.text.slice(0, 200) };
    case "jsx_element":
    case "jsx_self_closing_element":
      return lowerElement(node);
    case "template_string":
      return { type: "concat", parts: childrenOf(node).map(lower) };
    case "expression_statement":
    case "parenthesized_expression":
    case "template_substitution":
    case "computed_property_name":
    case "jsx_expression":
    case "await_expression":
    case "as_expression":
    case "satisfies_expression":
    case "non_null_expression":
    case "instantiation_expression":
      return lower(childrenOf(node)[0]);
    case "type_assertion":
      return lower(childrenOf(node).at(-1));
    case "binary_expression":
      return lowerBinary(field("operator")?.type ?? "", lower(field("left")), lower(field("right")), lineOf(node));
    case "ternary_expression":
      return other([lower(field("condition"))], [lower(field("consequence")), lower(field("alternative"))]);
    case "array":
      return { type: "array", parts: childrenOf(node).map(lower) };
    case "statement_block":
      return { type: "block", parts: childrenOf(node).map(lower) };
    case "spread_element":
      return { type: "spread", value: lower(childrenOf(node)[0]) };
    case "return_statement": {
      const [value] = childrenOf(node);
      return value ? { type: "return", value: lower(value) } : OTHER;
    }
    case "object":
    case "enum_body":
      return { type: "object", entries: childrenOf(node).map(lowerEntry) };
    case "member_expression":
    case "subscript_expression": {
      const key = field("property") ?? field("index");
      const index: Expr | undefined = key?.type === "number" ? { type: "text", text: key.text } : undefined;
      return { type: "member", object: lower(field("object")), key: index ?? lower(key), line: lineOf(key ?? node) };
    }
    case "call_expression":
    case "new_expression":
      return lowerCall(node);
    case "arrow_function":
    case "function_expression":
    case "method_definition":
      return lowerFunction(node);
    case "class":
      return lowerClass(node);
    case "function_declaration":
    case "generator_function_declaration":
      return { type: "declare", bindings: bindingsOf(field("name")), value: lowerFunction(node), hoisted: true };
    case "class_declaration":
    case "abstract_class_declaration":
      return { type: "declare", bindings: bindingsOf(field("name")), value: lowerClass(node) };
    case "enum_declaration":
      return { type: "declare", bindings: bindingsOf(field("name")), value: lower(field("body")) };
    case "variable_declarator": {
      const value = field("value");
      return { type: "declare", bindings: bindingsOf(field("name")), value: value ? lower(value) : undefined };
    }
    case "assignment_expression":
      return { type: "assign", target: lower(field("left")), value: lower(field("right")) };
    case "augmented_assignment_expression":
      return { type: "assign", target: lower(field("left")), value: other([lower(field("right"))]) };
    case "for_in_statement": {
      const [right, line] = [lower(field("right")), lineOf(node)];
      const key: Expr = { type: "text", text: "keys" };
      const callee: Expr = { type: "member", object: { type: "name", name: "Object" }, key, line };
      const isOf = field("operator")?.type === "of";
      const over: Expr = isOf ? right : { type: "call", callee, args: [right], isNew: false, line };
      return { type: "loop", bindings: bindingsOf(field("left")), over, body: lower(field("body")) };
    }
    case "switch_statement": {
      const subject = lower(field("value"));
      const cases = childrenOf(field("body")).flatMap((one) => {
        const test = lowerBinary("===", subject, lower(one.childForFieldName("value")), lineOf(one));
        return [test.type === "compare" ? test : OTHER, ...one.childrenForFieldName("body").map(lower)];
      });
      return other([subject, ...cases]);
    }
    case "type_annotation":
    case "type_alias_declaration":
    case "interface_declaration":
    case "ambient_declaration":
      return OTHER;
    default:
      return other(childrenOf(node).map(lower));
  }
}

function lowerBinary(operator: string, left: Expr, right: Expr, line: number): Expr {
  if (operator === "+") return { type: "concat", parts: [left, right] };
  if (operator === "||" || operator === "??") return other([], [left, right]);
  const [subject, literal] = left.type === "text" ? [right, left] : [left, right];
  if (/^[!=]==?$/.test(operator) && literal.type === "text")
    return { type: "compare", subject, text: literal.text, line };
  return other([left, right]);
}

function lowerCall(node: Node): Expr {
  const target = node.childForFieldName("function") ?? node.childForFieldName("constructor");
  const args = childrenOf(node.childForFieldName("arguments")).map(lower);
  const callee = lower(target);
  const isImport = target?.type === "import" || (callee.type === "name" && callee.name === "require");
  if (isImport && args[0]?.type === "text") return { type: "import", from: args[0].text };
  const line = callee.type === "member" ? callee.line : lineOf(node);
  return { type: "call", callee, args, isNew: node.type === "new_expression", line };
}

function lowerElement(node: Node): Expr {
  const tag = node.childForFieldName("open_tag") ?? node;
  const attributes = tag.childrenForFieldName("attribute").map((attribute): Entry => {
    const [name, value] = childrenOf(attribute);
    if (attribute?.type !== "jsx_attribute" || !name) return { value: lower(childrenOf(name)[0]) };
    return { key: { type: "text", text: name.text }, value: value ? lower(value) : { type: "literal", text: "true" } };
  });
  const inner = tag === node ? [] : childrenOf(node).slice(1, -1);
  const children = inner.filter(({ type }) => type !== "jsx_text").map(lower);
  return { type: "element", name: tag.childForFieldName("name")?.text ?? "", attributes, children, line: lineOf(node) };
}

function decoratorsOf(nodes: readonly Node[]): { decorators?: Call[] } {
  const decorators = nodes
    .filter(({ type }) => type === "decorator")
    .map((node): Call => {
      const value = lower(childrenOf(node)[0]);
      return value.type === "call"
        ? value
        : { type: "call", callee: value, args: [], isNew: false, line: lineOf(node) };
    });
  return decorators.length > 0 ? { decorators } : {};
}

function lowerEntry(node: Node): Entry {
  if (node.type === "spread_element") return { value: lower(childrenOf(node)[0]) };
  if (node.type === "shorthand_property_identifier")
    return { key: { type: "text", text: node.text }, value: lower(node), line: lineOf(node) };
  const key = lower(node.childForFieldName("key") ?? node.childForFieldName("name"));
  return {
    key,
    value: lower(node.type === "method_definition" ? node : node.childForFieldName("value")),
    line: lineOf(node),
  };
}

function lowerFunction(node: Node): Fn {
  const single = node.childForFieldName("parameter");
  const parameters = single ? [single] : childrenOf(node.childForFieldName("parameters"));
  // `constructor(private app)` also sets `this.app`.
  const fields = parameters
    .filter((one) => one.children.some((child) => /^(?:accessibility_modifier|readonly)$/.test(child?.type ?? "")))
    .flatMap((one) => bindingsOf(one))
    .map(({ name, line }): Expr => {
      const target: Expr = {
        type: "member",
        object: { type: "name", name: "this" },
        key: { type: "text", text: name },
        line,
      };
      return { type: "assign", target, value: { type: "name", name } };
    });
  const body = lower(node.childForFieldName("body"));
  return {
    type: "function",
    bindings: parameters.flatMap((one, index) => bindingsOf(one, [String(index)])),
    body:
      body.type === "block" ? { type: "block", parts: [...fields, ...body.parts] } : { type: "return", value: body },
    isArrow: node.type === "arrow_function",
  };
}

function lowerClass(node: Node): Class {
  const heritage = childrenOf(childrenOf(node).find(({ type }) => type === "class_heritage"));
  const parent = heritage.find(({ type }) => type === "extends_clause")?.childForFieldName("value");
  const name = node.childForFieldName("name");
  const lowered: Class = {
    type: "class",
    name: name?.text ?? "",
    line: lineOf(name ?? node),
    parent: parent ? lower(parent) : undefined,
    members: [],
    statics: [],
    ...decoratorsOf([
      ...(node.parent?.type === "export_statement" ? childrenOf(node.parent) : []),
      ...childrenOf(node),
    ]),
  };
  // A method's decorators stand before it, and a field's inside it.
  let above: Node[] = [];
  for (const member of childrenOf(node.childForFieldName("body"))) {
    if (member.type === "decorator") above.push(member);
    if (member.type !== "method_definition" && member.type !== "public_field_definition") continue;
    const isOptional = member.children.some((child) => child?.type === "?");
    const isStatic = member.children.some((child) => child?.type === "static");
    (isStatic ? lowered.statics : lowered.members).push({
      ...lowerEntry(member),
      line: lineOf(member.childForFieldName("name") ?? member),
      annotation: annotationOf(member.childForFieldName("type"))?.concat(isOptional ? " | undefined" : ""),
      ...decoratorsOf([...above, ...childrenOf(member)]),
    });
    above = [];
  }
  return lowered;
}

function bindingsOf(node: Node | null | undefined, path: string[] = []): Binding[] {
  if (!node) return [];
  const field = (name: string) => node.childForFieldName(name);
  switch (node.type) {
    case "identifier":
    case "type_identifier":
      return [{ name: node.text, path, line: lineOf(node) }];
    case "shorthand_property_identifier_pattern":
      return [{ name: node.text, path: [...path, node.text], line: lineOf(node) }];
    case "object_pattern":
      return childrenOf(node).flatMap((part) => bindingsOf(part, part.type === "rest_pattern" ? [...path, ""] : path));
    case "array_pattern": {
      // Counted by commas, since `[, second]` has a hole.
      let index = 0;
      return node.children.flatMap((part) => {
        if (part?.type === ",") index++;
        return bindingsOf(part, [...path, String(index)]);
      });
    }
    case "pair_pattern":
      return bindingsOf(field("value"), [...path, textOf(field("key") ?? node)]);
    case "rest_pattern":
      return bindingsOf(childrenOf(node)[0], path).map((binding) => ({ ...binding, isRest: true }));
    case "required_parameter":
    case "optional_parameter":
    case "assignment_pattern":
    case "object_assignment_pattern": {
      const bindings = bindingsOf(field("pattern") ?? field("left"), path);
      const value = field("value") ?? field("right");
      // The default of a whole pattern, as in `({ a } = {})`, is not the default of a name in it.
      const isOwn = !/^(?:object|array)_pattern$/.test((field("pattern") ?? field("left"))?.type ?? "");
      return value && isOwn ? bindings.map((binding) => ({ ...binding, fallback: lower(value) })) : bindings;
    }
    default:
      return [];
  }
}

/** A name, or a string without its quotes. */
export function textOf(node: Node): string {
  return (node.type === "string" ? node.text.slice(1, -1) : node.text).replace(/\\([\\/"'`])/g, "$1");
}
