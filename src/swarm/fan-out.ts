import type { Anima } from "../org/org.js";
import { type Bundle, bundleOf, join } from "../reduce/bundle.js";
import type { SwarmKind } from "../reduce/envelope.js";
import { groupBy } from "../text/collections.js";
import { allFinished } from "./finished.js";
import type { Handoff } from "./handoff.js";
import type { Job } from "./scene.js";
import type { Part } from "./team.js";

/** What goes up one edge of the chart. */
interface Handed {
  readonly bundle: Bundle;
  readonly events: readonly string[];
}

export interface Gathered extends Handed {
  readonly handoffs: readonly Handoff[];
}

/**
 * Lets the parts work side by side, and reduces their envelopes up the chart: each supervisor joins what its subordinates
 * hand over as soon as they are done. Several tops are joined at an implicit root.
 */
export async function fanOut(
  job: Job,
  swarm: SwarmKind,
  parts: readonly Part[],
  work: (part: Part) => Promise<Handoff>,
): Promise<Gathered> {
  const turns = parts.map((part) => ({ part, handoff: job.caller.admit(() => work(part)) }));
  const ownTurns = groupBy(turns, ({ part }) => part.anima);
  const handedUp = new Map<Anima, Promise<Handed>>();

  const handUp = async (anima: Anima, from: readonly Anima[]): Promise<Handed> => {
    const own = ownTurns.get(anima)?.map(({ handoff }) => handoff.then(handedOf)) ?? [];
    const handed = merge(await allFinished([...own, ...from.flatMap((it) => handedUp.get(it) ?? [])]));
    if (from.length === 0) return handed;
    const { envelopes, facts, findings } = handed.bundle;
    const payload = {
      swarm,
      from: from.map((it) => it.name),
      envelopes: envelopes.length,
      claims: facts.size + findings.size,
    };
    const cause = { actor: anima.name, parents: handed.events };
    const event = await job.run.note(`${swarm}/merge/${anima.name}`, "reduce.merged", payload, cause);
    job.progress({ anima: anima.name, role: `merge:${swarm}`, state: "done", count: envelopes.length });
    return { bundle: handed.bundle, events: [event] };
  };

  // From the bottom, in a loop: a chart may be deeper than the stack.
  for (const anima of job.team.org.topDown.toReversed()) {
    const from = anima.subordinates.filter((subordinate) => handedUp.has(subordinate));
    if (from.length > 0 || ownTurns.has(anima)) handedUp.set(anima, handUp(anima, from));
  }
  const top = merge(await allFinished(job.team.org.tops.flatMap((anima) => handedUp.get(anima) ?? [])));
  return { ...top, handoffs: await Promise.all(turns.map((turn) => turn.handoff)) };
}

function handedOf({ envelope, events }: Handoff): Handed {
  return { bundle: bundleOf(envelope), events };
}

function merge(all: readonly Handed[]): Handed {
  return { bundle: join(all.map((it) => it.bundle)), events: all.flatMap((it) => it.events) };
}
