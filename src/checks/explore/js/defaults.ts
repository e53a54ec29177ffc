import { type Expr, nameOf, walk } from "../syntax/syntax.js";
import { bag, FOREIGN, force, is, lazy, member, type Native, native, UNKNOWN, type Value } from "../trace/values.js";
import { property, standIn } from "./values.js";

/** Packages that check the environment against a schema, as they behave when no variable is set. */
export function schemaPackage(specifier: string): Value {
  if (/^(?:zod(?:\/v[34])?|(?:@hapi\/)?joi)$/.test(specifier)) return library;
  if (specifier === "envalid") return envalid;
  return specifier.startsWith("@t3-oss/env-") ? t3 : undefined;
}

const schemas = new WeakMap<Native, Value>();

/** What a schema makes of a value that is not set. */
export function defaultOf(value: Value): Value {
  const schema = force(value);
  return is(schema, "native") && schemas.has(schema) ? schemas.get(schema) : UNKNOWN;
}

function defaultsOf(shape: Value): Value {
  const fields = force(shape);
  if (!is(fields, "bag")) return UNKNOWN;
  const defaults = bag([...fields.props].map(([name, field]) => [name, lazy(() => defaultOf(field))]));
  defaults.behind = fields.behind.map((spread) => lazy(() => defaultsOf(spread)));
  return defaults;
}

function schemaOf(fallback: Value): Native {
  const method = (key: string, first: Value): Value => {
    if ((key === "object" || key === "keys") && first) return schemaOf(defaultsOf(first));
    if (key === "transform" || key === "custom") return schemaOf(UNKNOWN);
    if (!["parse", "safeParse", "validate"].includes(key)) return schemaOf(fallback);
    // What is passed in wins over a default, and of the environment nothing is.
    const parsed: Native = {
      kind: "native",
      get: (name) => lazy(() => force(member(first, name)) ?? member(fallback, name)),
    };
    return key === "parse" ? parsed : standIn({ data: parsed, value: parsed }, UNKNOWN);
  };
  // The tracer reads `x.default` as x itself, as for a module, so `.default(value)` arrives as a call.
  const self: Native = {
    ...native(([first]) => schemaOf(first)),
    get: (key) => native(([first]) => method(key, first)),
  };
  schemas.set(self, fallback);
  return self;
}

const library: Native = { kind: "native", get: (key) => (key === "z" ? library : schemaOf(undefined).get?.(key)) };

const envalid = standIn(
  { cleanEnv: native(([, shape]) => defaultsOf(shape)) },
  native(([options]) => {
    const given = force(options);
    return schemaOf(is(given, "bag") ? given.props.get("default") : undefined);
  }),
);

const t3 = standIn({ createEnv: native(([options]) => defaultsOf(property(options, "server"))) }, FOREIGN);

/** Makes each helper like `env(name, fallback)` return its fallback, whatever else it does with a variable that is set. */
export function withFallbacks(script: readonly Expr[]): Expr[] {
  return script.map((node): Expr => {
    if (node.type === "other") return { ...node, parts: withFallbacks(node.parts) };
    if (node.type !== "declare" || node.value?.type !== "function") return node;
    const { bindings, body } = node.value;
    const fallback = bindings.slice(1).find(({ name }) => /^_?def|default|fallback/i.test(name));
    const reads = (one: Expr) =>
      one.type === "member" && nameOf(one.object).endsWith(".env") && nameOf(one.key) === bindings[0]?.name;
    if (!fallback || !walk([body]).some(reads)) return node;
    return {
      ...node,
      value: { ...node.value, body: { type: "return", value: { type: "name", name: fallback.name } } },
    };
  });
}
