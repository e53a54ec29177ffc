import type { BaselineUpdate } from "../../reduce/baseline.js";
import { type FeatureVerdict, isCounted } from "../../reduce/gate.js";
import type { Aggregate } from "../../reduce/result.js";
import { count, type Say } from "../../text/locale.js";
import { oneLine } from "../../text/strings.js";
import { headline, kindOf, newMark } from "../findings.js";
import { changesLine, featureRows, sinceLine, uncountedLine } from "../standing.js";
import { urgentFirst } from "../verdict.js";
import { columns } from "./tree.js";

const MAX_FINDINGS = 20;
const MAX_FEATURES = 10;

/** What stands under the verdict: the findings to mend first, each feature's verdict, and what has changed. */
export function reviewText(result: Aggregate & { readonly baseline?: BaselineUpdate }, say: Say): string[] {
  const { findings, features = [], changes, since, baseline } = result;
  if (since?.changed.length === 0 && findings.length === 0) return [`  ${oneLine(sinceLine(since, say))}`];
  const counted = urgentFirst(findings.filter(isCounted), result).map(({ finding }) => finding);
  const listed = counted.slice(0, MAX_FINDINGS).map((finding) => {
    const [place] = finding.evidence;
    return [
      finding.id,
      place ? `${place.path}:${place.line}` : (finding.location ?? ""),
      `${headline(finding, 100)}${changes?.last_run ? newMark(finding, say) : ""}  [${kindOf(finding)}]`,
    ];
  });
  const more = counted.length - listed.length;
  const [first] = counted;
  const paragraphs = [
    [...columns(listed), ...(more > 0 ? [say(`and ${more} more`, `ほか ${more} 件`)] : [])],
    featureLines(features, say),
    [
      ...(since ? [oneLine(sinceLine(since, say))] : []),
      ...(changes && changes.new + changes.fixed + changes.unchanged > 0 ? [changesLine(changes, say)] : []),
      ...uncountedLine(findings, say),
      ...(baseline ? [oneLine(baselineLine(baseline, say))] : []),
      ...(first && changes ? [howToAccept(first.id, !since, say)] : []),
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, i) => [...(i > 0 ? [""] : []), ...lines.map((line) => `  ${line}`)]);
}

/** Of many features, only those with a finding get a row. */
function featureLines(features: readonly FeatureVerdict[], say: Say): string[] {
  const faulty = features.filter((it) => it.p0_count + it.p1_count + it.p2_count > 0).length;
  const max = Math.min(MAX_FEATURES, features.length > MAX_FEATURES ? faulty : features.length);
  if (features.length < 2 || max === 0) return [];
  const { head, rows, more } = featureRows(features, max, say);
  const cells = rows.map(({ name, counts, verdict }) => [verdict, ...counts, name]);
  return [...columns([["", "P0", "P1", "P2", head[0] ?? ""], ...cells]), ...more];
}

function howToAccept(id: string, offersBaseline: boolean, say: Say): string {
  const one = say(
    `To accept one: animaworks waive ${id} --reason TEXT`,
    `1 件を免除するには: animaworks waive ${id} --reason 理由`,
  );
  const all = say(
    "; all: animaworks review --update-baseline",
    "（すべて受け入れるには: animaworks review --update-baseline）",
  );
  return offersBaseline ? one + all : one;
}

function baselineLine({ path, added, removed, total }: BaselineUpdate, say: Say): string {
  return say(
    `Updated ${path}: ${added} added, ${removed} removed, ${count(total, "finding")} in all. Commit it.`,
    `${path} を更新しました（追加 ${added} 件、削除 ${removed} 件、計 ${total} 件）。コミットしてください。`,
  );
}
