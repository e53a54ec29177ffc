import * as vscode from "vscode";
import type { RunSummary } from "../../../src/ops/run-views.js";
import { clip, oneLine } from "../../../src/text/strings.js";
import { hasEnded } from "../client/project.js";
import { inert } from "../client/text.js";
import type { Board, Shown } from "./board.js";
import type { Filters } from "./filters.js";
import type { Folder } from "./folder.js";
import type { Folders } from "./folders.js";
import { eventRow, folderRow, olderRow, type Row, requestRow, runRow, taskRow } from "./rows.js";

const { l10n } = vscode;

interface Content {
  readonly rows: readonly Row[];
  /** How many rows its filter holds back. */
  readonly hidden?: number;
  /** The run that it follows. */
  readonly subject?: RunSummary;
  readonly fault?: string;
  readonly badge?: vscode.ViewBadge;
}

/** The four tree views. What an empty one says is in the manifest, under `viewsWelcome`. */
export function showViews(folders: Folders, board: Board, filters: Filters): vscode.Disposable {
  const runs = (): Content => {
    const listed = ({ project }: Folder) => project.runs.filter((run) => filters.showsDone("runs") || !hasEnded(run));
    const rowsOf = (folder: Folder) =>
      listed(folder).map((run) =>
        runRow(folder, run, board.shown?.folder === folder && board.shown.run === run.run_id),
      );
    const { all } = folders;
    const faults = all.flatMap(({ name, project: { fault } }) =>
      fault === undefined ? [] : all.length > 1 ? `${name}: ${fault}` : fault,
    );
    return {
      rows: all.length > 1 ? all.map((folder) => folderRow(folder, rowsOf(folder))) : all.flatMap(rowsOf),
      hidden: all.reduce((sum, folder) => sum + folder.project.runs.length - listed(folder).length, 0),
      fault: faults.join(" ") || undefined,
    };
  };
  const following = (contentOf: (shown: Shown) => Content) => (): Content =>
    board.shown ? { subject: board.shown.detail, ...contentOf(board.shown) } : { rows: [], fault: board.fault };
  const tasks = following((shown) => {
    const all = shown.detail.tasks;
    const listed = all.filter(
      ({ state }) => filters.showsDone("tasks") || (state !== "completed" && state !== "failed"),
    );
    return { rows: listed.map((task) => taskRow(shown, task)), hidden: all.length - listed.length };
  });
  const requests = following((shown) => {
    const all = shown.detail.requirements;
    const pending = all.filter(({ state }) => state === "pending");
    const listed = filters.showsDone("requests") ? all : pending;
    const value = hasEnded(shown.detail) ? 0 : pending.length;
    return {
      rows: listed.map((request) => requestRow(shown, request)),
      hidden: all.length - listed.length,
      badge: { value, tooltip: l10n.t("Pending approval requests: {0}", value) },
    };
  });
  const events = following((shown) => {
    const left = shown.detail.event_count - shown.events.length;
    return { rows: [...shown.events.map((event) => eventRow(shown, event)), ...(left > 0 ? [olderRow(left)] : [])] };
  });

  const announce = () => {
    void vscode.commands.executeCommand("setContext", "animaworks.state", stateOf(folders));
    void vscode.commands.executeCommand("setContext", "animaworks.hasRun", board.shown !== undefined);
  };
  announce();
  return vscode.Disposable.from(
    folders.onDidChange(announce),
    board.onDidChange(announce),
    tree("runs", runs, [folders.onDidChange, board.onDidChange, filters.onDidChange]),
    tree("tasks", tasks, [board.onDidChange, filters.onDidChange]),
    tree("requests", requests, [board.onDidChange, filters.onDidChange]),
    tree("events", events, [board.onDidChange]),
  );
}

function stateOf({ all, connected }: Folders): "noFolder" | "connected" | "looking" | "lost" | "absent" {
  if (all.length === 0) return "noFolder";
  if (connected.length > 0) return "connected";
  if (all.some(({ project }) => !project.hasLooked)) return "looking";
  return all.some(({ project }) => project.wasFound) ? "lost" : "absent";
}

function tree(name: string, contentOf: () => Content, changes: readonly vscode.Event<void>[]): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let rows: readonly Row[] = [];
  let followed: string | undefined;
  const view = vscode.window.createTreeView<Row>(`animaworks.${name}`, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => [...((row ? row.children : rows) ?? [])],
      // Asked only of a row that is revealed, and those are at the top level.
      getParent: () => undefined,
      getTreeItem: (row) => Object.assign(row.item(), { id: row.id }),
    },
  });
  const draw = () => {
    const { hidden = 0, subject, fault, badge, ...content } = contentOf();
    rows = content.rows;
    const notes = [hidden > 0 && l10n.t("{0} hidden", hidden), subject && clip(oneLine(subject.goal), 80)];
    view.description = notes.filter(Boolean).join(" · ");
    // A message takes the place of the welcome, and of its buttons, so the Runs view keeps a title button to start.
    view.message = fault && inert(fault);
    view.badge = badge ?? { value: 0, tooltip: "" };
    void vscode.commands.executeCommand("setContext", `animaworks.${name}.hides`, hidden > 0);
    changed.fire();
    // Another run begins at its top, not where the last was scrolled to.
    if (followed && subject?.run_id !== followed && rows[0] && view.visible) {
      view.reveal(rows[0], { select: false }).then(undefined, () => {});
    }
    followed = subject?.run_id;
  };
  draw();
  return vscode.Disposable.from(view, changed, ...changes.map((onChange) => onChange(draw)));
}
