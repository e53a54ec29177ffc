import type { Finding } from "../reduce/shapes.js";
import type { Say } from "../text/locale.js";
import { clip, listSome } from "../text/strings.js";
import { citation } from "./context.js";
import { bullets, code, text } from "./markdown.js";

const MAX_PLACES = 6;
const QUOTED = /"[^"]{0,300}"|「[^」]{0,300}」/g;
/** Quoted words that follow an id, which names the story without them. */
const TITLE = /(?<=(?:[A-Z]{2}-|Requirement |Story )[\d.-]{0,20}\d)(?: "[^"]{0,300}"|「[^」]{0,300}」)/g;
/** Every story's title starts so, and a cut one would hold nothing else. */
const STORY_OPENING = /(")As an? [^",]{1,40}, I (?:want|need) (?:to )?(?=[^"]{12})/g;

/** A finding, or a claim on its reviewer's own page. */
export type Shown = Omit<Finding, "fingerprint" | "sources"> & Partial<Pick<Finding, "fingerprint" | "sources">>;

export function field(name: string, value: string | undefined): string[] {
  return value ? [`**${name}**: ${value}`] : [];
}

export function distinct(values: readonly string[] = []): string {
  return text(listSome([...new Set(values)], 10));
}

export function foundBy({ origin, rule }: Shown, say: Say): string {
  return origin === "rule" ? `${say("the rule", "ルール")} ${code(rule)}` : say("a model", "モデル");
}

/** What a list calls its kind: the rule, or for a model's finding the category. */
export function kindOf({ origin, rule, category }: Shown): string {
  return origin === "rule" ? rule : `${rule}:${category}`;
}

export function findingBlock(finding: Shown, say: Say): string {
  const { id, sources, evidence, verified } = finding;
  const grade = id.startsWith(finding.severity) ? "" : `, ${finding.severity}`;
  const more = evidence.length - MAX_PLACES;
  const fields = [
    field("Source", distinct(sources?.map((source) => source.agent_id))),
    field("Original ID", distinct(sources?.map((source) => source.original_id))),
    field("Found by", `${foundBy(finding, say)} (${text(finding.category)}${grade})`),
    field("Description", text(finding.description)),
    field("Location", evidence.length === 0 ? code(finding.location ?? "") : undefined),
    ...evidence.slice(0, MAX_PLACES).map((it) => field("Evidence", citation(it, verified))),
    field("Evidence", more > 0 ? say(`and ${more} more places`, `ほか ${more} 箇所`) : undefined),
    field("Fix", text(finding.fix)),
    field("Note", text(finding.note ?? "")),
    field("Fingerprint", code(finding.fingerprint ?? "")),
  ];
  return `### ${text(id)}: ${text(headline(finding))}${newMark(finding, say)}\n\n${bullets(fields.flat())}`;
}

export function newMark({ change }: Shown, say: Say): string {
  return change === "new" ? say(" (new)", "（新規）") : "";
}

/** In a first review every finding is new, and saying so of each would say nothing. */
export function withoutMarks(findings: readonly Finding[]): Finding[] {
  return findings.map(({ change: _change, ...finding }) => finding);
}

/** The first sentence of its description. If that is long, a quoted title gives way before the fault does. */
export function headline({ description }: Pick<Finding, "description">, max = 110): string {
  // A full stop in quoted words ends nothing.
  const end = description
    .replace(QUOTED, (all) => "x".repeat(all.length))
    .search(/(?<=\p{Ll}{2}”?)\. (?=\p{Lu})|。|\.$/u);
  return abridged(end < 0 ? description : description.slice(0, end), max);
}

export function abridged(sentence: string, max: number): string {
  if (sentence.length <= max) return sentence;
  const cut = (text: string, length: number) =>
    text.replace(QUOTED, (all) => (all.length > length + 6 ? `${clip(all, length + 1)}${all.at(-1)}` : all));
  const titled = sentence.replace(STORY_OPENING, "$1…");
  const untitled = sentence.replace(TITLE, "");
  const tries = [titled, cut(titled, 40), untitled, cut(untitled, 40), cut(untitled, 24)];
  return tries.find((it) => it.length <= max) ?? clip(cut(untitled, 40), max * 2);
}

/** The part of the cited line around the words that the description quotes, or else its start. */
export function wordsAtFault({ description, evidence: [place] }: Shown, max = 100): string {
  const line = place?.quote.replace(/^[\s#>*+-]{1,12}(?=\s)|\*\*/g, "").trim() ?? "";
  if (line.length <= max) return line;
  const quoted = (description.match(QUOTED) ?? []).map((it) =>
    line.toLowerCase().indexOf(it.slice(1, -1).toLowerCase()),
  );
  const at = quoted.findLast((it) => it >= 0) ?? 0;
  const from = at < max * 0.6 ? 0 : Math.min(at - max / 2, line.length - max);
  const part = line.slice(from).replace(from > 0 ? /^(?:[\w'-]{0,15} |[\udc00-\udfff])/ : /^/, "");
  return (from > 0 ? "…" : "") + clip(part, max);
}
