import type { Changes } from "../reduce/changes.js";
import type { Finding } from "../reduce/shapes.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { headline, kindOf } from "./findings.js";
import { placesOf } from "./groups.js";
import { code, table, text } from "./markdown.js";

/** The sections on findings that ask for no work: the fixed, the waived and those in the baseline. */

const MAX_ROWS = 30;

function capped(head: readonly string[], rows: readonly string[][], max: number, say: Say): string[] {
  const more = rows.length - max;
  const rest = say(`And ${more} more, which \`--json\` lists.`, `ほか ${more} 件は \`--json\` で確認できます。`);
  return [table(head, rows.slice(0, max)), ...(more > 0 ? [rest] : [])];
}

export function fixedSection(changes: Changes | undefined, say: Say): string[] {
  if (!changes?.fixed) return [];
  const head = [
    say("Severity", "重大度"),
    say("Rule", "ルール"),
    say("File", "ファイル"),
    say("What was wrong", "内容"),
  ];
  const rows = changes.fixed_findings.map((it) => [it.severity, text(it.rule), code(it.path), text(headline(it, 160))]);
  return ["## Fixed Since the Last Review", ...capped(head, rows, MAX_ROWS, say)];
}

export function waivedSection(findings: readonly Finding[], say: Say): string[] {
  const rows = findings
    .filter(({ suppressed }) => suppressed === "waived")
    .map((it) => [
      it.id,
      placesOf(it, say),
      text(`${kindOf(it)}: ${headline(it)}`),
      text(it.reason || say("(none given)", "（記載なし）")),
      code(it.fingerprint),
    ]);
  const head = ["ID", say("Place", "場所"), say("Finding", "指摘"), say("Reason", "理由"), "Fingerprint"];
  const why = say(
    "Each was accepted by a comment in the document or by `animaworks waive`. The gate does not count them.",
    "文書内のコメントか `animaworks waive` で免除された指摘です。ゲートには算入していません。",
  );
  return rows.length > 0 ? ["## Waived Findings", why, ...capped(head, rows, MAX_ROWS * 2, say)] : [];
}

export function baselineSection(findings: readonly Finding[], say: Say): string[] {
  const held = findings.filter(({ suppressed }) => suppressed === "baseline");
  const rows = [...groupBy(held, (it) => `${it.severity} ${kindOf(it)}`).values()].map((group) => [
    group[0].severity,
    text(kindOf(group[0])),
    String(group.length),
    placesOf({ ...group[0], evidence: group.flatMap(({ evidence }) => evidence.slice(0, 1)) }, say),
  ]);
  const head = [say("Severity", "重大度"), say("Rule", "ルール"), say("Count", "件数"), say("Places", "場所")];
  const why = say(
    "These were there when the baseline was last updated, so the gate does not count them. The reviewers' pages list each one.",
    "ベースラインの更新時からある指摘のため、ゲートには算入していません。個々の指摘は各 Reviewer のページにあります。",
  );
  return rows.length > 0 ? ["## Baseline Findings", why, table(head, rows)] : [];
}
