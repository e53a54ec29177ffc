import type { Output } from "../lib/api.js";
import { wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";

const choiceName = wordsFor({
  retry: ["Try again", "やり直す"],
  accept: ["Accept it with its findings", "指摘が残ったまま受け入れる"],
});

interface Props {
  readonly request: Output<"decisionList">["requests"][number];
  /** `undefined` for the person's own words. */
  readonly chosen: string | undefined;
  onChoose(option: string | undefined): void;
}

export function Options({ request: { id, kind, options }, chosen, onChoose }: Props) {
  const own = say("Something else, in my own words", "その他（自分の言葉で回答）");
  return (
    <fieldset class="options">
      <legend class="unseen">{say("Options", "選択肢")}</legend>
      {[...options, ...(kind === "question" ? [undefined] : [])].map((option, i) => (
        <label key={i}>
          <input type="radio" name={id} checked={option === chosen} onChange={() => onChoose(option)} />
          {option === undefined ? own : kind === "decision" ? choiceName(option) : option}
          {i === 0 && kind === "question" && <span class="quiet">{say("Recommended", "推奨")}</span>}
        </label>
      ))}
    </fieldset>
  );
}
