import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { writeWhole } from "../log/atomic.js";
import type { ModelReply } from "./model.js";
import { Reply } from "./shapes.js";

const Entry = z.object({ version: z.literal(1), reply: Reply });

/** Replies by the hash of their request, one file each. A damaged entry is only a miss. */
export class Cache {
  /** @param believes false for a file that came with the repository, and so could say anything */
  constructor(
    private readonly folder: string,
    private readonly believes: (path: string) => boolean,
  ) {}

  get(hash: string): ModelReply | undefined {
    const path = join(this.folder, `${hash}.json`);
    if (!existsSync(path)) return undefined;
    try {
      const { reply } = Entry.parse(JSON.parse(readFileSync(path, "utf8")));
      return this.believes(path) ? reply : undefined;
    } catch {
      return undefined;
    }
  }

  set(hash: string, { usage: _usage, ...reply }: ModelReply): void {
    const [path, text] = [join(this.folder, `${hash}.json`), JSON.stringify({ version: 1, reply })];
    try {
      // In place, at a third of the cost: half an entry is no JSON.
      writeFileSync(path, text, { flag: "wx" });
    } catch {
      // It makes the folder, replaces an entry, or says what is wrong.
      writeWhole(path, text);
    }
  }
}
