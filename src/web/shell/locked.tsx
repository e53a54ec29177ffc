import { useState } from "preact/hooks";
import { token } from "../lib/api.js";
import { say } from "../lib/prefs.js";
import { tokenIn } from "../lib/route.js";
import { submitted } from "../lib/submit.js";
import { Prose } from "../parts/prose.js";
import { Switches } from "./switches.js";

export function Locked({ isStale }: { isStale: boolean }) {
  const [text, setText] = useState("");
  const [isWrong, setWrong] = useState(false);
  const open = () => {
    const given = tokenIn(text);
    setWrong(given === undefined || given === token.value);
    if (given) token.set(given);
  };
  const cause = isStale
    ? say("The daemon takes a new token each time it starts.", "デーモンは起動のたびに新しいトークンを発行します。")
    : say(
        "The dashboard opens only with the daemon's token.",
        "ダッシュボードを開くにはデーモンのトークンが必要です。",
      );
  const advice = say(
    "Run `animaworks start` in the project. Open the link that it prints, or paste it here.",
    "プロジェクトで `animaworks start` を実行し、表示されたリンクを開くか、ここに貼り付けてください。",
  );
  return (
    <main class="locked">
      <img src="/icon.svg" alt="AnimaWorks" width="44" height="44" />
      <h1>
        {isStale
          ? say("This link has expired", "このリンクは期限切れです")
          : say("This page needs its link", "リンクから開いてください")}
      </h1>
      <p>
        {cause} <Prose text={advice} />
      </p>
      <form class="row" onSubmit={submitted(open)}>
        <input
          aria-label={say("Link", "リンク")}
          placeholder={`${location.origin}/#token=…`}
          autocomplete="off"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          {say("Open", "開く")}
        </button>
      </form>
      <p role="alert" class="bad">
        {isWrong && say("That is not a new link with a token.", "新しいトークンを含むリンクではありません。")}
      </p>
      <Switches />
    </main>
  );
}
