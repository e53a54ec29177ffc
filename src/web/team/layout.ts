/** Where each anima's card goes. Those without subordinates are stacked, or a team of 20 would not fit a screen. */
import { hierarchy, tree } from "d3-hierarchy";

export const CARD = { width: 216, height: 56 };
const [COLUMN, LEVEL, ROW, INDENT, MARGIN] = [240, 100, 64, 24, 24];
const MAX_SIDE_BY_SIDE = 4;
const MIN_STACK = 6;

interface Named {
  readonly name: string;
  readonly supervisor: string | null;
}

export interface Place {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  /** The line from its supervisor. */
  readonly edge: string | undefined;
}

/** A stack is a chain of only children, so that the tree's layout keeps room for its whole length. */
interface Slot {
  readonly anima?: Named;
  readonly isStacked?: boolean;
  readonly below: Slot[];
}

function slotsOf(animas: readonly Named[]): Slot {
  const staff = new Map<string | null, Named[]>();
  for (const anima of animas) staff.set(anima.supervisor, [...(staff.get(anima.supervisor) ?? []), anima]);
  // Stacks grow with the team, which keeps the whole about as wide as a screen is for its height.
  const tallest = Math.max(MIN_STACK, Math.ceil(Math.sqrt(animas.length * 2)));
  const slotOf = (anima: Named | undefined): Slot => {
    const own = staff.get(anima?.name ?? null) ?? [];
    const leaves = own.filter(({ name }) => !staff.has(name));
    const isRoomy = !anima?.supervisor && own.length <= MAX_SIDE_BY_SIDE;
    if (isRoomy) return { anima, below: own.map(slotOf) };
    const count = Math.ceil(leaves.length / tallest);
    const height = Math.ceil(leaves.length / count);
    const chains = Array.from({ length: count }, (_, i) =>
      leaves
        .slice(i * height, (i + 1) * height)
        .reduceRight<Slot[]>((below, leaf) => [{ anima: leaf, isStacked: true, below }], []),
    );
    return { anima, below: [...own.filter(({ name }) => staff.has(name)).map(slotOf), ...chains.flat()] };
  };
  return slotOf(undefined);
}

export function layoutOf(animas: readonly Named[]) {
  const spread = tree<Slot>()
    .nodeSize([COLUMN, 1])
    .separation(() => 1);
  const nodes = spread(hierarchy(slotsOf(animas), (slot) => slot.below)).descendants();
  const left = nodes.reduce((least, { x }) => Math.min(least, x), 0);
  const places = new Map<string, Place>();
  let [width, height] = [0, 0];
  for (const { data, parent, x: across } of nodes) {
    if (!data.anima) continue;
    const [before, above] = [parent?.data.anima?.name, data.anima.supervisor].map((name) => places.get(name ?? ""));
    const x = across - left + MARGIN;
    const isUnderOwn = data.isStacked && !hasBus(parent);
    const y = before ? before.y + (parent?.data.isStacked ? ROW : isUnderOwn ? ROW + 6 : LEVEL) : MARGIN;
    const indent = data.isStacked && above ? INDENT : 0;
    const edge = above && edgeOf(above, x, y, indent, isUnderOwn);
    places.set(data.anima.name, { x: x + indent, y, width: CARD.width - indent, edge });
    [width, height] = [Math.max(width, x + CARD.width + MARGIN), Math.max(height, y + CARD.height + MARGIN)];
  }
  return { places, width, height };
}

type Node = ReturnType<typeof hierarchy<Slot>>;

/** Whether the supervisor of this stack has other branches beside it. */
function hasBus(node: Node | null): boolean {
  return node?.data.isStacked ? hasBus(node.parent) : (node?.children?.length ?? 0) > 1;
}

function edgeOf(above: Place, x: number, y: number, indent: number, isStraight: boolean | undefined): string {
  const bottom = above.y + CARD.height;
  const toBus = `M${above.x + above.width / 2} ${bottom}V${bottom + (LEVEL - CARD.height) / 2}`;
  if (indent === 0) return `${toBus}H${x + CARD.width / 2}V${y}`;
  const spine = x + indent / 2;
  return `${isStraight ? `M${spine} ${bottom}` : `${toBus}H${spine}`}V${y + CARD.height / 2 - 6}q0 6 6 6H${x + indent}`;
}

/** The nearest card in a direction. One that is out of line counts as farther. */
export function neighbour(places: ReadonlyMap<string, Place>, from: string, [dx, dy]: readonly [number, number]) {
  const { x = 0, y = 0 } = places.get(from) ?? {};
  let best: { name: string; distance: number } | undefined;
  for (const [name, place] of places) {
    const ahead = (place.x - x) * dx + (place.y - y) * dy;
    const aside = Math.abs((place.x - x) * dy + (place.y - y) * dx);
    const distance = ahead + 3 * aside;
    if (ahead > INDENT && (!best || distance < best.distance)) best = { name, distance };
  }
  return best?.name;
}
