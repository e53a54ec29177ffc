import { uniqueBy } from "../text/collections.js";
import { allMatches } from "../text/strings.js";
import type { Reference } from "./document.js";
import { idKey, STORY_ID } from "./ids.js";
import { isLabel } from "./labels.js";
import { isItem, type Row } from "./rows.js";

const ID = new RegExp(`(?<![a-z\\d_/-])${STORY_ID}`, "giu");
const CUE =
  /\b(?:(depends? (?:up)?on|dependent on|dependenc(?:y|ies)(?= ?:|$)|blocked by|prerequisites?(?= ?:|$)|requires)|(blocks))\b|(依存(?:関係|先)?|前提ストーリー?)(?= ?:|$)|(ブロック)(?= ?:|$)/gi;
const DENIAL = /(?:\bnot|\bno|n['’]t|\bnever|\bno longer) $/i;
const JOINER = /^(?:[ ,、:/&+・()[\]と]|and|or|both|the|completion of|および)*$/i;
const WAITS_IN_JAPANESE = /^ ?(?:に依存(?!し(?:ない|ません))|の完了(?:後|が前提|を前提)|が前提)/;

/** The other stories that these rows name, and how. */
export function readReferences(body: readonly Row[], ownId: string | null): Reference[] {
  const found: Reference[] = [];
  let listType: Reference["type"] | undefined;
  let listLevel = 0;
  for (const row of body) {
    if (row.kind === "code") continue;
    if (row.opens && !(isItem(row) && row.level > listLevel)) listType = undefined;
    const key = row.cells ? row.cells.map((cell) => `${cell.header}: ${cell.text}`).join(" | ") : row.key;
    const cues = allMatches(key, CUE);
    let next = 0;
    let type = listType;
    let isField = false;
    let from = 0;
    for (const id of allMatches(key, ID)) {
      for (let cue = cues[next]; cue && cue.index < id.index; cue = cues[++next]) {
        type = DENIAL.test(key.slice(Math.max(0, cue.index - 12), cue.index)) ? undefined : typeOf(cue);
        from = cue.index + cue[0].length;
        isField = /^ ?:/.test(key.slice(from, from + 2));
      }
      // A field lists ids with notes between them. In a sentence the cue reaches only the ids straight after it.
      const between = key.slice(from, id.index);
      const reaches = isField ? !/[.;|。]|\bnone\b|なし/i.test(between) : between.length < 40 && JOINER.test(between);
      if (!reaches) type = undefined;
      from = id.index + id[0].length;
      const waits = WAITS_IN_JAPANESE.test(key.slice(from, from + 12));
      // "tell us 3 things" names no story.
      if (!id[0].startsWith("us "))
        found.push({ id: id[0], type: waits ? "depends_on" : (type ?? "mentions"), line: row.line });
    }
    const [cue] = cues;
    if (cue && isLabel(row) && key.length < cue[0].length + 5) {
      [listType, listLevel] = [typeOf(cue), row.kind === "heading" ? 0 : row.level];
    }
  }
  const own = ownId === null ? undefined : idKey(ownId);
  const others = found.filter((reference) => idKey(reference.id) !== own);
  return uniqueBy(others, (reference) => `${reference.type} ${idKey(reference.id)}`);
}

function typeOf(cue: RegExpExecArray): Reference["type"] {
  return (cue[2] ?? cue[4]) ? "blocks" : "depends_on";
}
