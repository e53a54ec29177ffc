import { existsSync, readFileSync } from "node:fs";
import { attempt } from "../../errors.js";
import { writeWhole } from "../../log/atomic.js";
import { decode } from "../../text/decode.js";
import { maskSecrets } from "../../text/secrets.js";
import type { Project } from "../project.js";

function editedName(name: string, n: number): string {
  return name.replace(/(?:\.[^./]*)?$/, `.edited${n > 1 ? `-${n}` : ""}$&`);
}

/** The versions of a file that have been set aside, the oldest first. */
export function editedNames(work: Project["work"], name: string): string[] {
  const names: string[] = [];
  while (existsSync(work.path(editedName(name, names.length + 1)))) names.push(editedName(name, names.length + 1));
  return names;
}

/** People write in questions and drafts. Before one is replaced, a version that no run wrote is set aside. */
export function keepEdits({ work, say, warn }: Project, name: string): void {
  const read = (...parts: string[]) => attempt(() => readFileSync(work.path(...parts)));
  const bytes = read(name);
  if (!bytes) return;
  const text = maskSecrets(decode(bytes) ?? "");
  if (work.runIds().findLast((id) => read("runs", id, name)?.toString() === text)) return;
  const earlier = editedNames(work, name);
  const copy = earlier.find((it) => read(it)?.equals(bytes)) ?? editedName(name, earlier.length + 1);
  writeWhole(work.path(copy), bytes);
  const [shown, kept] = [work.shown(name), work.shown(copy)];
  warn(
    say(
      `${shown} had edits that this run did not use. They are kept in ${kept}.`,
      `${shown} には、この実行で使われなかった編集がありました。${kept} に残してあります。`,
    ),
  );
}
