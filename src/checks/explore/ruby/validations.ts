import { type Constants, type Options, optionsOf, settle, textsOf } from "../conventions/constants.js";
import type { Check } from "../entities.js";
import { literalOf } from "../syntax/read.js";
import { type Expr, nameOf } from "../syntax/syntax.js";
import type { Command } from "./calls.js";

type Rule = Pick<Check, "name" | "value">;

const isConditional = (options: Options) => options.has("if") || options.has("unless");

/** What `validates` or `validates_…_of` demands of its attributes. A rule with a condition does not always hold, so it is left out. */
export function rulesOf({ name, options }: Command, known: Constants): Rule[] {
  if (isConditional(options)) return [];
  const [, old] = /^validates_(\w+)_of$/.exec(name) ?? [];
  if (old) return rulesFor(old, options, known);
  if (name !== "validates" && name !== "validates!") return [];
  return [...options].flatMap(([kind = "", value]) => {
    const own = value.type === "object" ? optionsOf(value) : new Map([[kind === "format" ? "with" : "in", value]]);
    return literalOf(value) === "false" || isConditional(own) ? [] : rulesFor(kind, own, known);
  });
}

function rulesFor(kind: string, options: Options, known: Constants): Rule[] {
  const within = options.get("in") ?? options.get("within");
  const [low, high] = rangeOf(within, known);
  const number = (key: string) => numberOf(options.get(key));
  const bound = (name: Rule["name"], value?: number): Rule[] =>
    value === undefined ? [] : [{ name, value: String(value) }];
  switch (kind) {
    case "presence":
      return [{ name: "required", value: "true" }];
    case "length":
    case "size":
      return [
        ...bound("min length", number("minimum") ?? number("is") ?? low),
        ...bound("max length", number("maximum") ?? number("is") ?? high),
      ];
    case "numericality": {
      // An exclusive bound has a nearest value only among integers.
      const next = (key: string, step: number) => {
        const value = number(key);
        return value !== undefined && literalOf(options.get("only_integer")) === "true" ? value + step : undefined;
      };
      return [
        ...bound("min", number("greater_than_or_equal_to") ?? next("greater_than", 1) ?? low),
        ...bound("max", number("less_than_or_equal_to") ?? next("less_than", -1) ?? high),
      ];
    }
    case "inclusion": {
      const values = within?.type === "array" ? textsOf(within) : [];
      const isWhole = within?.type === "array" && values.length > 0 && values.length === within.parts.length;
      return isWhole ? [{ name: "one of", value: values.join(", ") }] : [...bound("min", low), ...bound("max", high)];
    }
    case "format": {
      const pattern = options.get("with");
      const value = literalOf(pattern) ?? (pattern && nameOf(pattern).replaceAll(".", "::"));
      return value ? [{ name: "format", value }] : [];
    }
    default:
      return [];
  }
}

function numberOf(node: Expr | undefined): number | undefined {
  return node?.type === "literal" && /^-?\d/.test(node.text) ? Number(node.text) : undefined;
}

function rangeOf(node: Expr | undefined, known: Constants): (number | undefined)[] {
  if (node?.type !== "call" || !/^\.{2,3}$/.test(nameOf(node.callee))) return [];
  const [low, high] = node.args.map((arg) => numberOf(settle(arg, known)));
  return [low, high !== undefined && nameOf(node.callee) === "..." ? high - 1 : high];
}
