export const DIRECTIONS = ["ancestors", "descendants", "both"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface Lineage {
  readonly event_id: string;
  /** Nearest first. */
  readonly ancestors: string[];
  readonly descendants: string[];
  /** True only if the depth limit left something out. */
  readonly truncated: boolean;
}

/** Lists of numbers, by number. They are chained through flat arrays, as an array each would take five times the room. */
class Lists {
  readonly #last: number[] = [];
  readonly #items: number[] = [];
  readonly #before: number[] = [];

  add(list: number, item: number): void {
    while (this.#last.length <= list) this.#last.push(-1);
    this.#before.push(this.#last[list] ?? -1);
    this.#last[list] = this.#items.push(item) - 1;
  }

  get(list: number): number[] {
    const items: number[] = [];
    for (let at = this.#last[list] ?? -1; at >= 0; at = this.#before[at] ?? -1) items.push(this.#items[at] ?? -1);
    return items.reverse();
  }
}

/** The causal links of one or more logs. It holds each id once, and nothing else, so that a million events fit. */
export class CausalGraph {
  readonly #ids: string[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #parents = new Lists();
  readonly #children = new Lists();

  add({ id, parents }: { readonly id: string; readonly parents: readonly string[] }): void {
    const child = this.#number(id);
    for (const parent of parents.map((it) => this.#number(it))) {
      this.#parents.add(child, parent);
      this.#children.add(parent, child);
    }
  }

  parentsOf(id: string): readonly string[] {
    return this.#linked(this.#parents, id);
  }

  #number(id: string): number {
    const number = this.#numbers.get(id) ?? this.#ids.push(id) - 1;
    this.#numbers.set(id, number);
    return number;
  }

  #linked(lists: Lists, id: string): string[] {
    return lists.get(this.#numbers.get(id) ?? -1).map((number) => this.#ids[number] ?? "");
  }

  trace(id: string, direction: Direction, maxDepth: number): Lineage {
    const nothing = { found: [], truncated: false };
    const up = direction === "descendants" ? nothing : walk([id], (at) => this.parentsOf(at), maxDepth);
    const down = direction === "ancestors" ? nothing : walk([id], (at) => this.#linked(this.#children, at), maxDepth);
    return { event_id: id, ancestors: up.found, descendants: down.found, truncated: up.truncated || down.truncated };
  }
}

/** Breadth first, without the starting points. */
export function walk(
  from: readonly string[],
  next: (id: string) => readonly string[],
  maxDepth = Number.POSITIVE_INFINITY,
) {
  const seen = new Set(from);
  const found: string[] = [];
  let frontier = from;
  for (let depth = 0; frontier.length > 0; depth++) {
    const fresh = [...new Set(frontier.flatMap(next))].filter((id) => !seen.has(id));
    if (depth === maxDepth) return { found, truncated: fresh.length > 0 };
    for (const id of fresh) {
      seen.add(id);
      found.push(id);
    }
    frontier = fresh;
  }
  return { found, truncated: false };
}
