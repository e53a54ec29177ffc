import { figure } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { Prose } from "../parts/prose.js";
import { type FindingList, valueName, verdictName } from "./words.js";

export function Verdict({ review }: { review: NonNullable<FindingList["review"]> }) {
  const {
    gate,
    advice,
    features: { all, rejected },
    blockers,
    models,
    changes,
    run_id,
  } = review;
  const sentence = {
    pass: say("The requirements pass the gate", "要件はゲートを通過しました"),
    reject: say(`Not ready: ${advice}`, `${advice}`),
    blocked: say("The review could not be finished", "レビューを完了できませんでした"),
  }[gate.result];

  const notes = [
    models.length > 0
      ? say(`By the rules and ${models.join(", ")}.`, `ルールと ${models.join("、")} によるレビューです。`)
      : say(
          "By the rules alone: no model has judged what the requirements mean.",
          "ルールのみによるレビューです。要件の意味はモデルで判断していません。",
        ),
    changes &&
      say(
        `Since the last review: ${figure(changes.new)} new, ${figure(changes.fixed)} fixed.`,
        `前回から新規 ${figure(changes.new)} 件、解消 ${figure(changes.fixed)} 件。`,
      ),
    all > 1 &&
      rejected > 0 &&
      say(`Rejected: ${rejected} of ${all} features.`, `${all} 機能のうち ${rejected} 件が差し戻しです。`),
  ];
  const counts = [gate.p0_count, gate.p1_count, gate.p2_count];
  const hasResult = gate.result !== "blocked" || counts.some(Boolean);
  return (
    <section class="verdict sheet" aria-label={say("Verdict", "判定")}>
      <p class={`seal ${gate.result}`}>{verdictName(gate.result)}</p>
      <div class="ruling">
        <h2>{sentence}</h2>
        {blockers.slice(0, 3).map((text) => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
        {hasResult && <p class="quiet">{notes.filter(Boolean).join(say(" ", ""))}</p>}
        <p class="wrap">
          <a href={hrefOf("reports", "07_review_unified.md", { run: run_id })}>
            {say("Read the report", "レポートを読む")}
          </a>
          <a href={hrefOf("runs", run_id)}>{say("See the run", "実行を見る")}</a>
        </p>
      </div>
      {hasResult && (
        <dl class="figures">
          {counts.map((n, i) => (
            <div key={i} class={n > 0 ? `P${i}` : ""}>
              <dt>{valueName(`P${i}`)}</dt>
              <dd>{figure(n)}</dd>
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}
