import { InputError } from "../errors.js";
import { fold, listSome } from "../text/strings.js";
import { suggest } from "../text/suggest.js";

/** One entry of `animas`. */
export interface ChartEntry {
  readonly supervisor?: string | null;
  readonly speciality?: string | null;
}

export interface Anima {
  readonly name: string;
  readonly speciality: string | null;
  readonly supervisor: Anima | null;
  readonly subordinates: readonly Anima[];
  /** 0 at the top. */
  readonly depth: number;
}

interface Member extends Anima {
  supervisor: Member | null;
  readonly subordinates: Member[];
  depth: number;
}

const MAX_NAME = 100;

/** The chart, checked: every supervisor exists, and nobody is their own. */
export class Org {
  /** In the order written. */
  readonly animas: readonly Anima[];
  readonly tops: readonly Anima[];
  /** Each supervisor before its subordinates. */
  readonly topDown: readonly Anima[];
  readonly #byName = new Map<string, Member>();

  /** @param file where the chart came from, for errors */
  constructor(chart: Readonly<Record<string, ChartEntry | null>>, file: string) {
    for (const [name, entry] of Object.entries(chart)) {
      if (name.trim() === "" || name.length > MAX_NAME || /\p{Cc}/u.test(name)) {
        throw new InputError(
          "invalid_name",
          `${file}: ${JSON.stringify(name)} cannot name an anima. Use 1 to ${MAX_NAME} characters on one line.`,
        );
      }
      const speciality =
        entry?.speciality?.replace(/\s+/g, (gap) => (/[\n\r\u2028\u2029]/.test(gap) ? " " : gap)).trim() || null;
      this.#byName.set(name, { name, speciality, supervisor: null, subordinates: [], depth: -1 });
    }
    const members = [...this.#byName.values()];
    for (const member of members) this.#link(member, chart[member.name]?.supervisor, file);

    const topDown = members.filter((member) => !member.supervisor);
    this.tops = [...topDown];
    for (const member of topDown) {
      member.depth = (member.supervisor?.depth ?? -1) + 1;
      for (const subordinate of member.subordinates) topDown.push(subordinate);
    }
    const unreached = members.find((member) => member.depth < 0);
    if (unreached) throw cycleError(unreached, file);
    this.animas = members;
    this.topDown = topDown;
  }

  #link(member: Member, name: string | null | undefined, file: string): void {
    if (!name) return;
    const supervisor = this.#byName.get(name);
    if (!supervisor) {
      const others = [...this.#byName.keys()].filter((other) => other !== member.name);
      throw new InputError(
        "unknown_supervisor",
        `${file}: the supervisor of "${member.name}" is "${name}", who is not in "animas". ${suggest(name, others)}`,
      );
    }
    member.supervisor = supervisor;
    supervisor.subordinates.push(member);
  }

  /** The anima of that name. Letter case and spacing are forgiven when only one anima fits. */
  find(name: string): Anima {
    const exact = this.#byName.get(name);
    if (exact) return exact;
    const loose = (text: string) => fold(text).replace(/[\s_-]/g, "");
    const fits = this.animas.filter((anima) => loose(anima.name) === loose(name));
    if (fits[0] && fits.length === 1) return fits[0];
    const hint =
      fits.length > 1
        ? `It could be ${fits.map((anima) => `"${anima.name}"`).join(" or ")}.`
        : suggest(name, [...this.#byName.keys()]);
    throw new InputError("unknown_anima", `No anima is named "${name}". ${hint}`);
  }
}

/** Those with the same supervisor. Top-level animas share none, so they have no peers. */
export function peersOf(anima: Anima): Anima[] {
  return anima.supervisor?.subordinates.filter((other) => other !== anima) ?? [];
}

/** The anima, its supervisor, and so on up to the top. */
export function lineOf(anima: Anima): Anima[] {
  const line: Anima[] = [];
  for (let at: Anima | null = anima; at; at = at.supervisor) line.push(at);
  return line;
}

/**
 * The path of a message, both ends included. Peers talk directly, and so do top-level animas.
 * Any other route goes up to the lowest common supervisor and down.
 */
export function route(from: Anima, to: Anima): Anima[] {
  if (from === to) return [from];
  if (from.supervisor === to.supervisor) return [from, to];
  const [up, down] = [lineOf(from), lineOf(to)];
  let common: Anima[] = [];
  while (up.length > 0 && up.at(-1) === down.at(-1)) {
    common = up.splice(-1);
    down.pop();
  }
  return [...up, ...common, ...down.reverse()];
}

function cycleError(start: Member, file: string): InputError {
  const seen = new Set<Member>();
  let at: Member | null = start;
  for (; at && !seen.has(at); at = at.supervisor) seen.add(at);
  const names = [...seen].map((member) => member.name);
  const cycle = names.slice(names.indexOf(at?.name ?? ""));
  const shown = cycle.length > 50 ? listSome(cycle, 50) : [...cycle, cycle[0]].join(" → ");
  return new InputError(
    "supervisor_cycle",
    `${file}: the supervisors form a cycle: ${shown}. Set "supervisor" to null for one of them.`,
  );
}
