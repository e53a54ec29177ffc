import type * as z from "zod";
import { count, type Say } from "../../text/locale.js";
import { oneLine } from "../../text/strings.js";
import type { Authorship } from "../authored.js";
import { columns } from "./tree.js";

type Told = z.infer<typeof Authorship>;
type Request = Told["requests"][number];

/** Marked, so that no line of a model's can pass for one of ours. */
function changeText(change: string, most: number): string[] {
  const lines = change.trimEnd().split("\n");
  return [...lines.slice(0, most).map((line) => `│ ${line}`), ...(lines.length > most ? ["│ …"] : [])];
}

export function requestText({ description, options }: Request, say: Say): string[] {
  const [first = "", ...rest] = description.split("\n").map(oneLine);
  const choices = options.map(
    (it, i) => `  ${i + 1}. ${oneLine(it)}${i === 0 ? say(" (recommended)", "（推奨）") : ""}`,
  );
  return [first, ...rest.map((line) => `  ${line}`), ...choices];
}

/** What a person should have read before they answer. */
export function groundsText({ requests: [first], draft }: Told, say: Say, most = Number.POSITIVE_INFINITY): string[] {
  const { understood, change, assumptions } = draft;
  return [
    first?.kind === "question" && understood
      ? [`${say("Understood so far", "ここまでの理解")}: ${oneLine(understood)}`]
      : [],
    first?.kind === "promotion" ? changeText(change, most) : [],
    assumptions.length > 0
      ? [say("Assumed, not confirmed:", "仮定（未確認）:"), ...assumptions.map((it) => `  ${oneLine(it)}`)]
      : [],
  ].flatMap((lines) => (lines.length > 0 ? [...lines, ""] : []));
}

const MAX_CHANGE_LINES = 200;

/** What became of a draft, or what it waits for and how to give that. */
export function authoredText({ requests, draft }: Told, say: Say): string[] {
  const { send_backs: rounds, paths, promoted } = draft;
  const [first] = requests;
  const files = oneLine(paths.join(", "));
  const ending = promoted
    ? say(`Wrote ${files}.`, `${files} に書き込みました。`)
    : say("Nothing was written to the project.", "プロジェクトには何も書き込んでいません。");
  return [
    ...groundsText({ requests, draft }, say, MAX_CHANGE_LINES),
    ...(rounds > 0
      ? [say(`The draft was sent back ${count(rounds, "time")}.`, `下書きは ${rounds} 回差し戻されました。`)]
      : []),
    ...(first
      ? [...requests.flatMap((request) => [...requestText(request, say), ""]), ...nextSteps(first, say)]
      : [ending]),
  ];
}

function nextSteps({ id, kind, description }: Request, say: Say): string[] {
  const steps = {
    question: [
      [
        `answer ${description.split(":")[0]} 1`,
        say("choose an option, or give your own words", "番号か、自由な文で答える"),
      ],
      ["resume --yes", say("take the recommendations as assumptions", "推奨案を仮定として採用する")],
    ],
    decision: [
      [`approve ${id} --option retry --comment "…"`, say("try again", "やり直す")],
      [`approve ${id} --option accept`, say("go on with the findings", "指摘を残したまま進む")],
      [`reject ${id}`, say("give it up", "取りやめる")],
    ],
    promotion: [
      [`approve ${id}`, say("write it", "書き込む")],
      [
        `reject ${id} --comment "…"`,
        say("send it back; with no comment, give it up", "差し戻す（コメントなしなら取りやめる）"),
      ],
    ],
  }[kind];
  return [
    kind === "question"
      ? say(
          "WAITING. Answer in 03_questions.md or as below, then run `animaworks resume`.",
          "WAITING: 03_questions.md か次のコマンドで回答し、`animaworks resume` を実行してください。",
        )
      : say(
          "WAITING. Decide as below, then run `animaworks resume`.",
          "WAITING: 次のいずれかで判断し、`animaworks resume` を実行してください。",
        ),
    ...columns(steps.map(([command, effect = ""]) => [`animaworks ${command}`, effect])).map((line) => `  ${line}`),
  ];
}
