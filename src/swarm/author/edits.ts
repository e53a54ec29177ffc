import { readFileSync } from "node:fs";
import { writeWhole } from "../../log/atomic.js";
import { attempt } from "../../log/owner.js";
import { decode } from "../../text/decode.js";
import { maskSecrets } from "../../text/secrets.js";
import type { Project } from "../project.js";

export function editedName(name: string): string {
  return name.replace(/(?:\.[^./]*)?$/, ".edited$&");
}

/** People write in questions and drafts. Before one is replaced, a version that no run wrote is set aside. */
export function keepEdits({ work, say, warn }: Project, name: string): void {
  const read = (...parts: string[]) => attempt(() => readFileSync(work.path(...parts)));
  const bytes = read(name);
  if (!bytes) return;
  const text = maskSecrets(decode(bytes) ?? "");
  if (work.runIds().findLast((id) => read("runs", id, name)?.toString() === text)) return;
  writeWhole(work.path(editedName(name)), bytes);
  const [shown, kept] = [work.shown(name), work.shown(editedName(name))];
  warn(
    say(
      `${shown} had edits that this run did not use. They are kept in ${kept}.`,
      `${shown} には、この実行で使われなかった編集がありました。${kept} に残してあります。`,
    ),
  );
}
