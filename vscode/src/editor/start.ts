import { once } from "node:events";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";
import * as vscode from "vscode";
import { errno } from "../../../src/errors.js";
import { isRecord, parseOrUndefined } from "../../../src/text/values.js";
import { inert } from "../client/text.js";
import type { Folder } from "./folder.js";

const { l10n } = vscode;

/** Runs `animaworks start` in the folder. The daemon outlives the editor, and is then found like any other. */
export async function startDaemon({ name, uri }: Folder): Promise<void> {
  const given: unknown = vscode.workspace.getConfiguration("animaworks", uri).get("command");
  const [program = "animaworks", ...args] = [given ?? []].flat().map(String);
  const title = l10n.t("Starting the AnimaWorks daemon in {0}…", inert(name));
  try {
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () =>
      run(program, [...args, "start", "--json"], uri.fsPath),
    );
  } catch (error) {
    if (errno(error) !== "ENOENT") throw error;
    const message = l10n.t('"{0}" was not found. Install AnimaWorks, or set the command that runs it.', inert(program));
    void vscode.window
      .showErrorMessage(message, l10n.t("Open settings"))
      .then((yes) => yes && vscode.commands.executeCommand("workbench.action.openSettings", "animaworks.command"));
  }
}

async function run(program: string, args: string[], cwd: string): Promise<void> {
  const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  const said = [child.stdout, child.stderr].map((stream) => (stream ? text(stream).catch(() => "") : ""));
  const [code] = await once(child, "close");
  if (code === 0) return;
  const [stdout = "", stderr = ""] = await Promise.all(said);
  const told = parseOrUndefined(stdout);
  const cause = isRecord(told) && isRecord(told.error) ? String(told.error.message) : stderr;
  throw new Error(l10n.t("The daemon did not start. {0}", cause || l10n.t("{0} ended with code {1}.", program, code)));
}
