/** `plan export`. The operation gives the text; only this door writes it to a file. */
import { existsSync, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { attempt, EXIT, InputError } from "../errors.js";
import { writeWhole } from "../log/atomic.js";
import { planOperations } from "../ops/plan-table.js";
import { EXPORT_FORMATS, formatCalled } from "../plan/export/names.js";
import { isExport } from "../plan/formats/version.js";
import { quote } from "../plan/loose.js";
import { MB, readText, realPath } from "../text/file.js";
import { count, type Say, sayIn } from "../text/locale.js";
import { oneLine } from "../text/strings.js";
import { contextOf } from "./context.js";
import type { Flags } from "./flags.js";
import { print, withoutControls } from "./output.js";

export async function exportTo(
  given: string | undefined,
  flags: Flags & { readonly force?: boolean },
): Promise<number> {
  let say = sayIn(flags.locale ?? "en");
  const file = given === "-" ? undefined : given;
  const format = formatCalled(flags.format ?? (file === undefined ? "json" : extname(file).slice(1)));
  if (!format) {
    const [name, all] = [quote(flags.format ?? file), EXPORT_FORMATS.join(", ")];
    throw new InputError(
      "usage",
      say(
        `${name} names no format. Give --format, with one of ${all}.`,
        `${name} からは形式を決められません。--format に ${all} のいずれかを指定してください。`,
      ),
    );
  }
  const context = contextOf(flags);
  const { text, ...exported } = await planOperations.exportPlan.call(
    { ...context, onLocale: (locale) => (say = sayIn(locale)) },
    { format },
  );
  if (file !== undefined) {
    // Without a BOM, Excel reads a CSV in the system's own code page.
    const bom = format === "csv" && /\P{ASCII}/u.test(text) ? "\uFEFF" : "";
    save(resolve(context.root, file), file, bom + text, flags.force, say);
  }
  if (flags.json) {
    const rest = file !== undefined ? { file } : format === "json" ? {} : { text };
    process.stdout.write(`${JSON.stringify({ ...exported, ...rest }, null, 2)}\n`);
  } else if (file === undefined) process.stdout.write(process.stdout.isTTY ? withoutControls(text) : text);
  else {
    const n = exported.nodes.length;
    print(process.stdout, [
      oneLine(say(`Wrote ${count(n, "node")} to ${file}.`, `ノード ${n} 件を ${file} に書き出しました。`)),
    ]);
  }
  return EXIT.ok;
}

function save(path: string, shown: string, text: string, force: boolean | undefined, say: Say): void {
  if (!existsSync(path)) {
    writeWhole(path, text);
    return;
  }
  const stat = statSync(path);
  if (!stat.isFile()) {
    throw new InputError(
      "not_a_file",
      say(`${shown} is not a file. Name one.`, `${shown} はファイルではありません。ファイルを指定してください。`),
    );
  }
  if (!force && stat.size > 0 && !isExport(attempt(() => readText(path, shown, 256 * MB)) ?? "")) {
    throw new InputError(
      "file_exists",
      say(
        `${shown} exists, and is not an export of a plan. Name another file, or replace it with --force.`,
        `${shown} は既にあり、プランのエクスポートではありません。別のファイルを指定するか、--force で上書きしてください。`,
      ),
    );
  }
  writeWhole(realPath(path), text, { mode: stat.mode });
}
