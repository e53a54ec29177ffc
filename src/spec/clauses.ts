import { narrow } from "./rows.js";

/** The parts of "As a ROLE, I want MEANS, so that REASON". A part that the story lacks is absent. */
export interface Clauses {
  readonly role?: string;
  readonly means?: string;
  readonly reason?: string;
}

const ROLE = /^(?:[^:]{1,80}: ?|\([^()]{1,20}\) ?|[^\p{L}\p{N}]{1,4})?as(?: (?:an?|the))?\b:? ?/iu;
const WISH =
  /\b(?:I|we)(?:['’]d| would| really| also| only| just| do not| don['’]t)? (?:want|need|can|like|wish|should|expect|must|have to|am able|are able)(?: to)?\b:? ?|\bI['’]m able(?: to)?\b ?/i;
const REASON = /[,;]? ?\b(?:so that|so (?=(?:I|we|they|it)\b)|in order (?:to|that)|because)\b:? ?/i;
const JAPANESE = /^([^。]{1,60}?)として[、,は ] ?(.{1,500}?(?:たい|ほしい|欲しい))[。、,. ]{0,3}(.*)$/s;

export function clausesOf(telling: string): Clauses {
  const text = narrow(telling);
  const japanese = JAPANESE.exec(text);
  if (japanese) return present(japanese[1], japanese[2], japanese[3]);
  const opening = ROLE.exec(text);
  const wish = WISH.exec(text);
  const start = wish ? wish.index + wish[0].length : (opening?.[0].length ?? 0);
  const rest = text.slice(start);
  const reason = REASON.exec(rest);
  return present(
    opening ? text.slice(opening[0].length, wish?.index ?? text.search(/,|$/)) : undefined,
    wish ? rest.slice(0, reason?.index) : undefined,
    reason ? rest.slice(reason.index + reason[0].length) : undefined,
  );
}

function present(...parts: (string | undefined)[]): Clauses {
  const [role, means, reason] = parts.map((part) => part?.trim().replace(/[ ,.;:。]{1,4}$/, ""));
  return { ...(role && { role }), ...(means && { means }), ...(reason && { reason }) };
}
