import * as vscode from "vscode";
import type { Link } from "../client/locate.js";
import type { Project } from "../client/project.js";

export interface Folder {
  readonly name: string;
  readonly uri: vscode.Uri;
  readonly project: Project;
}

/** A run by its id, as a row or a panel may outlive what was last read of it. */
export interface RunRef {
  readonly folder: Folder;
  readonly run: string;
}

export function linkOf({ name, project }: Folder): Link {
  if (project.link) return project.link;
  throw new Error(vscode.l10n.t("The daemon of {0} is not running. Start it, and try again.", name));
}

/** Asks only if there is a choice. */
export async function pickFolder(folders: readonly Folder[]): Promise<Folder | undefined> {
  if (folders.length < 2) return folders[0];
  const items = folders.map((folder) => ({ label: folder.name, description: folder.uri.fsPath, folder }));
  return (await vscode.window.showQuickPick(items, { placeHolder: vscode.l10n.t("Which folder?") }))?.folder;
}
