import { REVIEW_RULES } from "../checks/review/index.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { listSome } from "../text/strings.js";
import { none, type ReportContext } from "./context.js";
import {
  abridged,
  distinct,
  field,
  findingBlock,
  foundBy,
  kindOf,
  newMark,
  type Shown,
  wordsAtFault,
} from "./findings.js";
import { bullets, code, place, table, text } from "./markdown.js";

/** Up to this many of a model's findings are each shown whole, as no two of them share a reason or a fix. */
const MAX_BLOCKS = 12;
const MIN_GROUP = 3;
const MAX_PLACES = 3;

export const RULES = new Map(REVIEW_RULES.map((rule) => [rule.name, rule]));

/** How much of a long group is shown, and where the rest is. */
interface Cut {
  readonly rows: number;
  rest(findings: readonly Shown[]): string;
}

/** Outside reviewers have no page to hold the rest. */
export function cutTo(rows: number, { say, pages }: ReportContext): Cut {
  const pageOf = new Map([...pages].map(([{ envelope }, page]) => [`${envelope.agent_id} ${envelope.anima}`, page]));
  const rest = (findings: readonly Shown[]) => {
    const holders = findings.flatMap(
      ({ sources: [source] = [] }) => pageOf.get(`${source?.agent_id} ${source?.anima}`) ?? [],
    );
    const links =
      listSome(
        [...new Set(holders)].map((page) => `[${code(page)}](${encodeURI(page)})`),
        5,
      ) || "`--json`";
    return say(
      `And ${findings.length} more: see ${links}.`,
      `ほか ${findings.length} 件は ${links} を参照してください。`,
    );
  };
  return { rows, rest };
}

/** Findings with their repeats grouped by rule: why and fix once, then a row for each. */
export function findingList(findings: readonly Shown[], say: Say, cut?: Cut): string[] {
  const areFew = findings.filter(({ origin }) => origin === "model").length <= MAX_BLOCKS;
  const groups = groupBy(findings, (it) => (it.origin === "model" && areFew ? it : kindOf(it)));
  const shown = [...groups.values()].flatMap((group) =>
    group.length < MIN_GROUP ? group.map((it) => findingBlock(it, say)) : groupBlock(group, say, cut),
  );
  return shown.length > 0 ? shown : [none(say)];
}

/** The fix that holds for all of these: their own if they agree, or else their rule's. */
export function sharedFix([first, ...others]: readonly [Shown, ...Shown[]], say: Say): string | undefined {
  if (others.every(({ fix }) => fix === first.fix)) return first.fix;
  const rule = first.origin === "rule" ? RULES.get(first.rule) : undefined;
  return rule && say(...rule.fix);
}

function groupBlock(group: readonly [Shown, ...Shown[]], say: Say, cut: Cut | undefined): string {
  const [first] = group;
  const rule = first.origin === "rule" ? RULES.get(first.rule) : undefined;
  const fix = sharedFix(group, say);
  const shown = group.slice(0, cut?.rows);
  const rest = group.slice(shown.length);
  // The words have a column of their own, so a rule's description need not quote them at length.
  const said = ({ origin, description }: Shown) => (origin === "rule" ? abridged(description, 160) : description);
  const rows = shown.map((it) => [
    text(it.id) + (it.id.startsWith(it.severity) ? "" : ` (${it.severity})`) + newMark(it, say),
    placesOf(it, say),
    text([said(it), fix === undefined ? it.fix : "", it.note ?? ""].filter(Boolean).join(" ")),
    code(wordsAtFault(it)),
    code(it.fingerprint ?? ""),
  ]);
  const many = say(`${group.length} findings`, `${group.length} 件`);
  return [
    `### ${text(kindOf(first))}: ${many}`,
    bullets([
      ...field("Source", distinct(group.flatMap(({ sources = [] }) => sources.map((it) => it.agent_id)))),
      ...field("Found by", `${foundBy(first, say)} (${distinct(group.map(({ category }) => category))})`),
      ...field("Why", text(rule ? say(...rule.why) : "")),
      ...field("Fix", text(fix ?? "")),
    ]),
    table(["ID", say("Place", "場所"), say("What is wrong", "内容"), say("Words", "該当箇所"), "Fingerprint"], rows),
    ...(cut && rest.length > 0 ? [cut.rest(rest)] : []),
  ].join("\n\n");
}

export function placesOf({ evidence, location = "", verified }: Shown, say: Say): string {
  const more = evidence.length - MAX_PLACES;
  // What failed its check is not linked: the file may not exist.
  const places = evidence
    .slice(0, MAX_PLACES)
    .map((it, i) => (verified ? place(it, i > 0 && it.path === evidence[i - 1]?.path) : code(`${it.path}:${it.line}`)));
  return places.join(", ") + (more > 0 ? say(` and ${more} more`, ` ほか ${more} 箇所`) : "") || code(location);
}
