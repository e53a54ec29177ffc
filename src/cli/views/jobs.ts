import { EXIT } from "../../errors.js";
import { jobOperations } from "../../ops/job-table.js";
import type { OutputOf } from "../../ops/table.js";
import { withChanges } from "../../reduce/changes.js";
import { authoredText, requestText } from "../../report/terminal/authored.js";
import { diffsText } from "../../report/terminal/plan.js";
import { answerText, resultText, usageText } from "../../report/terminal/result.js";
import { rulesText } from "../../report/terminal/rules.js";
import { count } from "../../text/locale.js";
import { clip, oneLine } from "../../text/strings.js";
import { spendTable } from "./spend.js";
import { view, type Wording } from "./view.js";

export const result: Wording<OutputOf<"run">> = {
  text: ({ requests = [], draft, ...output }, say) => [
    ...(output.command === "organize" ? [...diffsText(output.diffs, say), ""] : []),
    ...resultText(withChanges(output), say),
    ...(draft ? ["", ...authoredText({ requests, draft }, say)] : []),
  ],
  exit: ({ status, gate_decision }) =>
    ({
      blocked: EXIT.blocked,
      needs_input: EXIT.waiting,
      ok: gate_decision?.result === "reject" ? EXIT.rejected : EXIT.ok,
    })[status],
};

export const run = view(jobOperations.run, result);

export const explore = view(jobOperations.explore, result);

export const review = view(jobOperations.review, result);

export const aggregate = view(jobOperations.aggregate, result);

export const organize = view(jobOperations.organize, result);

export const resume = view(jobOperations.resume, {
  ...result,
  text: (output, ...rest) => (output.tasks ? answerText(output, rest[0]) : result.text(output, ...rest)),
});

export const answer = view(jobOperations.answer, {
  text: ({ run_id, answered, requests }, say) => [
    ...answered.map(({ question, answer }) => oneLine(`${question}: ${answer ?? say("undecided", "未定")}`)),
    ...(requests.length > 0
      ? [say("Still open:", "未回答:"), ...requests.flatMap((request) => requestText(request, say))]
      : [
          say(
            `All are answered. \`animaworks resume ${run_id}\` goes on.`,
            `すべて回答済みです。\`animaworks resume ${run_id}\` で続行します。`,
          ),
        ]),
  ],
  exit: ({ answered }) => (answered.length === 0 ? EXIT.waiting : EXIT.ok),
});

export const estimate = view(jobOperations.estimate, {
  text: ({ rows, estimate, cap }, say) =>
    rows.length === 0
      ? [
          say(
            "No model would be called, so the run would cost nothing.",
            "モデルは呼び出されないため、費用はかかりません。",
          ),
        ]
      : [
          ...spendTable(rows, say),
          `${say("Estimate, with an empty cache", "見積もり（キャッシュなしの場合）")}: ${usageText(estimate, say)}`,
          say(
            `The run stops at $${cap.usd} or ${cap.tokens} tokens. Nothing was spent.`,
            `上限は $${cap.usd} または ${cap.tokens} トークンです。今回は何も消費していません。`,
          ),
        ],
});

export const waive = view(jobOperations.waive, {
  text: ({ waived, fingerprint, severity, rule, path, description, baseline }, say) => [
    oneLine(`${fingerprint}  ${severity}  ${rule}  ${path}  ${clip(description, 160)}`),
    waived
      ? say(
          `Waived: the gate no longer counts it. Commit ${baseline}. \`animaworks waive ${fingerprint} --revoke\` takes it back.`,
          `免除しました。今後ゲートには算入しません。${baseline} をコミットしてください。\`animaworks waive ${fingerprint} --revoke\` で取り消せます。`,
        )
      : say(
          `The gate counts it again. Commit ${baseline}.`,
          `再びゲートに算入します。${baseline} をコミットしてください。`,
        ),
  ],
});

export const rules = view(jobOperations.rules, { text: ({ rules }, say) => rulesText(rules, say) });

export const spec = view(jobOperations.spec, {
  text: ({ documents }) =>
    documents.flatMap(({ path, format, stories, requirements }) => {
      const line = (it: { id: string | null; text: string; line: number }) =>
        `${it.line}: ${it.id ? `${it.id} ` : ""}${clip(it.text, 100)}`;
      return [
        oneLine(
          `${path} (${format}): ${count(stories.length, "story", "stories")}, ${count(requirements.length, "requirement")}`,
        ),
        ...stories.flatMap((story) => [
          `  ${oneLine(line(story))}`,
          ...story.criteria.map((it) => `    ${oneLine(line(it))}`),
        ]),
        ...requirements.map((it) => `  ${oneLine(line(it))}`),
      ];
    }),
});
