/**
 * Finds likely secrets, so that none reaches a prompt, a log or a report. A long repetition either ends its pattern or
 * cannot hold a second start of it, which keeps the time linear; the finer tests are made in code.
 */
import { allMatches } from "./strings.js";

const TOKENS = [
  /sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}/,
  /[sr]k_(?:live|test)_\w{10,}/,
  /(?:whsec|gsk|npm|hf)_[A-Za-z0-9]{20,}/,
  /(?:gh[pousr]_|github_pat_)\w{20,}/,
  /glpat-[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /AIza[\w-]{30,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
];
// At the start of a word, which in JSON may follow an escaped line break.
const TOKEN = new RegExp(`(?:(?<![\\w-])|(?<=\\\\[nt]))(${TOKENS.map((it) => it.source).join("|")})`, "dg");
const WEBHOOK = /(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/([\w/-]{20,})/dg;
const URL_PASSWORD = /:\/\/[^\s:/@"]{0,100}:([^\s/"'\\]{3,200})@/dg;
const AUTHORIZATION = /\b(?:Bearer|Basic) ([\w.~+/=-]{16,})/dg;

const NAME =
  "(?:secret|token|passw(?:or)?d|passphrase|pwd|(?:api|access|account|private|secret|signing|encryption)[_-]?key(?:_base)?)";
const GAP = "[ \\t]{0,8}";
const QUOTED = new RegExp(
  `${NAME}["']?\\]?(?:: ?\\w{1,10})?${GAP}(?::=|=>|[:=]|\\|\\||\\?\\?)${GAP}(?:"([^"\\s]{6,})"|'([^"'\\s]{6,})'|\`([^"\`\\s]{6,})\`)`,
  "dgi",
);
const BARE = new RegExp(`${NAME}${GAP}[:=]${GAP}([\\w+/!@#%^&*~-][\\w+/=!@#%^&*~$?.-]{7,})`, "dgi");

const PLACEHOLDER = /^(?:\$[{(A-Z_]|\$[a-z_]+$|[{<]|%[\w(]|#\{|\*+$|x+$|\.{3}|…|\[masked\])/;
/** What else is written beside such a name: a version, a route, a label or length, a variable or a schema's word. */
const ORDINARY = [
  /^[\^~>=<v]{0,2}\d{1,4}\.[\dx*]{1,4}(?:\.[\dx*]{1,4}(?:-[a-z]{1,10}[.\d]{0,8})?)?$|^(?:workspace|catalog|npm|file):/,
  /^(?:\.{0,2}\/[a-z_:./-]+$|https?:\/\/)/,
  /^[^!-~]{2}|^\d{1,3}(?:-\d{1,3})?-[a-z]{3,12}\.?$/,
  /^(?:[A-Z]{1,20}_){1,8}(?:KEY|TOKEN|SECRET|PASSWORD)$/,
  /^(?:required|optional|string|boolean|number|hidden|latest|bearer|undefined|(?:new|current|confirm|access|refresh)?[_-]?(?:password|token))(?:$|\|)/i,
];

const KEY_START = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g;
const KEY_END = /^-----END [A-Z ]{0,50}-----/;
const KEY_DATA = /[A-Za-z0-9+/]{20}/;

const known = new Set<string>();

/** Registers a value, such as the user's own API key, that is masked wherever it appears and whatever it looks like. */
export function keepSecret(given: string): void {
  const value = given.trim();
  // Local servers take any word as a key, and masking "ollama" or "test" everywhere would wreck the reports.
  if (value.length < 8 || /^[a-z-]{1,12}$/i.test(value)) return;
  // A server may echo it inside JSON or a URL.
  const inJson = JSON.stringify(value).slice(1, -1);
  const inUrl = new URLSearchParams({ v: value }).toString().slice(2);
  for (const form of [value, inJson, inJson.replaceAll("/", "\\/"), inUrl]) known.add(form);
}

type Span = [start: number, end: number];

/** Each pattern, and whether the value that it caught is a secret. */
const FINDERS: readonly [RegExp, (value: string, match: RegExpExecArray) => boolean][] = [
  [TOKEN, () => true],
  [WEBHOOK, () => true],
  [URL_PASSWORD, (value) => !PLACEHOLDER.test(value)],
  [AUTHORIZATION, (value) => /\d/.test(value)],
  [QUOTED, (value) => !isOrdinary(value)],
  [BARE, (value, match) => !isOrdinary(value) && !isCode(value, match)],
];

function isOrdinary(value: string): boolean {
  return value.length <= 200 && [PLACEHOLDER, ...ORDINARY].some((pattern) => pattern.test(value));
}

/** Whether a value without quotes is a variable, a type or a word of prose: `token = accessToken`. */
function isCode(value: string, { 0: whole, index, input }: RegExpExecArray): boolean {
  const head = whole.slice(0, -value.length);
  const after = input.slice(index + whole.length, index + whole.length + 2);
  if (/^[(<[]/.test(after)) return true;
  if (/^[a-z_]\w{0,30}(?:\??\.[a-z_]\w{0,30}){1,8}!?$/i.test(value) && !/\d{3}/.test(value)) return true;
  // `DB_PASSWORD=word` is how environments are written, and code is not.
  if (/^[A-Z_]+=$/.test(head)) return false;
  if (!/\d/.test(value) || !/[a-z]/i.test(value)) return true;
  const isName = /^[a-z_]{1,30}\d{1,3}[a-z_]{1,30}$/i.test(value) && /[ \t]$/.test(head);
  return isName && (/^(?:[;,)]| [=|{])/.test(after) || /(?:token|key|hash|array|string)$/i.test(value));
}

/** From each header that key data follows to its footer, or else to the last line of that data. */
function privateKeys(text: string): Span[] {
  return allMatches(text, KEY_START).flatMap(({ 0: header, index }): Span[] => {
    const from = index + header.length;
    const dashes = text.indexOf("-----", from);
    const body = text.slice(from, dashes < 0 ? undefined : dashes);
    const first = body.slice(0, 200).search(KEY_DATA);
    if (first < 0) return [];
    const footer = KEY_END.exec(text.slice(from + body.length, from + body.length + 70));
    if (footer) return [[index, from + body.length + footer[0].length]];
    const rest = body.slice(first).search(/[^\w+/=\\\n \t]|\\{1,8}"|\n\n/);
    return [[index, from + (rest < 0 ? body.length : first + rest)]];
  });
}

function secretSpans(text: string): Span[] {
  const spans = privateKeys(text);
  for (const value of known) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      spans.push([at, at + value.length]);
    }
  }
  for (const [pattern, isSecret] of FINDERS) {
    for (const match of allMatches(text, pattern)) {
      const span = match.indices?.slice(1).find(Boolean);
      if (span && isSecret(text.slice(...span), match)) spans.push(span);
    }
  }
  return spans.sort((a, b) => a[0] - b[0]);
}

export const MASK = "[masked]";

/** Replaces each likely secret. Line numbers stay as they were. */
export function maskSecrets(text: string): string {
  let masked = "";
  let from = 0;
  for (const [start, end] of secretSpans(text)) {
    if (end <= from) continue;
    masked += text.slice(from, start) + text.slice(Math.max(from, start), end).replace(/[^\n]+/g, MASK);
    from = end;
  }
  return masked + text.slice(from);
}

/** Masks every string in a JSON value. */
export function maskDeep<T>(value: T): T {
  return JSON.parse(JSON.stringify(value, (_key, item) => (typeof item === "string" ? maskSecrets(item) : item)));
}
