import { posix } from "node:path";
import { checkInside } from "../src/config/inside.js";
import { InputError } from "../src/errors.js";

export type Inputs = ReturnType<typeof readInputs>;

/** The inputs of `action.yml`. A slip in one is an error, since it could otherwise loosen the gate. */
export function readInputs() {
  return {
    path: pathOf("path") ?? ".",
    config: pathOf("config"),
    baseline: pathOf("baseline"),
    scope: choice("scope", "changes", "all"),
    key: given("api-key") ?? (process.env.OPENAI_API_KEY?.trim() || undefined),
    model: given("model"),
    allowsRemovals: choice("allow-removals", "false", "true") === "true",
    isTrusted: choice("trust-pull-request", "false", "true") === "true",
  };
}

function given(name: string): string | undefined {
  return process.env[`INPUT_${name.toUpperCase().replaceAll("-", "_")}`]?.trim() || undefined;
}

function pathOf(name: string): string | undefined {
  const path = given(name);
  if (path === undefined) return undefined;
  checkInside(path, `The input "${name}"`);
  return posix.normalize(path.replaceAll("\\", "/"));
}

/** The first is the default. */
function choice<const Word extends string>(name: string, ...words: [Word, Word]): Word {
  const word = words.find((it) => it === (given(name)?.toLowerCase() ?? words[0]));
  if (word) return word;
  throw new InputError("usage", `The input "${name}" is "${given(name)}". Give "${words.join('" or "')}".`);
}
