import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import type { Say } from "../../../text/locale.js";
import { finishes } from "../budget.js";
import type { Found } from "../facts.js";
import { askPaths, askPrefixes, endpoint, type Place, wheres } from "../routes.js";

const MAX_STEPS = 50_000;

/** What reading a framework's route files has found, and what it could not tell. */
export class RouteList {
  readonly #facts: FactDraft[] = [];
  readonly #paths: Place[] = [];
  readonly prefixes: Place[] = [];
  /** Calls that add routes which are declared elsewhere, as a package's are. */
  readonly foreign: Place[] = [];
  readonly #unfinished: string[] = [];
  readonly #active = new Set<object>();
  #steps = 0;

  add(method: string, prefix: readonly (string | undefined)[], path: string | undefined, evidence: Evidence[]): void {
    this.step();
    const parts = prefix.filter((part) => part !== undefined);
    if (path === undefined) this.#paths.push(...evidence.slice(0, 1));
    else if (parts.length < prefix.length) this.prefixes.push(...evidence.slice(0, 1));
    else this.#facts.push(endpoint(method, [...parts, path], ...evidence));
  }

  step(): void {
    if (++this.#steps > MAX_STEPS) throw new RangeError("too many steps");
  }

  /** No file or block re-enters itself. */
  enter(code: object, read: () => void): void {
    if (this.#active.has(code)) return;
    this.step();
    this.#active.add(code);
    try {
      read();
    } finally {
      this.#active.delete(code);
    }
  }

  attempt(file: SourceFile, read: () => void): void {
    this.#steps = 0;
    if (!finishes(read)) this.#unfinished.push(file.path);
  }

  found(framework: string, say: Say): Found {
    const foreign = wheres(this.foreign).map((where) =>
      say(
        `Which routes are added at ${where}? They come from a package or from code that was not followed, so they are not on the map.`,
        `${where} ではどのルートが追加されますか。パッケージか、たどれなかったコードで定義されているため、一覧に含めていません。`,
      ),
    );
    const unfinished = this.#unfinished.map((path) =>
      say(
        `Which other routes does ${path} declare? It was too large to read to the end.`,
        `${path} にはほかにどのルートがありますか。大きすぎるため、最後まで読めませんでした。`,
      ),
    );
    return {
      facts: this.#facts,
      questions: [
        ...askPaths(this.#paths, say),
        ...askPrefixes(this.prefixes, framework, say),
        ...foreign,
        ...unfinished,
      ],
    };
  }
}
