import { l10n, ThemeColor, ThemeIcon } from "vscode";

const [GOOD, BAD, HELD, BUSY] = ["testing.iconPassed", "testing.iconFailed", "list.warningForeground", "charts.blue"];

/** How each state of a run, a task or a request is worded and drawn. */
const STATES: Record<string, readonly [word: string, icon: string, color?: string]> = {
  running: [l10n.t("running"), "sync~spin", BUSY],
  in_progress: [l10n.t("in progress"), "sync~spin", BUSY],
  waiting: [l10n.t("waiting for you"), "bell-dot", HELD],
  pending: [l10n.t("pending"), "circle-large-outline"],
  undecided: [l10n.t("pending"), "question", HELD],
  blocked: [l10n.t("blocked"), "warning", HELD],
  interrupted: [l10n.t("interrupted"), "debug-pause", HELD],
  completed: [l10n.t("completed"), "pass", GOOD],
  approved: [l10n.t("approved"), "pass", GOOD],
  failed: [l10n.t("failed"), "error", BAD],
  rejected: [l10n.t("rejected"), "circle-slash", BAD],
  aborted: [l10n.t("aborted"), "stop-circle", BAD],
};

/** A later daemon may know more states, and those are shown as they are. */
export function lookOf(state: string): { word: string; icon: ThemeIcon } {
  const [word, icon, color] = STATES[state] ?? [state, "circle-small"];
  return { word, icon: new ThemeIcon(icon, color === undefined ? undefined : new ThemeColor(color)) };
}

const EVENT_ICONS = new Map([
  ["run", "play-circle"],
  ["task", "checklist"],
  ["requirement", "question"],
  ["llm", "comment-discussion"],
  ["finding", "search"],
  ["gate", "law"],
  ["report", "file"],
  ["system", "pulse"],
]);

export function eventIcon(type: string): ThemeIcon {
  const [family = "", what = ""] = type.split(".");
  const isBad = ["failed", "error", "emergency_stop", "rejected"].includes(what);
  return new ThemeIcon(EVENT_ICONS.get(family) ?? "circle-small", isBad ? new ThemeColor(BAD) : undefined);
}
