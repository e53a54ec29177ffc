import { FEW_STATEMENTS, shortAmong } from "../checks/review/short.js";
import { blockingFindings, isCounted } from "../reduce/gate.js";
import { featureVerdicts, type Review } from "../reduce/settle.js";
import type { Fact, Finding, Severity } from "../reduce/shapes.js";
import type { Document } from "../spec/document.js";
import { groupBy } from "../text/collections.js";
import { andMore, count, type Say } from "../text/locale.js";
import { listSome } from "../text/strings.js";
import { baselineSection, fixedSection, waivedSection } from "./accepted.js";
import { appendix, conflictTable, header, notDone, questionList, type ReportContext, sourcesOf } from "./context.js";
import { coverageSection } from "./coverage.js";
import { headline, kindOf, withoutMarks } from "./findings.js";
import { cutTo, findingList } from "./groups.js";
import { blocks, bullets, table, text } from "./markdown.js";
import { featureSection, mendFirst } from "./overview.js";
import { changesLine, sinceLine, uncountedLine } from "./standing.js";
import { decisionOf, phaseName, phaseTask, urgentFirst } from "./verdict.js";

export interface ReviewScope {
  readonly documents: readonly Document[];
  /** How many files the reviewers of code judged. */
  readonly sourceFiles: number;
  /** What the explorers found, to which the requirements were compared. */
  readonly facts: readonly Fact[];
}

/** Up to this many findings need no overview. */
const FEW = 8;
/** Up to this many are all listed. Past it, each rule shows its first rows, and its reviewer's page has the rest. */
const SHORT_REPORT = 80;
const ROWS = { P0: 30, P1: 15, P2: 8 };

/** `07_review_unified.md`. The verdict and the next step come first. */
export function reviewReport(review: Review, scope: ReviewScope | undefined, report: ReportContext): string {
  const { say } = report;
  const { gate, thresholds, changes, since } = review;
  const findings = changes?.last_run ? review.findings : withoutMarks(review.findings);
  const blocking = gate.result === "reject" ? blockingFindings(findings, review) : [];
  const features = review.documents ? featureVerdicts(review) : [];
  const urgent = urgentFirst(findings.filter(isCounted), { features }).map(({ finding }) => finding);
  const open = findings.filter(({ suppressed }) => !suppressed);
  const cut = (rows: number) => (open.length > SHORT_REPORT ? cutTo(rows, report) : undefined);
  const counted = (severity: Severity) =>
    findingList(
      urgent.filter((it) => it.severity === severity),
      say,
      cut(ROWS[severity]),
    );
  const apart = (title: string, why: string, shown: readonly Finding[]) =>
    shown.length > 0 && [title, why, findingList(shown, say, cut(ROWS.P2))];
  // A row of a review that was not finished has passed nothing.
  const row = (severity: Severity) =>
    blocking.some((it) => it.severity === severity) ? "**FAIL**" : gate.result === "blocked" ? "–" : "PASS";
  const each = features.length > 1 ? say(", per feature", "（機能ごと）") : "";
  return blocks(
    "# Unified Review",
    header(report, sourcesOf(review), scopeLine(scope, say)),
    "## Gate Decision",
    `**Decision**: ${decisionOf(gate, say)}`,
    `**${say("Next", "次の一手")}**: ${nextStep(review, blocking, scope === undefined, say)}`,
    table(
      ["Severity", "Count", "Threshold", "Result"],
      [
        ["P0 (Blocker)", String(gate.p0_count), `${thresholds.p0} = veto${each}`, row("P0")],
        ["P1 (Major)", String(gate.p1_count), `${thresholds.p1} = reject${each}`, row("P1")],
        ["P2 (Minor)", String(gate.p2_count), "-", row("P2")],
      ],
    ),
    bullets([
      ...[
        ...(since ? [sinceLine(since, say)] : []),
        ...(changes ? [changesLine(changes, say)] : []),
        ...uncountedLine(findings, say),
      ].map(text),
      ...notDone(review, report),
      ...limitedRules(scope?.documents ?? [], say),
    ]),
    urgent.length > FEW && mendFirst(urgent, new Set(blocking), say),
    features.length > 1 && featureSection(features, say),
    `## P0 Issues (Blocker) - ${say("mend at once", "即時対応必須")}`,
    counted("P0"),
    `## P1 Issues (Major) - ${say(`${thresholds.p1} or more reject`, `${thresholds.p1} 件以上で差し戻し`)}${each}`,
    counted("P1"),
    `## P2 Issues (Minor) - ${say("to do", "要対応リスト")}`,
    counted("P2"),
    apart(
      "## Advisory Findings",
      say(
        "A model found these. The gate does not count them; each says why.",
        "モデルによる指摘です。ゲートには算入していません（理由は各項目に記載）。",
      ),
      open.filter((it) => it.verified && it.advisory && !it.stale),
    ),
    apart(
      "## Stale Findings",
      say(
        "A model found these in text that has since changed. They are not counted until a model reviews it again.",
        "モデルによる指摘ですが、引用箇所がその後変更されました。モデルが再びレビューするまで算入しません。",
      ),
      open.filter((it) => it.stale),
    ),
    apart(
      "## Unverified Findings",
      say(
        "Their evidence failed the check, so the gate does not count them.",
        "根拠を確認できなかったため、ゲートには算入していません。",
      ),
      findings.filter((it) => !it.verified),
    ),
    fixedSection(changes, say),
    waivedSection(findings, say),
    baselineSection(findings, say),
    "## Conflicts Resolved",
    conflictTable(review.conflicts, say),
    "## Recommended Return Phase",
    returnPhases(review, blocking, say),
    review.open_questions.length > 0 && ["## Open Questions", questionList(review.open_questions, say)],
    scope && coverageSection(scope.documents, scope.facts, say),
    "## Appendix: Raw Outputs",
    appendix(review, report),
  );
}

function limitedRules(documents: readonly Document[], say: Say): string[] {
  if (documents.every(shortAmong(documents))) return [];
  return [
    say(
      `Past ${FEW_STATEMENTS} statements some rules are too often wrong, so they were off or lowered here unless the config grades them. \`animaworks rules\` marks them "when long".`,
      `記述が ${FEW_STATEMENTS} 件を超えると誤りの増えるルールは、設定で重大度を指定しない限り、停止または格下げしています。対象は \`animaworks rules\` で確認できます。`,
    ),
  ];
}

function scopeLine(scope: ReviewScope | undefined, say: Say): string {
  if (!scope) return say("the given envelopes", "入力されたエンベロープ");
  const { documents, sourceFiles } = scope;
  const code = sourceFiles > 0 ? [say(count(sourceFiles, "source file"), `ソース ${sourceFiles} ファイル`)] : [];
  return (
    [...(documents.length > 0 ? [documentsLine(documents, say)] : []), ...code].join("; ") ||
    say("no requirements", "要件なし")
  );
}

function documentsLine(documents: readonly Document[], say: Say): string {
  const total = (of: (document: Document) => readonly unknown[]) =>
    documents.reduce((sum, it) => sum + of(it).length, 0);
  const [stories, statements] = [total((it) => it.stories), total((it) => it.requirements)];
  const criteria = total((it) => it.stories.flatMap((story) => story.criteria));
  const read = say(
    `${count(stories, "story", "stories")}, ${count(criteria, "criterion", "criteria")}, ${count(statements, "other requirement")}`,
    `ストーリー ${stories} 件、受け入れ基準 ${criteria} 件、その他の要件 ${statements} 件`,
  );
  return `${text(
    listSome(
      documents.map((it) => it.path),
      5,
    ),
  )} (${read})`;
}

function nextStep(
  { gate, findings, since }: Review,
  blocking: readonly Finding[],
  isOutside: boolean,
  say: Say,
): string {
  // Neither `resume` nor `review` would ask outside reviewers again.
  const again = (command: string) =>
    isOutside
      ? say(
          "run `animaworks aggregate` on the reviewers' new envelopes",
          "再レビューの結果を `animaworks aggregate` に渡してください",
        )
      : say(`run \`animaworks ${command}\``, `\`animaworks ${command}\` を実行してください`);
  if (gate.result === "blocked") {
    return say(
      `The review was not finished, so it cannot pass. Mend the cause below, then ${again("resume")}.`,
      `レビューが完了していないため合格にはできません。下記の原因を解消し、${again("resume")}。`,
    );
  }
  if (gate.result === "pass") {
    return gate.p0_count + gate.p1_count + gate.p2_count > 0
      ? say(
          "Nothing blocks the work. The findings below can be mended as you go.",
          "作業を止める指摘はありません。下記の指摘は順次対応してください。",
        )
      : findings.some(({ suppressed }) => suppressed) || since
        ? say("Nothing new was found to mend.", "新たに対応が必要な指摘はありません。")
        : say("Nothing was found to mend.", "対応が必要な指摘はありません。");
  }
  const ids = listSome(
    blocking.map((it) => it.id),
    8,
    andMore(say),
  );
  return say(`Mend ${ids} below, then ${again("review")}.`, `下記の ${ids} を修正し、${again("review")}。`);
}

function returnPhases({ gate }: Review, blocking: readonly Finding[], say: Say): string[] {
  const phase = gate.return_phase;
  if (phase === null) return [say("Nothing is sent back.", "差し戻しはありません。")];
  const first = blocking.find((finding) => finding.return_phase === phase)?.id;
  return [
    table(
      [say("Finding", "指摘内容"), say("Return to", "推奨戻り先")],
      [...groupBy(blocking, (it) => (blocking.length > FEW ? `${it.return_phase} ${kindOf(it)}` : it)).values()].map(
        ([finding, ...others]) => [
          text(
            others.length > 0
              ? `${finding.id}${say(` and ${others.length} more`, ` ほか ${others.length} 件`)}: ${kindOf(finding)}`
              : `${finding.id}: ${headline(finding, 80)}`,
          ),
          phaseName(finding.return_phase),
        ],
      ),
    ),
    say(
      `**Overall**: back to Phase ${phase}, the earliest that a blocking finding asks for (${first}): ${phaseTask(phase, say)}.`,
      `**総合判断**: Phase ${phase} へ差し戻し（${first} のため。${phaseTask(phase, say)}）`,
    ),
  ];
}
