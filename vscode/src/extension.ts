import * as vscode from "vscode";
import { Board } from "./editor/board.js";
import { offerCommands } from "./editor/commands.js";
import { showFindings } from "./editor/diagnostics.js";
import { Filters } from "./editor/filters.js";
import { Folders } from "./editor/folders.js";
import { Panels } from "./editor/panel.js";
import { showVerdict } from "./editor/status.js";
import { showViews } from "./editor/views.js";

export function activate(context: vscode.ExtensionContext): void {
  // The manifest keeps it out of an untrusted workspace, but a user's setting can overrule the manifest.
  if (vscode.workspace.isTrusted) begin(context);
  else context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(() => begin(context)));
}

function begin({ subscriptions, workspaceState, extensionUri }: vscode.ExtensionContext): void {
  const folders = new Folders();
  const board = new Board(folders);
  const filters = new Filters(workspaceState);
  const panels = new Panels(folders, vscode.Uri.joinPath(extensionUri, "dist", "page"));
  subscriptions.push(
    folders,
    board,
    filters,
    panels,
    showViews(folders, board, filters),
    showFindings(folders),
    showVerdict(folders),
    offerCommands(folders, board, panels),
  );
}
