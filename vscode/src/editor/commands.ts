import * as vscode from "vscode";
import { wholeEvent } from "../client/events.js";
import { hasEnded } from "../client/project.js";
import { askedOf } from "../client/request.js";
import { inert, isDirect } from "../client/text.js";
import type { Board } from "./board.js";
import { type Folder, linkOf, pickFolder } from "./folder.js";
import type { Folders } from "./folders.js";
import type { Panels } from "./panel.js";
import type { Target } from "./rows.js";
import { startDaemon } from "./start.js";
import { showingErrors } from "./tell.js";

const { l10n, window } = vscode;
const EVENT_SCHEME = "animaworks-event";

export function offerCommands(folders: Folders, board: Board, panels: Panels): vscode.Disposable {
  const connectedFolder = async (given?: Folder) => {
    if (given ?? folders.connected.length > 0) return given ?? pickFolder(folders.connected);
    throw new Error(l10n.t("No AnimaWorks daemon is running in this workspace. Start one, and try again."));
  };
  /** Approves or rejects from the row, and asks first only for what a person must choose or see. */
  const decide = async ({ folder, run, request }: Target, approved: boolean) => {
    const asked = folder && run && request && (await askedOf(linkOf(folder), run, request));
    if (!asked) return;
    // A change must be seen first, and one stray click must not end a run.
    if (asked.kind === "promotion" || (asked.kind === "decision" && !approved))
      return panels.show({ folder, run }, request);
    const choices = (approved && asked.options?.map((option) => ({ label: inert(option, 200), option }))) || [];
    const placeHolder = inert(asked.description, 200);
    const choice = choices.length > 0 ? await window.showQuickPick(choices, { placeHolder }) : { option: undefined };
    if (choice) await folder.project.decide(linkOf(folder), run, request, { approved, option: choice.option });
  };

  const commands: Record<string, (target: Target) => unknown> = {
    async start({ folder }) {
      if (folders.all.length === 0) throw new Error(l10n.t("Open a project's folder first."));
      const absent = folders.all.filter(({ project }) => !project.link);
      const chosen = folder ?? (await pickFolder(absent.length > 0 ? absent : folders.all));
      if (chosen) await startDaemon(chosen);
    },
    refresh() {
      for (const { project } of folders.all) project.refresh();
    },
    selectRun: ({ folder, run }) => folder && run && board.select({ folder, run }),
    showOlderEvents: () => board.showOlder(),
    showRequest: ({ folder, run, request }) => folder && run && request && panels.show({ folder, run }, request),
    approve: (target) => decide(target, true),
    reject: (target) => decide(target, false),
    resume: ({ folder, run }) => folder && run && linkOf(folder).daemon.op("relaunch", { run }),
    async showEvent({ folder, run, event }) {
      if (!folder || !run || !event) return;
      const query = JSON.stringify([folder.project.root, run, event.id, event.timestamp]);
      const path = `/${event.type.replace(/[^\w.-]/g, "_").slice(0, 60)}.json`;
      await window.showTextDocument(vscode.Uri.from({ scheme: EVENT_SCHEME, path, query }), { preserveFocus: true });
    },
    async emergencyStop(target) {
      const { folder: given, run } = target.folder ? target : (board.shown ?? target);
      const folder = await connectedFolder(given);
      if (folder) await emergencyStop(folder, run);
    },
    async showDashboard(target) {
      const folder = await connectedFolder(target.folder);
      if (folder) await showDashboard(folder);
    },
  };

  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`animaworks.${name}`, (target?: Target) =>
        showingErrors(() => command(target ?? {})),
      ),
    ),
    vscode.workspace.registerTextDocumentContentProvider(EVENT_SCHEME, {
      async provideTextDocumentContent({ query }) {
        const [root, run, id, timestamp]: [string, string, string, string] = JSON.parse(query);
        const link = folders.all.find(({ project }) => project.root === root)?.project.link;
        const event = link && (await wholeEvent(link.daemon, run, { id, timestamp }).catch(() => undefined));
        if (event) return `${JSON.stringify(event, null, 2)}\n`;
        throw new Error(l10n.t("This event cannot be read: its run is gone, or the daemon is not running."));
      },
    }),
  );
}

async function emergencyStop(folder: Folder, run: string | undefined): Promise<void> {
  const open = folder.project.runs.filter((it) => !hasEnded(it));
  if (open.length === 0) {
    return void window.showInformationMessage(l10n.t("Every run in {0} has ended already.", inert(folder.name)));
  }
  const named = open.find(({ run_id }) => run_id === run);
  const [one, all] = [l10n.t("Stop this run"), l10n.t("Stop every run ({0})", open.length)];
  const choice = await window.showWarningMessage(
    named ? l10n.t('Stop "{0}"?', inert(named.goal, 120)) : l10n.t("Stop every run in {0}?", inert(folder.name)),
    {
      modal: true,
      detail: l10n.t("Open tasks fail and pending requests are rejected. A stopped run cannot be resumed."),
    },
    ...(named ? [one] : []),
    ...(named && open.length === 1 ? [] : [all]),
  );
  if (choice === undefined) return;
  const reason = "emergency stop from the editor";
  await linkOf(folder).daemon.op("abort", choice === one ? { run, reason } : { all: true, reason });
}

/** The token goes only to an address that the daemon would answer, never to a proxy in between. */
async function showDashboard(folder: Folder): Promise<void> {
  const { daemon } = linkOf(folder);
  const external = await vscode.env.asExternalUri(vscode.Uri.parse(daemon.url));
  if (isDirect(external.toString(true), daemon.port)) {
    await vscode.env.openExternal(external.with({ fragment: vscode.Uri.parse(daemon.dashboard).fragment }));
    return;
  }
  const message = l10n.t(
    "The daemon answers only on its own port, {0}, which this editor cannot forward as it is. Open the link on the daemon's machine, or after `ssh -L {0}:127.0.0.1:{0}`.",
    daemon.port,
  );
  if (await window.showWarningMessage(message, l10n.t("Copy link"))) {
    await vscode.env.clipboard.writeText(daemon.dashboard);
  }
}
