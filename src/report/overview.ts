import type { FeatureVerdict } from "../reduce/gate.js";
import type { Finding } from "../reduce/shapes.js";
import { groupBy } from "../text/collections.js";
import { count, type Say } from "../text/locale.js";
import { byText } from "../text/strings.js";
import { kindOf } from "./findings.js";
import { sharedFix } from "./groups.js";
import { code, place, table, text } from "./markdown.js";
import { featureRows } from "./standing.js";

/** What a reader of a long review sees before any single finding. */

const MAX_STEPS = 7;
const MAX_FEATURES = 20;

/** One step for each rule: those that reject, then the heavier, then those that one habit would mend most of. */
export function mendFirst(findings: readonly Finding[], blocking: ReadonlySet<Finding>, say: Say): string[] {
  const steps = [...groupBy(findings, (it) => `${it.severity} ${kindOf(it)}`).values()]
    .map((group) => ({ group, rejecting: group.filter((it) => blocking.has(it)).length }))
    .sort(
      (a, b) =>
        Math.sign(b.rejecting) - Math.sign(a.rejecting) ||
        byText(a.group[0].severity, b.group[0].severity) ||
        b.group.length - a.group.length,
    );
  const lines = steps.slice(0, MAX_STEPS).map(({ group, rejecting }, i) => {
    const [first] = group;
    const many = say(count(group.length, "finding"), `${group.length} 件`);
    const rejects = rejecting > 0 ? say(`, **${rejecting} blocking**`, `、**うち差し戻しの原因 ${rejecting} 件**`) : "";
    const start = first.evidence[0] && place(first.evidence[0]);
    const from = start ? (group.length > 1 ? say(` Start at ${start}.`, ` 最初の箇所: ${start}`) : ` ${start}`) : "";
    return `${i + 1}. ${first.severity} ${code(kindOf(first))} (${many}${rejects}): ${text(sharedFix(group, say) ?? first.fix)}${from}`;
  });
  return ["## What to Mend First", lines.join("\n")];
}

export function featureSection(features: readonly FeatureVerdict[], say: Say): string[] {
  const { head, rows, more } = featureRows(features, MAX_FEATURES, say);
  const cells = rows.map(({ name, counts, verdict }) => [
    code(name),
    ...counts,
    verdict === "REJECT" ? "**REJECT**" : verdict,
  ]);
  return ["## Verdicts by Feature", table(head, cells), ...more.map((line) => `… ${line}`)];
}
