import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { attempt, InputError } from "../../../errors.js";
import type { Work } from "../../../run/work.js";
import { type Invocation, openWork } from "../../../swarm/project.js";
import { MB, readText } from "../../../text/file.js";
import { clip } from "../../../text/strings.js";
import type { ReportPage } from "../../view-shapes.js";
import { Recent } from "../served/recent.js";
import { shelfOf } from "../served/shelf.js";
import { stampOf } from "./kept.js";

const FIRST = "07_review_unified.md";
const MAX_TASKS = 20;
/** A part ends at the first heading past this many characters, or past three times as many, at any line. */
const PART = 40_000;

const parted = new Recent<readonly string[]>(4);

/** The name is only compared with those of the reports, as the work folder also holds the daemon's token. */
export function reportPage(
  invocation: Invocation,
  input: { name?: string; run?: string; part: number },
): z.infer<typeof ReportPage> {
  const shelf = shelfOf(invocation);
  const { work } = shelf;
  const names = [
    ...unifiedIn(work, ""),
    ...reportsIn(work, "01_explorer/"),
    ...reportsIn(work, "06_reviewer/"),
    ...reportsIn(work, "tasks/").reverse().slice(0, MAX_TASKS),
  ];
  const name = input.name ?? (names.includes(FIRST) ? FIRST : names[0]);
  if (name === undefined) return { names, name: null, markdown: "", part: 0, parts: 0 };
  if (!names.includes(name) && !reportsIn(work, "tasks/").includes(name)) {
    throw new InputError("not_found", `There is no report ${clip(name, 200)}. Choose another, or start a run.`);
  }
  // The latest copy may be another run's. A run that has been freed since leaves only that.
  const run = shelf.names().find((id) => id === input.run && existsSync(work.path("runs", id, name)));
  const path = run ? join(dirname(work.runLog(run)), name) : work.path(name);
  // Opening the work folder anew refuses any link in it.
  const parts = parted.get(stampOf(path), () => partsOf(readText(path, openWork(invocation).shown(name), 64 * MB)));
  const part = Math.min(input.part, parts.length - 1);
  return { names, name, markdown: parts[part] ?? "", part, parts: parts.length };
}

/** The unified reports in a folder of `.work/`, by their bare names. */
export function unifiedIn(work: Work, folder: string): string[] {
  return reportsIn(work, folder)
    .map((path) => path.slice(folder.length))
    .filter((name) => /^\d\d_/.test(name));
}

function reportsIn(work: Work, folder: string): string[] {
  const entries = attempt(() => readdirSync(work.path(folder), { withFileTypes: true })) ?? [];
  return entries.flatMap((it) => (it.isFile() && it.name.endsWith(".md") ? folder + it.name : [])).sort();
}

/** Never cut inside a fence. A table that is cut has its head again. */
function partsOf(markdown: string): string[] {
  const parts: string[] = [];
  let [part, fence, head] = ["", "", [] as string[]];
  for (const line of markdown.split("\n")) {
    const isRow = line.startsWith("|");
    if (!fence && part.length > (line.startsWith("#") ? PART : 3 * PART)) {
      parts.push(part);
      part = isRow ? head.join("") : "";
    }
    head = isRow ? [...head, `${line}\n`].slice(0, 2) : [];
    const ticks = /^`{3,}/.exec(line)?.[0] ?? "";
    if (ticks) fence = fence && ticks.length >= fence.length ? "" : fence || ticks;
    part += `${line}\n`;
  }
  return [...parts, part];
}
