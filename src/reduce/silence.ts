import { groupBy } from "../text/collections.js";
import { clip, fold } from "../text/strings.js";
import type { Finding } from "./shapes.js";

/** An `animaworks-ignore` comment. */
export interface Silencer {
  readonly path: string;
  readonly line: number;
  /** The line that it speaks for. */
  readonly target: number;
  /** Rules, fingerprints, or for a model's finding `model` or its category. */
  readonly names: readonly string[];
  readonly reason: string;
  /** In a code fence, where it may be no more than an example. */
  readonly isFenced: boolean;
}

const COMMENT = /(<!--|\/\*|\/\/|[#＃])[\s#]{0,200}animaworks-ignore(?:-next-line|-line)?(?![\w-])/gi;
const CLOSERS: Record<string, string> = { "<!--": "-->", "/*": "*/" };
const MAX_COMMENT = 2000;
/** Besides blank lines, what may stand between a comment and its line: other comments, and Gherkin's tags. */
const FILLER = /^(?:<!--[^>]*>|\/\/.*)?$/;
const GHERKIN_FILLER = /^[#@]/;

export function silencersIn({ path, text }: { readonly path: string; readonly text: string }): Silencer[] {
  const matches = [...text.matchAll(COMMENT)];
  if (matches.length === 0) return [];
  const lines = text.split("\n");
  const own = new Set<number>();
  let [row, rowStart, isFenced] = [0, 0, false];
  const found = matches.flatMap(({ 0: opening, 1: opener = "", index }) => {
    for (let line = lines[row] ?? ""; rowStart + line.length < index; line = lines[++row] ?? "") {
      if (/^\s{0,12}(?:```|~~~)/.test(line)) isFenced = !isFenced;
      rowStart += line.length + 1;
    }
    const before = text.slice(Math.max(rowStart, index - MAX_COMMENT), index);
    // In a code span it is being talked about.
    if (before.split("`").length % 2 === 0) return [];
    const rest = text.slice(index + opening.length, index + opening.length + MAX_COMMENT);
    const closer = CLOSERS[opener] ?? "\n";
    const [body = "", after = ""] = rest.split(rest.includes(closer) ? closer : "\n", 2);
    const last = row + (opening + body).split("\n").length - 1;
    const hasWords = (part: string) => /[\p{L}\p{N}]/u.test(part.replace(/<!--[^>]*>?/g, ""));
    const follows = closer !== "\n" && hasWords(after.split("\n", 1)[0] ?? "");
    const beside = hasWords(before) ? row : follows ? last : undefined;
    if (beside === undefined) for (let at = row; at <= last; at++) own.add(at);
    return [{ row, beside, isFenced, ...wordsOf(body) }];
  });

  // From the end, so that a stack of comments is walked once.
  const isGherkin = /\.feature$/i.test(path);
  const nextWords = new Map<number, number>();
  for (let at = lines.length - 1, next = lines.length; at >= 0; at--) {
    const line = lines[at]?.trim() ?? "";
    if (own.has(at)) nextWords.set(at, next);
    else if (!FILLER.test(line) && !(isGherkin && GHERKIN_FILLER.test(line))) next = at;
  }
  return found.map(({ row, beside, ...said }) => ({
    path,
    line: row + 1,
    target: (beside ?? nextWords.get(row) ?? row) + 1,
    ...said,
  }));
}

/** `vague-word, no-priority: why`. A dash or a space will do for the colon. */
function wordsOf(body: string): Pick<Silencer, "names" | "reason"> {
  const text = body.replace(/\s+/g, " ").replace(/^[ :：]+/, "");
  const [, names = "", reason = ""] = /^([^\s:：,、]*(?: ?[,、] ?[^\s:：,、]+)*)[ :：–—-]*(.*)$/s.exec(text) ?? [];
  return { names: names.split(/[,、]/).map(fold).filter(Boolean), reason: clip(reason.trim(), 500) };
}

/** Marks each finding that cites a line whose comment names it. Also gives the names that silenced nothing. */
export function silence(given: readonly Finding[], silencers: readonly Silencer[]) {
  const wishes = silencers.flatMap((silencer) => silencer.names.map((name) => ({ silencer, name })));
  const byPlace = groupBy(wishes, ({ silencer, name }) => `${name} ${silencer.target} ${silencer.path}`);
  const matches = (wishes.length > 0 ? given : []).flatMap((finding) => {
    const { rule, fingerprint, origin, category, evidence, verified } = finding;
    const names = verified ? [fold(rule), fingerprint, ...(origin === "model" ? [fold(category)] : [])] : [];
    const met = evidence.flatMap(({ path, line }) => names.flatMap((it) => byPlace.get(`${it} ${line} ${path}`) ?? []));
    return met.map((wish) => ({ wish, finding }));
  });
  const byWish = groupBy(matches, ({ wish }) => wish);
  const reasons = new Map<Finding, string>();
  for (const [{ silencer }, met] of byWish) {
    // A comment on one line's own fault does not also speak for a fault of many lines that counts it in.
    const own = met.filter(({ finding }) => finding.evidence.length === 1);
    for (const { finding } of own.length > 0 ? own : met) reasons.set(finding, silencer.reason);
  }
  const findings = given.map((finding): Finding => {
    const reason = reasons.get(finding);
    return reason === undefined ? finding : { ...finding, suppressed: "waived", reason, by_comment: true };
  });
  return { findings, idle: wishes.filter((wish) => !byWish.has(wish)) };
}
