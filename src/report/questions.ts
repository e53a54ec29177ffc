import type { Asked } from "../draft/questions.js";
import type { Say } from "../text/locale.js";
import { blocks, bullets, text } from "./markdown.js";

export const QUESTIONS = "03_questions.md";

/** The run that a questions file was written for, if it still says. */
export function runOfQuestions(file: string): string | undefined {
  return /<!-- ?run: (\w{1,40}) ?-->/i.exec(file)?.[1]?.toUpperCase();
}

/** The open questions as a form, then the answered ones. Under a question, our own words are only boxes and quotes. */
export function questionsForm(
  { goal, summary, asked }: { goal: string; summary: string; asked: readonly Asked[] },
  runId: string,
  say: Say,
): string {
  const open = asked.filter(({ answer }) => !answer);
  const form = ({ id, question, why, options }: Asked) => [
    `## ${id}: ${text(question)}`,
    why && `> ${text(why)}`,
    bullets([
      ...options.map((option, i) => `[ ] ${i + 1}. ${text(option)}${i === 0 ? say(" (recommended)", "（推奨）") : ""}`),
      `[ ] ${say("Undecided", "未定")}`,
    ]),
    say("Answer:", "回答:"),
  ];
  const told = ({ id, question, answer }: Asked) => {
    const said = answer?.text ? text(answer.text) : say("Undecided", "未定");
    return (
      answer && `> **${id}** ${text(question)}\n>\n> ${said}${answer.assumed ? say(" (assumed)", "（仮定）") : ""}`
    );
  };
  return blocks(
    `# ${say("Questions", "質問")}: ${text(goal)}`,
    `<!-- run: ${runId} -->`,
    open.length > 0 &&
      say(
        "Put an x in one box, or write your own words on the line below the boxes. Save the file, and run `animaworks resume`.",
        "選ぶ項目の角かっこに x を入れるか、回答欄に自由に書いてください。保存したら `animaworks resume` を実行します。",
      ),
    asked.length === 0 && say("The interviewer had nothing to ask.", "確認が必要な点はありませんでした。"),
    summary && `${say("**Understood so far:**", "**ここまでの理解:**")} ${text(summary)}`,
    open.map(form),
    open.length < asked.length && [`## ${say("Answered", "回答済み")}`, asked.map(told)],
  );
}
