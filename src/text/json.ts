import * as jsonc from "jsonc-parser";
import { InputError } from "../errors.js";
import { checkValues } from "./size.js";
import { clip } from "./strings.js";
import { parseOrUndefined } from "./values.js";

export const MAX_NESTING = 64;

/** Parses JSON as people write it, with comments and trailing commas. A repeated key is an error, not a silent loss. */
export function parseJson(text: string, shown: string, maxValues?: number): unknown {
  checkValues(text, shown, maxValues);
  const keysAt: Set<string>[] = [];
  const fail = (code: string, line: number, column: number, cause: string): never => {
    throw new InputError(code, `${shown}:${line + 1}:${column + 1}: ${cause}`);
  };
  const enter = (_offset: number, _length: number, line: number, column: number) => {
    if (keysAt.push(new Set()) > MAX_NESTING) {
      fail("too_deep", line, column, `nested deeper than the limit of ${MAX_NESTING} levels. Flatten it.`);
    }
  };
  const leave = () => void keysAt.pop();
  const options = { allowTrailingComma: true };
  jsonc.visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line, column) {
        const keys = keysAt.at(-1);
        if (keys?.has(key))
          fail("repeated_key", line, column, `the key "${clip(key, 80)}" is repeated. Remove or rename one.`);
        if (key === "__proto__") fail("reserved_key", line, column, `the key "${key}" is reserved. Rename it.`);
        keys?.add(key);
      },
      onError(error, _offset, _length, line, column) {
        const cause = jsonc
          .printParseErrorCode(error)
          .replace(/(?<=.)[A-Z]/g, " $&")
          .toLowerCase();
        fail("broken_json", line, column, `broken JSON (${cause}). Mend line ${line + 1}, column ${column + 1}.`);
      },
    },
    options,
  );
  return parseOrUndefined(text) ?? jsonc.parse(text, [], options);
}
