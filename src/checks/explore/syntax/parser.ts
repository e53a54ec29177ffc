import { maskedLines, type SourceFile } from "../../../repo/cite.js";
import { digestOf } from "../../../repo/digests.js";
import type { Repo } from "../../../repo/repo.js";
import type { ScriptCache } from "../cache/scripts.js";
import { type GrammarName, grammarOf } from "./languages.js";
import { type Lowered, loadGrammar, lowerText } from "./lower-text.js";
import { Pool } from "./pool.js";
import type { Expr } from "./syntax.js";

/** A broken file gives what could be read, and is noted as skipped. */
export type Parse = (file: SourceFile) => Expr[];

interface Parsed {
  readonly lowered: Lowered;
  script?: Expr[];
}

/** Each file is parsed once, for all rules, and not at all if the cache has it. */
export class Scripts {
  readonly #parsed = new Map<string, Parsed>();
  readonly #pending = new Map<string, Promise<void>>();
  readonly #pool = new Pool();

  constructor(
    private readonly repo: Repo,
    private readonly cache?: ScriptCache,
  ) {}

  async prepare(files: readonly SourceFile[]): Promise<void> {
    const missing = [...new Set(files)].flatMap((file) => {
      const grammar = grammarOf(file.path);
      return grammar && !this.#recall(grammar, file) ? { grammar, file } : [];
    });
    const fresh = missing.filter(({ file }) => !this.#pending.has(file.path));
    const lowering = this.#pool.lower(fresh.map(({ grammar, file }) => ({ grammar, text: file.text }))).then((all) => {
      for (const [i, { grammar, file }] of fresh.entries()) this.#keep(grammar, file, all[i]);
    });
    for (const { file } of fresh) this.#pending.set(file.path, lowering);
    const work = new Set(missing.map(({ file }) => this.#pending.get(file.path)));
    const grammars = new Set(missing.map(({ grammar }) => grammar));
    // The files that these lead to are parsed on demand, in this thread.
    if (grammars.has("typescript") || grammars.has("tsx")) grammars.add("typescript").add("tsx");
    await Promise.all([...work, ...[...grammars].map(loadGrammar)]);
  }

  /** The script, or else the grammar that must be loaded first. */
  get(file: SourceFile): { script: Expr[]; fault?: string | undefined } | GrammarName {
    const grammar = grammarOf(file.path);
    if (!grammar) return { script: [] };
    const parsed = this.#recall(grammar, file) ?? this.#keep(grammar, file, lowerText(grammar, file.text));
    if (!parsed) return grammar;
    parsed.script ??= JSON.parse(parsed.lowered.json) as Expr[];
    return { script: parsed.script, fault: parsed.lowered.fault };
  }

  #recall(grammar: GrammarName, file: SourceFile): Parsed | undefined {
    const known = this.#parsed.get(file.path);
    if (known) return known;
    const hash = this.#hashOf(file);
    const lowered = hash === undefined ? undefined : this.cache?.get(grammar, hash);
    if (lowered) this.#parsed.set(file.path, { lowered });
    return this.#parsed.get(file.path);
  }

  #keep(grammar: GrammarName, file: SourceFile, lowered: Lowered | undefined): Parsed | undefined {
    if (lowered && !this.#parsed.has(file.path)) {
      this.#parsed.set(file.path, { lowered });
      const hash = this.#hashOf(file);
      // A script has its file's strings in it, and no secret is copied into the work folder.
      if (hash !== undefined && maskedLines(file) === file.lines) this.cache?.set(grammar, hash, lowered);
    }
    return this.#parsed.get(file.path);
  }

  /** Nothing for a file that a rule made up, such as the script of a component: it is not cached. */
  #hashOf(file: SourceFile): string | undefined {
    return this.cache && this.repo.read(file.path) === file ? digestOf(this.repo, file.path).hash : undefined;
  }
}
