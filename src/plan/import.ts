import { InputError } from "../errors.js";
import { checkLines } from "../text/size.js";
import { assemble, type ImportedPlan, type Leniency, MAX_NODES, type Sheet } from "./formats/assemble.js";
import { readChecklist } from "./formats/checklist.js";
import { readData } from "./formats/data.js";
import { isOwnChecklist, readOwnChecklist } from "./formats/own-checklist.js";
import { readTable } from "./formats/table.js";

interface Format {
  readonly name: RegExp;
  /** How its text looks, for a file whose name does not tell. */
  readonly look: RegExp;
  readonly read: (text: string, shown: string) => Sheet;
}

const DATA = /\.(?:jsonc?|ya?ml)$/i;

const FORMATS: readonly Format[] = [
  { name: /\.(?:md|markdown)$/i, look: /^[ \t]{0,8}(?:[-*+]|\d{1,9}[.)]) {1,4}\[.?\]/m, read: readChecklist },
  { name: DATA, look: /^(?:[[{]|(?:nodes|tasks):|- \w{1,20}: )/im, read: readData },
  { name: /\.(?:csv|tsv)$/i, look: /^/, read: readTable },
];

/** Reads a plan from JSON, YAML, CSV or a markdown checklist. `shown` is the file's name, in errors too. */
export function parsePlan(text: string, shown: string, lenient?: Leniency): ImportedPlan {
  const clean = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  // A node takes a line at least, so too many are refused before any is read.
  if (!DATA.test(shown)) checkLines(clean, shown, MAX_NODES);
  if (isOwnChecklist(clean)) return assemble(readOwnChecklist(clean, shown), shown, lenient);
  const format = FORMATS.find(({ name }) => name.test(shown)) ?? FORMATS.find(({ look }) => look.test(clean));
  if (!format || clean.trim() === "") throw new InputError("empty_plan", `${shown} is empty. Add a node to it.`);
  return assemble(format.read(clean, shown), shown, lenient);
}
