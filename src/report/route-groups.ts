import { isPrefix } from "../checks/review/drift/names.js";
import type { Fact } from "../reduce/shapes.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { listSome } from "../text/strings.js";
import { code, place, table } from "./markdown.js";

const MAX_GROUPS = 40;

/** The start of a route's path, up to its first segment that is a name: `/api/v1/orders`. */
export function groupOf({ key }: Pick<Fact, "key">): string {
  const segments = key
    .replace(/^[A-Z]+ /, "")
    .split("/")
    .filter(Boolean);
  const first = segments.findIndex((segment) => !isPrefix(segment) && !segment.startsWith(":"));
  return `/${segments.slice(0, first < 0 ? undefined : first + 1).join("/")}`;
}

/** Too many endpoints or pages to list, as their largest groups. */
export function routeGroups(routes: readonly Fact[], say: Say): string[] {
  const all = [...groupBy(routes, groupOf)];
  const largest = new Set(all.toSorted(([, a], [, b]) => b.length - a.length).slice(0, MAX_GROUPS));
  const rows = all
    .filter((group) => largest.has(group))
    .map(([name, members]) => {
      const [evidence] = members[0].evidence;
      const examples = listSome(
        members.map(({ key }) => code(key)),
        2,
        () => ", …",
      );
      return [code(name), String(members.length), examples, evidence ? place(evidence) : ""];
    });
  const more = all.length - largest.size;
  return [
    table([say("Under", "パス"), say("Count", "件数"), say("Such as", "例"), say("Evidence", "根拠")], rows),
    more > 0 ? say(`There are ${more} smaller groups.`, `このほかに小さなグループが ${more} 件あります。`) : "",
  ];
}
