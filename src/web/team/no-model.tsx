import { say } from "../lib/prefs.js";
import { Prose } from "../parts/prose.js";

export function NoModel() {
  const advice = say(
    "This needs a model, and none is named. Set `OPENAI_API_KEY`, then run `animaworks restart --model NAME`.",
    "これにはモデルが必要ですが、指定されていません。`OPENAI_API_KEY` を設定し、`animaworks restart --model NAME` を実行してください。",
  );
  return (
    <p class="aside">
      <Prose text={advice} />
    </p>
  );
}
