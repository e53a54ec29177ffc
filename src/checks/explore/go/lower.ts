import type { Node } from "@vscode/tree-sitter-wasm";
import { annotationOf, call, childrenOf, lineOf, lowering, name, other, text } from "../syntax/nodes.js";
import { type Entry, type Expr, type Fn, nameOf, OTHER } from "../syntax/syntax.js";
import { bindingOf, declaredResult, fields, lowerType, membersOf, parametersOf, stringOf } from "./lower-types.js";

/**
 * A script is a flat list of declarations. A method is named `Type.Method` and takes its receiver first. A type is a
 * class, a struct's tags are decorators, and an embedded field has no key. Pointers are dropped. The keyword
 * `range` is a call that gives pairs, and `x.(T)` is `type("T", x)`.
 */
export function lowerScript(root: Node): Expr[] {
  return childrenOf(root).flatMap(statements);
}

const lower = lowering(lowerNode);

function statements(node: Node): Expr[] {
  if (/^(?:(?:import|var|type)_declaration|(?:import_spec|var_spec|statement)_list)$/.test(node.type)) {
    return childrenOf(node).flatMap(statements);
  }
  if (node.type === "var_spec") return declare(fields(node, "name"), node.childForFieldName("value"), node);
  if (node.type === "short_var_declaration") {
    return declare(childrenOf(node.childForFieldName("left")), node.childForFieldName("right"));
  }
  if (node.type !== "const_declaration") return [lower(node)];
  let typed: Node | undefined;
  return childrenOf(node).flatMap((spec) => {
    // A constant without a value repeats the type of the one above it.
    if (spec.childForFieldName("value")) typed = spec;
    return declare(fields(spec, "name"), spec.childForFieldName("value"), typed);
  });
}

function lowerNode(node: Node): Expr {
  const field = (key: string) => node.childForFieldName(key);
  switch (node.type) {
    case "interpreted_string_literal":
    case "raw_string_literal":
      return text(stringOf(node));
    case "identifier":
    case "type_identifier":
    case "package_identifier":
      return name(node.text);
    case "int_literal":
    case "float_literal":
    case "true":
    case "false":
    case "nil":
      return { type: "literal", text: node.type === "nil" ? "null" : node.text.slice(0, 200) };
    case "expression_statement":
    case "parenthesized_expression":
    case "unary_expression":
    case "literal_element":
    case "pointer_type":
    case "generic_type":
      return lower(childrenOf(node)[0]);
    case "type_assertion_expression":
      return call(name("type"), [text(annotationOf(field("type")) ?? ""), lower(field("operand"))], node);
    case "variadic_argument":
      return { type: "spread", value: lower(childrenOf(node)[0]) };
    case "binary_expression": {
      const parts = [lower(field("left")), lower(field("right"))];
      return field("operator")?.type === "+" ? { type: "concat", parts } : other(parts);
    }
    case "selector_expression":
    case "qualified_type": {
      const key = field("field") ?? field("name") ?? node;
      const object = lower(field("operand") ?? field("package"));
      return { type: "member", object, key: text(key.text), line: lineOf(key) };
    }
    case "index_expression": {
      const index = lower(field("index"));
      const key = index.type === "literal" ? text(index.text) : index;
      return { type: "member", object: lower(field("operand")), key, line: lineOf(node) };
    }
    case "call_expression": {
      const callee = indexed(lower(field("function")), field("type_arguments"));
      return call(callee, childrenOf(field("arguments")).map(lower), field("arguments") ?? node);
    }
    case "type_conversion_expression": {
      const callee = indexed(lower(field("type")), field("type")?.childForFieldName("type_arguments"));
      return call(callee, [lower(field("operand"))], node);
    }
    case "composite_literal":
      return composite(field("type"), field("body") ?? node);
    case "literal_value":
      return composite(null, node);
    case "block":
    case "if_statement":
    case "expression_case":
    case "default_case":
      return { type: "block", parts: childrenOf(node).flatMap(statements) };
    case "for_statement":
      return lowerLoop(node);
    case "assignment_statement": {
      const values = childrenOf(field("right")).map(lower);
      const targets = childrenOf(field("left")).map(lower);
      const parts = targets.map((target, index): Expr => {
        const value = values[index] ?? OTHER;
        if (field("operator")?.type !== "=") return { type: "assign", target, value: other([value]) };
        const isFirstOfMany = values.length < targets.length && givesSeveral(value);
        const first: Expr = { type: "member", object: value, key: text("0"), line: lineOf(node) };
        return { type: "assign", target, value: isFirstOfMany ? first : value };
      });
      return other(parts);
    }
    case "return_statement":
      return lowerReturn(childrenOf(childrenOf(node)[0]).map(lower));
    case "func_literal":
      return lowerFunction(node);
    case "function_declaration":
    case "method_declaration": {
      const value = lowerFunction(node);
      const owner = field("receiver") ? `${/\w+/.exec(value.bindings[0]?.annotation ?? "")?.[0]}.` : "";
      const bindings = [{ name: owner + field("name")?.text, path: [], line: lineOf(node) }];
      return { type: "declare", bindings, value, hoisted: true };
    }
    case "type_spec":
    case "type_alias":
      return { type: "declare", bindings: [bindingOf(field("name") ?? node)], value: lowerType(node) };
    case "import_spec": {
      const from = stringOf(field("path"));
      const usual = from.replace(/[/.]v\d+$/, "").replace(/^.*\//, "");
      const bindings = [{ name: field("name")?.text ?? usual, path: [], line: lineOf(node) }];
      return { type: "declare", bindings, value: { type: "import", from } };
    }
    case "package_clause":
      return OTHER;
    default:
      return other(childrenOf(node).flatMap(statements));
  }
}

/** The grammar cannot tell `list[i](x)` from `generic[T](x)`. */
function indexed(object: Expr, brackets: Node | null | undefined): Expr {
  if (!brackets) return object;
  const key = name(brackets.text.slice(1, -1));
  return other([], [{ type: "member", object, key, line: lineOf(brackets) }, object]);
}

/** In `v, ok := x.(T)` and `v, ok := m[k]`, the value is the first name's alone. */
function givesSeveral(value: Expr): boolean {
  return value.type === "call" && nameOf(value.callee) !== "type";
}

function declare(names: Node[], list: Node | null, spec?: Node): Expr[] {
  const type = spec?.childForFieldName("type");
  const values = childrenOf(list).map(lower);
  const [value] = values;
  if (value && givesSeveral(value) && values.length < names.length) {
    return [{ type: "declare", bindings: names.map((one, index) => bindingOf(one, [`${index}`], type)), value }];
  }
  return names.map((one, index) => ({ type: "declare", bindings: [bindingOf(one, [], type)], value: values[index] }));
}

/** `return nil, err` and `return T{}, err` say nothing of what the caller goes on with. */
function lowerReturn(values: Expr[]): Expr {
  const [first, ...rest] = values;
  if (!first) return OTHER;
  if (rest.length === 0) return { type: "return", value: first };
  const isEmpty = first.type === "call" && first.isNew && first.args.length === 0 && !first.named?.length;
  const hasFailed = first.type === "literal" ? first.text === "null" : isEmpty && rest.at(-1)?.type !== "literal";
  return hasFailed ? other(values) : { type: "return", value: { type: "array", parts: values } };
}

function lowerLoop(node: Node): Expr {
  const [clause] = childrenOf(node);
  const field = (key: string) => clause?.childForFieldName(key);
  // `for i := 0; i < len(list); i++` is read as `for i := range list`.
  const counts = /^\w{1,50} := 0; \w{1,50} < len\(/.test(clause?.type === "for_clause" ? clause.text : "");
  if (!counts && clause?.type !== "range_clause") return { type: "block", parts: childrenOf(node).map(lower) };
  const names = childrenOf(counts ? field("initializer")?.childForFieldName("left") : field("left"));
  const list = lower(counts ? field("condition")?.childForFieldName("right") : field("right"));
  return {
    type: "loop",
    bindings: names.map((one, index) => bindingOf(one, [`${index}`])),
    over: call(name("range"), counts && list.type === "call" ? list.args : [list], node),
    body: lower(node.childForFieldName("body")),
  };
}

/** The items of a slice or a map may leave out their type. */
function composite(type: Node | null, body: Node): Expr {
  const inner = type?.childForFieldName("element") ?? type?.childForFieldName("value");
  const item = (node: Node | undefined) => {
    const [value] = childrenOf(node);
    return inner && value?.type === "literal_value" ? composite(inner, value) : lower(value);
  };
  const keys = type?.type === "struct_type" ? membersOf(type) : [];
  const parts: Expr[] = [];
  const entries: Entry[] = [];
  for (const [index, node] of childrenOf(body).entries()) {
    if (node.type === "keyed_element") {
      const [left, right] = childrenOf(node);
      const key = item(left);
      entries.push({ key: key.type === "name" && !inner ? text(key.name) : key, value: item(right) });
    } else if (keys[index]) entries.push({ key: keys[index].key, value: item(node) });
    else parts.push(item(node));
  }
  const callee = inner || keys.length > 0 ? OTHER : lower(type);
  if (callee !== OTHER) return { ...call(callee, parts, body), named: entries, isNew: true };
  return entries.length > 0 || type?.type === "map_type" ? { type: "object", entries } : { type: "array", parts };
}

function lowerFunction(node: Node): Fn {
  const bindings = ["receiver", "parameters"]
    .flatMap((key) => parametersOf(node.childForFieldName(key)))
    .map((binding, index) => ({ ...binding, path: [`${index}`] }));
  const result = node.childForFieldName("result");
  const named = result?.type === "parameter_list" ? parametersOf(result).filter((one) => one.name !== "_") : [];
  const parts: Expr[] = [
    ...named.map((one): Expr => ({ type: "declare", bindings: [one] })),
    ...childrenOf(node.childForFieldName("body")).flatMap(statements),
    lowerReturn(named.map((one) => name(one.name))),
    ...declaredResult(result),
  ];
  return { type: "function", bindings, body: { type: "block", parts }, isArrow: true };
}
