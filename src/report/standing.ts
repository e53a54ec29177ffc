import type { Changes, Since } from "../reduce/changes.js";
import type { FeatureVerdict } from "../reduce/gate.js";
import type { Finding } from "../reduce/shapes.js";
import { count, type Say } from "../text/locale.js";
import { clip } from "../text/strings.js";

/** Where a review stands, in sentences that the report, the terminal and CI share. All are plain text. */

export function changesLine(changes: Changes, say: Say): string {
  const { last_run, fixed, unchanged } = changes;
  const counts = say(
    `${changes.new} new, ${fixed} fixed, ${unchanged} unchanged`,
    `新規 ${changes.new} 件、解消 ${fixed} 件、変化なし ${unchanged} 件`,
  );
  return last_run === null
    ? say(`First review here: ${counts}.`, `初回のレビュー: ${counts}`)
    : say(`Since the last review: ${counts}.`, `前回のレビューから: ${counts}`);
}

export function sinceLine({ ref, base, changed, left_out }: Since, say: Say): string {
  const start = `${clip(ref, 60)} (${base.slice(0, 7)})`;
  if (changed.length === 0)
    return say(`No requirement changed since ${start}.`, `${start} 以降、要件に変更はありません。`);
  const files = say(
    `${count(changed.length, "file")} changed since ${start}.`,
    `${start} 以降に変更されたファイルは ${changed.length} 件です。`,
  );
  const old = say(
    ` Left out: ${count(left_out, "older finding")} in untouched text.`,
    `変更のない箇所に以前からある指摘 ${left_out} 件は除きました。`,
  );
  return files + (left_out > 0 ? old : "");
}

/** "Not counted: 12 in the baseline, 1 waived." */
export function uncountedLine(findings: readonly Finding[], say: Say): string[] {
  const part = (is: (finding: Finding) => unknown, en: string, ja: string) => {
    const n = findings.filter(is).length;
    return n > 0 ? [say(`${n} ${en}`, `${ja} ${n} 件`)] : [];
  };
  const parts = [
    ...part((it) => it.suppressed === "baseline", "in the baseline", "ベースライン"),
    ...part((it) => it.suppressed === "waived", "waived", "免除"),
    ...part(
      (it) => !it.suppressed && (!it.verified || it.advisory || it.stale),
      "unverified, advisory or stale",
      "未検証・参考・未確認",
    ),
  ];
  return parts.length > 0 ? [say(`Not counted: ${parts.join(", ")}.`, `算入しない指摘: ${parts.join("、")}`)] : [];
}

/** The rows of a table of verdicts, the worst first, and a line for the features that do not fit. */
export function featureRows(features: readonly FeatureVerdict[], max: number, say: Say) {
  const worstFirst = features.toSorted(
    (a, b) =>
      Number(b.result === "reject") - Number(a.result === "reject") ||
      b.p0_count - a.p0_count ||
      b.p1_count - a.p1_count ||
      b.p2_count - a.p2_count,
  );
  const rest = worstFirst.slice(max);
  const rejected = rest.filter(({ result }) => result === "reject").length;
  const more = say(
    `and ${count(rest.length, "more feature")}, ${rejected || "none"} of them rejected`,
    `ほか ${rest.length} 機能（うち差し戻し ${rejected} 件）`,
  );
  return {
    head: [say("Feature", "機能"), "P0", "P1", "P2", say("Verdict", "判定")],
    rows: worstFirst.slice(0, max).map((it) => ({
      name: it.feature ?? say("(outside the requirements)", "（要件文書の外）"),
      counts: [it.p0_count, it.p1_count, it.p2_count].map(String),
      verdict: it.result.toUpperCase(),
    })),
    more: rest.length > 0 ? [more] : [],
  };
}
