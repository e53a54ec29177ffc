import { parseOrUndefined } from "./values.js";
import { parseData } from "./yaml.js";

/**
 * `parseData`, for a file with a limit on its items. `count` sees the documents once, and may refuse them. Strict JSON
 * is counted before it is checked, since checking takes several times as long as reading.
 */
export function parseCounted(text: string, shown: string, count: (documents: unknown[]) => void): unknown[] {
  const strict = parseOrUndefined(text);
  if (strict !== undefined) count([strict]);
  const documents = parseData(text, shown);
  if (strict === undefined) count(documents);
  return documents;
}
