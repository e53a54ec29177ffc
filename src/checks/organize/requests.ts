/** Divides a request for several features into one request for each. Steps of one flow stay together. */
import { isAdverb, phrasesIn, tokensOf } from "./phrases.js";
import { type Kind, kindOf } from "./verbs.js";

const LONGEST = 200;
const JOINT =
  /(\s*(?:,\s*)?\b(?:and\/or|and|or|as well as)\s+(?:also\s+)?(?:(?:to\s+)?be able to\s+|to\s+)?|\s*[,/&]\s*)/i;
const JAPANESE =
  /^(.{1,80}を)((?:[一-龠ァ-ヶー]{2,8}(?:[・、/]|や|と|および|及び|または)){1,5}[一-龠ァ-ヶー]{2,8})((?:し|でき|する).{0,20})$/;

/** One leads to the other, so that neither is of use alone: "search for a book and view it". */
const FLOWS: readonly (readonly [Kind, Kind])[] = [
  ["find", "view"],
  ["view", "find"],
  ["view", "approve"],
  ["create", "view"],
  ["create", "publish"],
  ["import", "view"],
  ["filter", "view"],
];

/** The parts, or nothing if the words do not divide cleanly. */
export function requestsIn(request: string): string[] {
  if (request.length > LONGEST) return [];
  const [, object, list = "", ending] = JAPANESE.exec(request) ?? [];
  if (object) {
    const verbs = list.split(/[・、/]|や|と|および|及び|または/);
    return areFeatures(verbs) ? verbs.map((verb) => `${object}${verb}${ending}`) : [];
  }
  const pieces = request.split(JOINT);
  const clauses: string[] = [];
  for (let i = 0; i < pieces.length; i += 2) {
    const piece = pieces[i] ?? "";
    if (i === 0 || startsRequest(piece, clauses.at(-1) ?? "")) clauses.push(piece);
    else clauses.push(`${clauses.pop()}${pieces[i - 1]}${piece}`);
  }
  const verbs = clauses.map(verbOf);
  const objects = clauses.map((clause, i) =>
    clause.slice(clause.indexOf(verbs[i] ?? "") + (verbs[i]?.length ?? 0)).trim(),
  );
  if (clauses.length < 2 || !areFeatures(verbs) || objects.some(hidesRequest)) return [];
  // A verb that stands alone shares the next one's object.
  const parts = clauses.map((clause, i) => {
    const own = objects.slice(i).find(Boolean);
    return objects[i] ? clause : own && `${clause} ${own}`;
  });
  const isWhole = (part: string | undefined): part is string =>
    part !== undefined &&
    !/\b(?:it|them|its|their|these|those|this|one|ones)\b|^\S+ (?:to|from|on|in|with|by)\b/i.test(part);
  return parts.every(isWhole) &&
    objects.slice(0, -1).every((it) => !/\b(?:that|which|who|where|when|if|to \w+ an?)\b/i.test(it))
    ? parts
    : [];
}

function verbOf(clause: string): string {
  return clause.split(" ").find((word) => !isAdverb(word.toLowerCase())) ?? "";
}

/** "List" and "post" are nouns too. They are verbs next to a verb that stands alone, or before an article. */
function startsRequest(piece: string, before: string): boolean {
  const verb = verbOf(piece);
  if (!kindOf(verb)) return false;
  const isPlain =
    !/^(?:list|post|view|display|access|check|review|change|update|copy|filter|search|schedule|archive|print|import|export|download|upload|share|rank|register|show)$/i.test(
      verb,
    );
  return isPlain || before.trim() === verbOf(before) || /^\S+ (?:an?|the|my|our|all|any|new)\b/i.test(piece);
}

/** Whether a conjunction joins what we cannot place, so that a part would be cut short or still ask for two things. */
function hidesRequest(object: string): boolean {
  if (/^(?:[,/&]|and\b|or\b)|\b(?:both|either|between)\b/i.test(object)) return true;
  return phrasesIn(tokensOf(object)).some(({ after }) =>
    after.some((word, i) => /^(?:and|or)$/.test(word) && /^(?:i|be|have|get|then|can)$/.test(after[i + 1] ?? "")),
  );
}

function areFeatures(verbs: readonly string[]): boolean {
  const kinds = verbs.map(kindOf);
  if (kinds.includes(undefined) || new Set(kinds).size < kinds.length) return false;
  return kinds.length > 2 || !FLOWS.some(([a, b]) => kinds[0] === a && kinds[1] === b);
}
