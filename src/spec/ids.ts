import { fold } from "../text/strings.js";

const SERIAL = String.raw`\d{1,6}(?:[a-z](?=\.\d))?(?:[.\-_]\d{1,6}){0,4}(?:[.-]?[a-z](?![a-z]|-[a-z]))?(?![a-z\d])`;
const AREA = String.raw`(?:[-_.][a-z][a-z\d]{0,14}(?=[-_.][a-z\d])){0,3}[-_. ]?(?:[a-z]{1,4}(?=\d))?`;
const STORY_WORD = "user[ -]?story|story|ユーザー?ストーリー?|ストーリー?|用户故事|使用者故事";
const REQUIREMENT_WORD = "requirement|requisito|要件|要求|需求|요구사항";

/** Sources of patterns, to be compiled with the `i` flag. */
export const STORY_ID = `(?:(?:${STORY_WORD}|${REQUIREMENT_WORD})[ -]?#?${SERIAL}|US(?:(?=[-_.\\d])${AREA}| )${SERIAL})`;
export const CRITERION_ID = `AC(?:(?=[-_.\\d])${AREA}| ?#?)${SERIAL}`;
export const REQUIREMENT_ID = `(?:NFR|FR|SC|REQ|BR|TR|CR|SR|PR(?=-)|SEC|PERF)(?=[-_.\\d])${AREA}${SERIAL}`;

/** What may stand between an id and the words. */
export const GAP = String.raw`[\]】)]? ?(?:[:.|·–—-]{1,2} ?)?`;

const STORY_PREFIX = new RegExp(`^(?:${STORY_WORD}|us)(?![a-z])`);
const REQUIREMENT_PREFIX = new RegExp(`^(?:${REQUIREMENT_WORD})`);

// Rule after rule asks for the keys of the same ids.
const keys = new Map<string, string>();

/** The same for every way of writing one id: `US-001`, `us1` and `User Story 1`. */
export function idKey(id: string): string {
  const known = keys.get(id);
  if (known !== undefined) return known;
  if (keys.size > 50_000) keys.clear();
  const parts = fold(id)
    .replace(STORY_PREFIX, "us ")
    .replace(REQUIREMENT_PREFIX, "requirement ")
    .match(/\d+|\p{L}+/gu);
  const key = (parts ?? []).map((part) => part.replace(/^0+(?=\d)/, "")).join("-");
  keys.set(id, key);
  return key;
}
