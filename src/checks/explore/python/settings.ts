import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { sharedLength } from "../../../text/strings.js";
import { lastName } from "../syntax/read.js";
import { type Expr, nameOf } from "../syntax/syntax.js";
import { force, is, lazy, member, type Scope, UNKNOWN, type Value } from "../trace/values.js";
import { anyOf } from "./choices.js";
import type { Program } from "./program.js";

const HOLDER = /(?:settings|config|conf|cfg)(?:\(\))?(?:\.\w+)?$/i;
const KEY = /prefix|path|ur[li]|api|root|version|route|base|user_model/i;

/** Settings reach code through proxies and loaders that cannot be traced, so `settings.X` is also looked up by its name. */
export function refineSetting(program: Program, code: Expr, value: Value, scope: Scope): Value {
  const { file } = scope;
  if (code.type === "member" && /^\w+(?:\.\w+)+\.value$/.test(nameOf(code))) {
    // A member of an enum is traced as its value.
    return program.tracer.valueIn(code.object, scope);
  }
  if (code.type === "member" && code.key.type !== "text" && code.object.type === "name" && is(value, "unknown")) {
    const table = force(scope.get(code.object.name));
    if (is(table, "bag") && table.behind.length === 0) return anyOf([...table.props.values()]);
  }
  if (code.type !== "member" || !KEY.test(lastName(code)) || !HOLDER.test(nameOf(code.object))) return value;
  return lazy(() => {
    const traced = force(value);
    const isKnown = typeof traced === "string" || Array.isArray(traced);
    return isKnown ? traced : (settingOf(program, lastName(code), file) ?? traced ?? UNKNOWN);
  });
}

/** The string that the settings files nearest to `user` give a name, if they agree. */
export function settingOf(program: Program, name: string, user: SourceFile): string | undefined {
  if (!/^\w+$/.test(name)) return undefined;
  const sets = new RegExp(`^[ \\t]{0,20}${name} ?[:=]`, "m");
  const files = program.survey.files(/(?:settings|conf)[\w/]{0,60}\.py$/).filter(({ text }) => sets.test(text));
  const nearness = ({ path }: SourceFile) =>
    path.slice(0, sharedLength(posix.dirname(path), user.path)).split("/").length;
  const nearest = Math.max(...files.map(nearness));
  const values = files
    .filter((file) => nearness(file) === nearest)
    .flatMap((file) => [program.tracer.load(file), ...program.classes.filter(({ scope }) => scope.file === file)])
    .map((holder) => force(member(holder, name)))
    .filter((one) => typeof one === "string");
  return new Set(values).size === 1 ? values[0] : undefined;
}

/** A prefix that is empty unless a deployment works one out is a default like any other. */
export function withEmptyPrefixes(script: readonly Expr[]): Expr[] {
  const empty = new Set<string>();
  const keep = (node: Expr): Expr => {
    if (node.type === "other") return { type: "other", parts: node.parts.map(keep) };
    if (node.type === "declare" && node.value?.type === "text" && node.value.text === "") {
      for (const { name } of node.bindings) if (/prefix|base/i.test(name)) empty.add(name);
    }
    return node.type === "assign" && empty.has(nameOf(node.target)) && node.value.type !== "text" ? node.value : node;
  };
  return script.map(keep);
}
