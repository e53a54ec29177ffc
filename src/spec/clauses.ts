import { narrow } from "./rows.js";

/** The parts of "As a ROLE, I want MEANS, so that REASON". A part that the story lacks is absent. */
export interface Clauses {
  readonly role?: string;
  readonly means?: string;
  readonly reason?: string;
}

const AS = String.raw`as(?! (?:a result|soon|long|well|of|such|part|per|if)\b)(?: (?:an?|the))?\b:? ?`;
const ROLE = new RegExp(String.raw`^(?:[^:]{1,80}: ?|\([^()]{1,20}\) ?|[^\p{L}\p{N}]{1,4})??${AS}`, "iu");
const PERSON = String.raw`\b(?:I|we)(?:\\?['’]d| would| may| might| really| also| only| just| do not| don\\?['’]t)?`;
const WISH = new RegExp(
  [
    `${PERSON} (?:want(?:ed)?|need|can|like|love|wish|should|expect|must|require|prefer|have to|(?:am|are|(?:will )?be) able)`,
    String.raw`\bI\\?['’]m able`,
    "(?<=, )(?:would like|want|need|I(?= [a-z]))",
  ]
    .map((wish) => String.raw`${wish}(?: to)?\b:? ?`)
    .join("|"),
  "i",
);
const REASON = /[,;]? ?\b(?:so that|so as to|so (?=(?:I|we|they|it|my|our)\b)|in order (?:to|that|for)|because)\b:? ?/i;
/** "In order to REASON, as a ROLE, I want MEANS", with the role on either side of the reason. */
const REASON_FIRST =
  /^(as (?:[^,]{1,80}, ?|(?:(?!\b(?:I|we|want)\b)[^,]){1,80}? ))?(?:in order to|so that|so|because) (.{1,300}?),? (?=as an? |(?:I|we)(?: want| need| would|['’]d)\b)/i;
const JAPANESE =
  /^(?:([^。]{1,60}?)として[、,は ] ?)?(.{1,500}?(?:たい|ほしい|欲しい))(?![こと時場]|もの)(?:です)?[。、,. ]{0,3}(.*)$/s;
/** Without たい, the first sentence after the role is the means, unless it is the reason. */
const JAPANESE_ROLE =
  /^([^。]{1,60}?)として[、,] ?(?:([^。]{1,500})(?<!ため|から|ために|からだ|からです)(?:。|$))?(.*)$/s;
const JAPANESE_PURPOSE = /^(.{2,200}?)(?:ために?|ように)[、,] ?(?=.)|^(.{2,200}?)ために(?=.)/;

export function clausesOf(telling: string): Clauses {
  const text = narrow(telling);
  const early = REASON_FIRST.exec(text);
  if (early) return { ...english((early[1] ?? "") + text.slice(early[0].length)), ...present("", "", early[2]) };
  // Japanese stories often keep the English keywords.
  return (ROLE.test(text) || WISH.test(text) ? undefined : japanese(text)) ?? english(text);
}

/** The words that bring in the means, as written: "I want to", "I would like". */
export function wishOf(telling: string): string | undefined {
  return WISH.exec(narrow(telling).replace(REASON_FIRST, "$1"))?.[0].replace(/:? ?$/, "");
}

function english(text: string): Clauses {
  const opening = ROLE.exec(text);
  const rest = text.slice(opening?.[0].length ?? 0);
  const reason = REASON.exec(rest);
  // The "I can" of "so that I can" is no wish.
  const request = rest.slice(0, reason?.index);
  // "As an agent I receive routed chats" has no word of wishing.
  const wish = WISH.exec(request) ?? (opening && / (?:I|we) (?=[a-z])/.exec(request));
  return present(
    opening ? request.slice(0, wish?.index ?? request.search(/,|$/)) : undefined,
    wish ? request.slice(wish.index + wish[0].length) : undefined,
    reason ? rest.slice(reason.index + reason[0].length) : undefined,
  );
}

function japanese(text: string): Clauses | undefined {
  const [, role, means, reason] = JAPANESE.exec(text) ?? JAPANESE_ROLE.exec(text) ?? [];
  if (!means) return role ? present(role, "", reason) : undefined;
  const purpose = reason ? null : JAPANESE_PURPOSE.exec(means);
  return purpose
    ? present(role, means.slice(purpose[0].length), purpose[1] ?? purpose[2])
    : present(role, means, reason);
}

function present(...parts: (string | undefined)[]): Clauses {
  const [role, means, reason] = parts.map((part) => part?.trim().replace(/[ ,.;:。]{1,4}$/, ""));
  return { ...(role && { role }), ...(means && { means }), ...(reason && { reason }) };
}
