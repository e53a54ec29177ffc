/** The only place where a draft leaves `.work/`. */

import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { attempt } from "../../errors.js";
import { writeWhole } from "../../log/atomic.js";
import { pathWithin } from "../../repo/repo.js";
import { decode } from "../../text/decode.js";
import { realPath } from "../../text/file.js";
import { maskSecrets } from "../../text/secrets.js";
import type { Project } from "../project.js";
import { Halt } from "./studio.js";

/** A file of the project as it was read and as it would be, both with their secrets masked. `null` for a new file. */
export interface Change {
  readonly path: string;
  readonly before: string | null;
  readonly after: string;
}

export function patchOf(changes: readonly Change[]): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = ({ path, before, after }: Change) =>
    createTwoFilesPatch(
      before === null ? "/dev/null" : `a/${path}`,
      `b/${path}`,
      before ?? "",
      after,
      undefined,
      undefined,
      options,
    );
  return changes.map(patch).join("");
}

/** Whether a write to this path would stay in the project. A link on the way could lead it anywhere. */
export function staysInside(root: string, path: string): boolean {
  let existing = resolve(root, path);
  while (!attempt(() => lstatSync(existing)) && dirname(existing) !== existing) existing = dirname(existing);
  const real = attempt(() => realPath(existing));
  return real !== undefined && pathWithin(root, real) !== undefined;
}

/** Writes every change, or none if any file is no longer as it was read. Doing it again after a crash is harmless. */
export function promote({ root, say }: Project, changes: readonly Change[]): void {
  const gaps: string[] = [];
  const writes = changes.flatMap(({ path, before, after }) => {
    const given = resolve(root, path);
    if (!staysInside(root, path)) {
      gaps.push(
        say(
          `${path} leads outside the project by a link, so nothing was written. Replace the link, and resume.`,
          `${path} はリンクでプロジェクトの外を指しているため、何も書き込んでいません。リンクを置き換えてから再開してください。`,
        ),
      );
      return [];
    }
    const bytes = attempt(() => readFileSync(given));
    const now = bytes && decode(bytes);
    const masked = now === undefined ? undefined : maskSecrets(now);
    if (masked === after) return [];
    if (before === null && !existsSync(given)) return [() => writeWhole(given, after, { durable: true })];
    if (bytes && now !== undefined && masked === before) {
      const text = savedLike(bytes, withSecrets(after, masked, now));
      return [() => writeWhole(realPath(given), text, { durable: true, mode: statSync(given).mode })];
    }
    const undo =
      before === null
        ? say("It was not there then: move it away", "別の場所へ移して")
        : say("Put it back as it was", "元に戻して");
    gaps.push(
      say(
        `${path} has changed since the draft was made, so nothing was written. ${undo} and resume, or start again to work from it as it is now.`,
        `${path} は下書きの作成後に変更されたため、何も書き込んでいません。${undo}再開するか、現在の内容をもとに最初からやり直してください。`,
      ),
    );
    return [];
  });
  if (gaps.length > 0) throw new Halt([], gaps);
  for (const write of writes) write();
}

/** No passage with a secret is ever rewritten, so the masked lines are all still there, in order. */
function withSecrets(after: string, masked: string, raw: string): string {
  const rawLines = raw.split("\n");
  const hidden = masked.split("\n").flatMap((line, i) => (line === rawLines[i] ? [] : { line, raw: rawLines[i] }));
  return after
    .split("\n")
    .map((line) => (line === hidden[0]?.line ? hidden.shift()?.raw : line))
    .join("\n");
}

/** With the byte order mark and the usual line end that the file had. Shift_JIS and Windows-1252 become UTF-8. */
function savedLike(old: Buffer, text: string): Buffer {
  const wide = { fffe: "le", feff: "be" }[old.toString("hex", 0, 2)];
  const count = (end: RegExp) => old.toString("latin1").match(end)?.length ?? 0;
  const ended = count(/\r\0?\n/g) * 2 > count(/\n/g) ? text.replaceAll("\n", "\r\n") : text;
  if (!wide) return Buffer.from(old.toString("hex", 0, 3) === "efbbbf" ? `\uFEFF${ended}` : ended);
  const bytes = Buffer.from(`\uFEFF${ended}`, "utf16le");
  return wide === "be" ? bytes.swap16() : bytes;
}
