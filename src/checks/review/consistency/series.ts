import { featureOf } from "../../../reduce/feature.js";
import { type Document, statementsOf } from "../../../spec/document.js";
import { idKey } from "../../../spec/ids.js";
import { groupBy } from "../../../text/collections.js";

/** An id less its last number: `Story 2.3` and `Story 2.4` are of one series. */
export function seriesOf(id: string): string {
  return idKey(id).replace(/-\d{1,6}(?:-[a-z])?$/, "");
}

/** A story's file may have its id in the name alone, as `1.2.story.md` does. */
function idsOf(document: Document): (string | null)[] {
  const number = /(?:^|\/)(?:story-)?(\d{1,3})[.-](\d{1,3})[.-][^/]{1,200}$/i.exec(document.path);
  return [...statementsOf(document).map(({ id }) => id), number && `Story ${number[1]}.${number[2]}`];
}

/** The ids that a document can refer to: its feature's, and those of any series that no two features both count. */
export function idScopes(documents: readonly Document[]): (document: Document) => Pick<Set<string>, "has"> {
  const homes = new Map<string, Set<string>>();
  for (const [feature, own] of groupBy(documents, ({ path }) => featureOf(path))) {
    for (const id of own.flatMap(idsOf)) {
      // A PRD and its epics both list one project's ids. Only a spec's folder is a world of its own.
      const home = feature === own[0].path ? "" : feature;
      if (id) homes.set(idKey(id), (homes.get(idKey(id)) ?? new Set<string>()).add(home));
    }
  }
  const local = new Set([...homes].flatMap(([key, features]) => (features.size > 1 ? seriesOf(key) : [])));
  return ({ path }) => {
    const home = featureOf(path) === path ? "" : featureOf(path);
    return { has: (key) => homes.has(key) && (!local.has(seriesOf(key)) || homes.get(key)?.has(home) === true) };
  };
}

// Slow to make, and needed only once a reference dangles.
let numeric: Intl.Collator | undefined;

/** Whether a story's id lies past the end of its series or, if no story is of that series, past the one that names it. */
export function beyondIn(documents: readonly Document[]): (id: string, from: string | null) => boolean {
  let lasts: Map<string, string> | undefined;
  return (id, from) => {
    lasts ??= lastIds(documents);
    return isAfter(id, lasts.get(seriesOf(id)) ?? from ?? "");
  };
}

function lastIds(documents: readonly Document[]): Map<string, string> {
  const lasts = new Map<string, string>();
  for (const { id } of documents.flatMap(({ stories }) => stories)) {
    if (id && isAfter(id, lasts.get(seriesOf(id)) ?? "")) lasts.set(seriesOf(id), id);
  }
  return lasts;
}

function isAfter(a: string, b: string): boolean {
  numeric ??= new Intl.Collator("en", { numeric: true });
  return numeric.compare(idKey(a), idKey(b)) > 0;
}
