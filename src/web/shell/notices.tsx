import { link } from "../lib/api.js";
import { say } from "../lib/prefs.js";
import { Prose } from "../parts/prose.js";

export function Notices({ error }: { error: string | null | undefined }) {
  const lost = say(
    "What you see may be out of date. This page keeps trying. If the daemon has stopped, run `animaworks start`.",
    "表示が古い可能性があります。再接続を試みています。デーモンが停止している場合は `animaworks start` を実行してください。",
  );
  return (
    <div role="alert">
      {link.value === "lost" ? (
        <p class="notice bad">
          <b>{say("Disconnected from the daemon.", "デーモンとの接続が切れました。")}</b> <Prose text={lost} />
        </p>
      ) : (
        error && (
          <p class="notice warn">
            <Prose text={error} />
          </p>
        )
      )}
    </div>
  );
}
