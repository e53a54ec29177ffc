import type { Node } from "@vscode/tree-sitter-wasm";
import { annotationOf, call, childrenOf, lineOf, lowering, name, other, text } from "../syntax/nodes.js";
import { type Call, type Class, type Entry, type Expr, type Fn, OTHER } from "../syntax/syntax.js";

/**
 * A script is its imports and its classes. Annotations are decorators, and so are the keywords `abstract`, `transient`,
 * `interface`, `@interface` and `enum`. A function's own decorators are those of its parameters. An enum's constants
 * are statics without a type.
 */
export function lowerScript(root: Node): Expr[] {
  return childrenOf(root).map(lower);
}

const lower = lowering(lowerNode);

const KEYWORDS = new Map([
  ["class_declaration", ""],
  ["record_declaration", ""],
  ["interface_declaration", "interface"],
  ["annotation_type_declaration", "@interface"],
  ["enum_declaration", "enum"],
]);

function lowerNode(node: Node): Expr {
  const field = (key: string) => node.childForFieldName(key);
  const { type } = node;
  if (KEYWORDS.has(type)) return lowerClass(node);
  switch (type) {
    case "string_literal":
      return text(node.text.replace(/^"(?:"")?|(?:"")?"$/g, "").replace(/\\(["\\])/g, "$1"));
    case "character_literal":
      return text(node.text.slice(1, -1));
    case "identifier":
    case "type_identifier":
    case "scoped_identifier":
    case "scoped_type_identifier":
    case "this":
      return name(node.text);
    case "decimal_integer_literal":
    case "decimal_floating_point_literal":
      return { type: "literal", text: node.text.slice(0, 200).replace(/_|[dfl]$/gi, "") };
    case "true":
    case "false":
    case "null_literal":
      return { type: "literal", text: node.text };
    case "unary_expression": {
      const operand = lower(field("operand"));
      const isNegative = operand.type === "literal" && node.text.startsWith("-");
      return isNegative ? { type: "literal", text: `-${operand.text}` } : other([operand]);
    }
    case "expression_statement":
    case "parenthesized_expression":
    case "generic_type":
    case "class_literal":
      return lower(childrenOf(node)[0]);
    case "binary_expression": {
      const parts = [lower(field("left")), lower(field("right"))];
      return field("operator")?.type === "+" ? { type: "concat", parts } : other(parts);
    }
    case "array_initializer":
    case "element_value_array_initializer":
      return { type: "array", parts: childrenOf(node).map(lower) };
    case "field_access":
      return {
        type: "member",
        object: lower(field("object")),
        key: text(field("field")?.text ?? ""),
        line: lineOf(node),
      };
    case "method_invocation": {
      const [object, method] = [field("object"), field("name") ?? node];
      const callee: Expr = object
        ? { type: "member", object: lower(object), key: text(method.text), line: lineOf(method) }
        : name(method.text);
      return call(callee, childrenOf(field("arguments")).map(lower), method);
    }
    case "object_creation_expression": {
      const created = { ...call(lower(field("type")), childrenOf(field("arguments")).map(lower), node), isNew: true };
      const body = childrenOf(node).find((child) => child.type === "class_body");
      return body ? other([created, lower(body)]) : created;
    }
    case "annotation":
    case "marker_annotation":
      return lowerAnnotation(node);
    case "lambda_expression":
    case "method_declaration":
      return lowerFunction(node);
    case "variable_declarator": {
      const bindings = [{ name: field("name")?.text ?? "", path: [], line: lineOf(node) }];
      return { type: "declare", bindings, value: lower(field("value")) };
    }
    case "import_declaration": {
      const from = childrenOf(node)
        .map((part) => part.text)
        .join(".");
      const bindings = [{ name: from.slice(from.lastIndexOf(".") + 1), path: [], line: lineOf(node) }];
      return { type: "declare", bindings, value: { type: "import", from } };
    }
    case "package_declaration":
      return OTHER;
    default:
      return other(childrenOf(node).map(lower));
  }
}

function lowerAnnotation(node: Node): Call {
  const all = childrenOf(node.childForFieldName("arguments"));
  const isPair = ({ type }: Node) => type === "element_value_pair";
  const named = all.filter(isPair).map((pair) => ({
    key: text(pair.childForFieldName("key")?.text ?? ""),
    value: lower(pair.childForFieldName("value")),
  }));
  return { ...call(lower(node.childForFieldName("name")), all.filter((one) => !isPair(one)).map(lower), node), named };
}

function modifiersOf(node: Node): Node[] {
  const first = node.firstNamedChild;
  return first?.type === "modifiers" ? first.children.filter((child) => child !== null) : [];
}

function decoratorsOf(modifiers: Node[]): Call[] {
  return modifiers.flatMap((one) => {
    if (one.type.endsWith("annotation")) return lowerAnnotation(one);
    return one.type === "abstract" || one.type === "transient" ? call(name(one.type), [], one) : [];
  });
}

function lowerFunction(node: Node): Fn {
  const parameters = childrenOf(node.childForFieldName("parameters"));
  return {
    type: "function",
    bindings: parameters.map((one, index) => ({
      name: (one.childForFieldName("name") ?? one).text,
      path: [`${index}`],
      line: lineOf(one),
      annotation: annotationOf(one.childForFieldName("type")),
    })),
    body: lower(node.childForFieldName("body")),
    isArrow: node.type === "lambda_expression",
    decorators: parameters.flatMap((one) => decoratorsOf(modifiersOf(one))),
  };
}

function lowerClass(node: Node): Class {
  const title = node.childForFieldName("name") ?? node;
  const keyword = KEYWORDS.get(node.type);
  const [parent] = childrenOf(node.childForFieldName("superclass"));
  const interfaces = childrenOf(node).find(({ type }) => type === "super_interfaces" || type === "extends_interfaces");
  const members: Entry[] = [];
  const statics: Entry[] = [];
  const body: Expr[] = [];
  const parts = childrenOf(node.childForFieldName("body")).flatMap((one) =>
    one.type === "enum_body_declarations" ? childrenOf(one) : one,
  );
  for (const part of [...childrenOf(node.childForFieldName("parameters")), ...parts]) {
    const modifiers = modifiersOf(part);
    const isStatic = /^(?:constant_declaration|enum_constant)$/.test(part.type) || modifiers.some(isStaticKeyword);
    if (KEYWORDS.has(part.type) || /^(?:block|static_initializer)$/.test(part.type)) body.push(lower(part));
    else (isStatic ? statics : members).push(...entriesOf(part, decoratorsOf(modifiers)));
  }
  return {
    type: "class",
    name: title.text,
    line: lineOf(title),
    parent: parent && lower(parent),
    mixins: childrenOf(childrenOf(interfaces)[0]).map(lower),
    decorators: [...decoratorsOf(modifiersOf(node)), ...(keyword ? [call(name(keyword), [], title)] : [])],
    body,
    members,
    statics,
  };
}

function isStaticKeyword({ type }: Node): boolean {
  return type === "static";
}

function entriesOf(node: Node, decorators: Call[]): Entry[] {
  const declarators = node.childrenForFieldName("declarator").filter((one) => one !== null);
  const isFunction = /(?:method|constructor)_declaration$/.test(node.type);
  const annotation = annotationOf(node.childForFieldName("type"));
  return (declarators.length > 0 ? declarators : [node]).flatMap((one) => {
    const title = one.childForFieldName("name");
    const value = isFunction
      ? lowerFunction(one)
      : lower(one.childForFieldName("value") ?? one.childForFieldName("arguments"));
    return title ? { key: text(title.text), value, line: lineOf(title), annotation, decorators } : [];
  });
}
