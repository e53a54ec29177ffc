import type { Lowered } from "../syntax/lower-text.js";
import type { Store } from "./store.js";

/** Few enough to list, and enough that one edit rewrites only a part. */
const PACKS = 8;

/** Lowered scripts by grammar and the hash of their text. A pack has one to a line, and is opened when first needed. */
export class ScriptCache {
  readonly #packs = new Map<string, Map<string, Lowered>>();
  readonly #grown = new Set<string>();

  constructor(private readonly store: Store) {}

  get(grammar: string, hash: string): Lowered | undefined {
    return this.#open(packOf(hash)).get(`${hash} ${grammar}`);
  }

  set(grammar: string, hash: string, lowered: Lowered): void {
    this.#open(packOf(hash)).set(`${hash} ${grammar}`, lowered);
    this.#grown.add(packOf(hash));
  }

  /** A pack that has grown is written anew, without the scripts of texts that no file holds any more. */
  save(isCurrent: (hash: string) => boolean): void {
    for (const name of this.#grown) {
      const kept = [...this.#open(name)].filter(([key]) => isCurrent(key.slice(0, key.indexOf(" "))));
      this.store.set(name, kept.map(([key, { json, fault = "" }]) => `${key}\t${fault}\t${json}`).join("\n"));
    }
    this.#grown.clear();
  }

  #open(name: string): Map<string, Lowered> {
    let pack = this.#packs.get(name);
    if (pack) return pack;
    pack = new Map();
    for (const line of this.store.get(name)?.split("\n") ?? []) {
      const [key, fault, json] = line.split("\t");
      if (key && json) pack.set(key, { json, fault: fault || undefined });
    }
    this.#packs.set(name, pack);
    return pack;
  }
}

function packOf(hash: string): string {
  return `scripts-${Number.parseInt(hash.slice(0, 2), 16) % PACKS}`;
}
