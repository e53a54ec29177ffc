import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { Project } from "../client/project.js";
import type { Folder } from "./folder.js";
import { startDaemon } from "./start.js";
import { showError, showingErrors } from "./tell.js";

/** Each folder of the workspace is a project, with a daemon of its own or none. */
export class Folders implements vscode.Disposable {
  all: readonly Folder[] = [];
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #watching = vscode.workspace.onDidChangeWorkspaceFolders(() => this.#match());

  constructor() {
    this.#match();
  }

  get connected(): Folder[] {
    return this.all.filter(({ project }) => project.link);
  }

  dispose(): void {
    this.#watching.dispose();
    for (const { project } of this.all) project.dispose();
  }

  #match(): void {
    const known = this.all;
    this.all = (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === "file")
      .map((folder) => known.find(({ project }) => project.root === folder.uri.fsPath) ?? this.#open(folder));
    for (const folder of known) if (!this.all.includes(folder)) folder.project.dispose();
    this.#changed.fire();
  }

  #open({ name, uri }: vscode.WorkspaceFolder): Folder {
    // Only on opening: a daemon that a person has stopped stays stopped.
    let mayStart =
      vscode.workspace.getConfiguration("animaworks", uri).get("autoStart") === true &&
      existsSync(join(uri.fsPath, ".work", "runs"));
    const changed = () => {
      if (mayStart && !folder.project.link) void showingErrors(() => startDaemon(folder));
      mayStart = false;
      this.#changed.fire();
    };
    const folder: Folder = { name, uri, project: new Project(uri.fsPath, { changed, failed: showError }) };
    return folder;
  }
}
