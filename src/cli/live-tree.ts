import type { Org } from "../org/org.js";
import { type Progress, ProgressTree } from "../report/progress.js";
import type { Say } from "../text/locale.js";
import { forTerminal, print } from "./output.js";

const REDRAW_MS = 80;
const MAX_LINES = 60;

/** The chart on stderr: redrawn in place in a terminal, and elsewhere printed once, when the work is over. */
export class LiveTree {
  readonly #stream = process.stderr;
  #tree: ProgressTree | undefined;
  #drawn = 0;
  #timer: NodeJS.Timeout | undefined;

  watch(org: Org, say: Say): (progress: Progress) => void {
    const tree = new ProgressTree(org, say);
    this.#tree = tree;
    return (progress) => {
      tree.update(progress);
      if (this.#stream.isTTY && process.env.TERM !== "dumb")
        this.#timer ??= setTimeout(() => this.#redraw(), REDRAW_MS);
    };
  }

  /** Makes way for a line of another kind. The next news draws the tree again. */
  erase(): void {
    if (this.#drawn > 0) this.#stream.write("\x1b[A\x1b[2K".repeat(this.#drawn));
    this.#drawn = 0;
  }

  /** @param keep whether the tree stays on the screen */
  finish({ keep }: { keep: boolean }): void {
    clearTimeout(this.#timer);
    this.erase();
    const lines = (keep && this.#tree?.lines(MAX_LINES)) || [];
    this.#tree = undefined;
    print(this.#stream, lines);
    if (lines.length > 0) this.#stream.write("\n");
  }

  #redraw(): void {
    this.#timer = undefined;
    const lines = this.#tree?.lines(Math.min(MAX_LINES, (this.#stream.rows || 24) - 2)) ?? [];
    if (lines.length === 0) return;
    this.erase();
    // Wrapping is off meanwhile, so that each line is one row and can be erased again.
    this.#stream.write(`\x1b[?7l${forTerminal(this.#stream, lines.join("\n"))}\n\x1b[?7h`);
    this.#drawn = lines.length;
  }
}
