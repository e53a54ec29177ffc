import { bag, FOREIGN, force, is, lazy, type Native, native, UNKNOWN, type Value } from "../trace/values.js";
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
    if (key === "default") return schemaOf(first);
    if ((key === "object" || key === "keys") && first) return schemaOf(defaultsOf(first));
    if (key === "transform" || key === "custom") return schemaOf(UNKNOWN);
    if (!["parse", "safeParse", "validate"].includes(key)) return schemaOf(fallback);
    // What is passed in wins over a default, and of the environment nothing is.
    const given = force(first);
    const parsed = is(given, "bag") ? { ...bag(), behind: [given, fallback] } : UNKNOWN;
    return key === "parse" ? parsed : standIn({ data: parsed, value: parsed }, UNKNOWN);
  };
  const self: Native = { kind: "native", get: (key) => native(([first]) => method(key, first)) };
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
