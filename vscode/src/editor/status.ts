import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { clip } from "../../../src/text/strings.js";
import type { Folder } from "./folder.js";
import type { Folders } from "./folders.js";

const { l10n } = vscode;

const VERDICTS = {
  pass: `$(pass) AnimaWorks: ${l10n.t("pass")}`,
  reject: `$(error) AnimaWorks: ${l10n.t("reject")}`,
  blocked: `$(warning) AnimaWorks: ${l10n.t("blocked")}`,
};

/** The verdict of the folder that is being edited. A workspace that has never used AnimaWorks gets no item. */
export function showVerdict(folders: Folders): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("animaworks.verdict", vscode.StatusBarAlignment.Left);
  item.name = "AnimaWorks";
  const draw = () => {
    const used = folders.all.filter(({ project }) => project.link || existsSync(join(project.root, ".work", "runs")));
    const edited = vscode.window.activeTextEditor?.document.uri;
    const root = edited && vscode.workspace.getWorkspaceFolder(edited)?.uri.fsPath;
    const folder = used.find(({ project }) => project.root === root) ?? folders.connected[0] ?? used[0];
    if (!folder) return item.hide();
    const { text, lines, command, needsPerson } = wordingOf(folder);
    item.text = text;
    item.tooltip = [folder.name, ...lines].flatMap((line) => (line ? clip(line, 400) : [])).join("\n");
    item.command = command;
    item.backgroundColor = needsPerson ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  };
  return vscode.Disposable.from(item, folders.onDidChange(draw), vscode.window.onDidChangeActiveTextEditor(draw));
}

function wordingOf({ project: { link, review, runs, fault } }: Folder) {
  const command = "workbench.view.extension.animaworks";
  if (!link) {
    const text = `$(debug-disconnect) AnimaWorks: ${l10n.t("no daemon")}`;
    return { text, lines: [fault, l10n.t("Findings are not shown until the daemon runs.")], command };
  }
  const gate = review?.gate_decision;
  const counts = [gate?.p0_count, gate?.p1_count, gate?.p2_count].flatMap((n, grade) => (n ? `${n} P${grade}` : []));
  const waiting = runs.filter(({ state }) => state === "waiting").length;
  const verdict = gate ? VERDICTS[gate.result] : `$(circle-large-outline) AnimaWorks: ${l10n.t("no review yet")}`;
  const parts = [verdict, counts.length > 0 && `(${counts.join(", ")})`, waiting > 0 && `$(bell-dot) ${waiting}`];
  const needsPerson = waiting > 0 || fault !== undefined;
  return {
    text: [...parts, fault && "$(alert)"].filter(Boolean).join(" "),
    lines: [
      fault,
      ...(review?.blockers.slice(0, 5) ?? []),
      waiting > 0 && l10n.t("Runs waiting for you: {0}", waiting),
    ],
    command: needsPerson || counts.length === 0 ? command : "workbench.actions.view.problems",
    needsPerson,
  };
}
