import type { BaselineUpdate } from "../../reduce/baseline.js";
import { isCounted } from "../../reduce/gate.js";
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
  const verdicts = featureRows(features, MAX_FEATURES, say);
  const rows = verdicts.rows.map(({ name, counts, verdict }) => [verdict, ...counts, name]);
  const [first] = counted;
  const paragraphs = [
    [...columns(listed), ...(more > 0 ? [say(`and ${more} more`, `ほか ${more} 件`)] : [])],
    features.length > 1
      ? [...columns([["", "P0", "P1", "P2", verdicts.head[0] ?? ""], ...rows]), ...verdicts.more]
      : [],
    [
      ...(since ? [oneLine(sinceLine(since, say))] : []),
      ...(changes && (changes.last_run || findings.length > 0) ? [changesLine(changes, say)] : []),
      ...uncountedLine(findings, say),
      ...(baseline ? [oneLine(baselineLine(baseline, say))] : []),
      ...(first && changes
        ? [
            say(
              `To accept one: animaworks waive ${first.id} --reason TEXT. To accept all: animaworks review --update-baseline.`,
              `1 件を免除するには animaworks waive ${first.id} --reason 理由、すべて受け入れるには animaworks review --update-baseline を実行します。`,
            ),
          ]
        : []),
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, i) => [...(i > 0 ? [""] : []), ...lines.map((line) => `  ${line}`)]);
}

function baselineLine({ path, added, removed, total }: BaselineUpdate, say: Say): string {
  return say(
    `Updated ${path}: ${added} added, ${removed} removed, ${count(total, "finding")} in all. Commit it.`,
    `${path} を更新しました（追加 ${added} 件、削除 ${removed} 件、計 ${total} 件）。コミットしてください。`,
  );
}
