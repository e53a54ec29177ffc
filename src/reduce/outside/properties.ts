import { isRecord } from "../../text/values.js";
import { type Fields, fieldsOf, listOf, textOf } from "./values.js";

/** An item's fields as `auth: required; attributes.email: string, unique`, so that the reduce can compare them one by one. */
export function propertiesText(fields: Fields): string {
  return Object.entries(fields)
    .flatMap(([name, value]) => properties(name, value))
    .filter(([, text]) => text !== "")
    .map(([name, text]) => `${name}: ${text}`)
    .join("; ");
}

function properties(name: string, value: unknown): [string, string][] {
  const below = (key: string) => `${name}.${key.replace(/[\s:;]+/g, "_")}`;
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => properties(below(key), inner));
  const items = listOf(value).map(fieldsOf);
  const label = ["name", "target"].find((key) => items.every((item) => textOf(item[key]) !== ""));
  if (!label) return [[name, flat(textOf(value))]];
  return items.map(({ [label]: key, ...rest }) => {
    // A word speaks for itself ("string", "unique"), but a flag or a figure needs the name of its field.
    const said = Object.entries(rest).map(([field, it]) =>
      typeof it === "boolean" || typeof it === "number" ? `${field} ${it}` : it,
    );
    return [below(textOf(key)), flat(textOf(said)) || textOf(key)];
  });
}

function flat(text: string): string {
  return text.replaceAll("; ", ", ");
}
