import { chosenLocale, locale, say, theme } from "../lib/prefs.js";

export function Switches() {
  const other = locale() === "ja" ? "en" : "ja";
  return (
    <div class="switches">
      <select
        aria-label={say("Theme", "テーマ")}
        value={theme.value ?? ""}
        onChange={(event) => theme.set(event.currentTarget.value || null)}
      >
        <option value="">{say("System theme", "自動テーマ")}</option>
        <option value="light">{say("Light", "ライト")}</option>
        <option value="dark">{say("Dark", "ダーク")}</option>
      </select>
      <button type="button" lang={other} onClick={() => chosenLocale.set(other)}>
        {say("日本語", "English")}
      </button>
    </div>
  );
}
