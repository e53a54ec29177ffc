import type { Fact } from "../reduce/shapes.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { mermaidText } from "../text/mermaid.js";
import { byText } from "../text/strings.js";

/** More boxes than this cannot be read on a page. */
const MAX_ENTITIES = 25;

interface Link {
  readonly from: string;
  readonly to: string;
  readonly name: string;
  readonly count: keyof typeof ENDS;
}

/** Mermaid's crow's feet, for the left end of a line and for the right. */
const ENDS = { many: ["}o", "o{"], optional: ["|o", "o|"], one: ["||", "||"] } as const;

/** The entities and their relations in Mermaid. Of a large model, those that have the most relations. */
export function entityDiagram(facts: readonly Fact[], say: Say): string[] {
  const entities = new Set(facts.filter(({ kind }) => kind === "entity").map(({ key }) => key));
  const links = facts.filter(({ kind }) => kind === "relation").flatMap((fact) => linkOf(fact, entities));
  if (entities.size === 0) return [];
  const degrees = groupBy(
    links.flatMap(({ from, to }) => [from, to]),
    (name) => name,
  );
  const degree = (name: string) => degrees.get(name)?.length ?? 0;
  const shown = [...entities].sort((a, b) => degree(b) - degree(a) || byText(a, b)).slice(0, MAX_ENTITIES);
  const pairs = groupBy(
    links.filter(({ from, to }) => shown.includes(from) && shown.includes(to)),
    ({ from, to }) => JSON.stringify([from, to].sort()),
  );
  // A bare name reads best, but only a quoted one cannot be a keyword or break the diagram.
  const box = (name: string) => `"${mermaidText(name)}"`;
  const lines = [...pairs.values()].map(([first, ...others]) => {
    const back = others.find(({ from }) => from !== first.from)?.count ?? (first.count === "many" ? "one" : "many");
    return `${box(first.from)} ${ENDS[back][0]}--${ENDS[first.count][1]} ${box(first.to)} : ${box(first.name)}`;
  });
  const joined = new Set([...pairs.values()].flatMap(([{ from, to }]) => [from, to]));
  const alone = shown.filter((name) => !joined.has(name)).map(box);
  return [
    ["```mermaid", "erDiagram", ...[...lines, ...alone].map((line) => `  ${line}`), "```"].join("\n"),
    entities.size > shown.length
      ? say(
          `The diagram has the ${shown.length} of ${entities.size} entities with the most relations.`,
          `図には、${entities.size} 件のうち関連の多い ${shown.length} 件を載せています。`,
        )
      : "",
  ];
}

/** A relation's key is `Entity.field`, and its value names the other entity and how many there are of it. */
function linkOf({ key, value }: Fact, entities: ReadonlySet<string>): Link[] {
  const dot = key.lastIndexOf(".");
  const from = key.slice(0, dot);
  const to = value.match(/[\w$]+/g)?.find((word) => entities.has(word));
  if (!entities.has(from) || to === undefined) return [];
  const count = /^many |（複数）/.test(value) ? "many" : /^at most |または/.test(value) ? "optional" : "one";
  return [{ from, to, name: key.slice(dot + 1), count }];
}
