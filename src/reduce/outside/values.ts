import { isRecord } from "../../text/values.js";
import { Confidence, type Evidence } from "../shapes.js";

/** Readers for the loosely shaped values that outside agents write. */

export type Fields = Readonly<Record<string, unknown>>;

const SNAKE = /^[a-z\d_]*$/;

/** `agentId` and `Agent-ID` read as `agent_id`. */
export function snakeCase(key: string): string {
  if (SNAKE.test(key)) return key;
  return key
    .trim()
    .replace(/(?<=[a-z\d])(?=[A-Z])|[\s-]/g, "_")
    .toLowerCase();
}

/** The same fields under snake_case keys. */
export function fieldsOf(value: unknown): Fields {
  if (!isRecord(value)) return {};
  if (Object.keys(value).every((key) => SNAKE.test(key))) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [snakeCase(key), item]));
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** Any value as one line of text. */
export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join(", ");
  if (!isRecord(value)) return String(value ?? "").trim();
  return Object.entries(value)
    .map(([key, item]) => [key, textOf(item)])
    .filter(([, text]) => text !== "")
    .map(([key, text]) => `${key}: ${text}`)
    .join("; ");
}

export function confidenceOf(value: unknown): Confidence | undefined {
  const share = Number(textOf(value) || Number.NaN);
  if (!Number.isNaN(share)) return share >= 0.8 ? "high" : share >= 0.5 ? "medium" : "low";
  return Confidence.safeParse(textOf(value).toLowerCase()).data;
}

/** `{path, line, quote}`, `file:45` or `file:45 (note)`. A place without a line is no evidence. */
export function evidenceOf(value: unknown): Evidence[] {
  return listOf(value).flatMap((item) => {
    const fields = fieldsOf(item);
    const place = isRecord(item) ? `${textOf(fields.path ?? fields.file)}:${textOf(fields.line)}` : textOf(item);
    const [, path, line] = /^(.{1,500}?)(?::L?|#L)(\d{1,9})(?![\w.])/.exec(place.normalize("NFKC")) ?? [];
    return path && line ? [{ path: cleanPath(path), line: Number(line), quote: textOf(fields.quote) }] : [];
  });
}

export function cleanPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/^\.\//, "");
}
