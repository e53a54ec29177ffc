/** The rows of the four views. Labels and tooltips are plain strings, which the editor never reads as markdown. */
import { env, l10n, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";
import type { RunDetail, RunSummary } from "../../../src/ops/run-views.js";
import { clip, oneLine } from "../../../src/text/strings.js";
import type { EventLine } from "../client/events.js";
import { hasEnded } from "../client/project.js";
import type { Request } from "../client/request.js";
import type { Shown } from "./board.js";
import type { Folder, RunRef } from "./folder.js";
import { eventIcon, lookOf } from "./states.js";

/** What a command is given, whether by a click on the row or by one of its buttons. */
export interface Target extends Partial<RunRef> {
  readonly request?: string;
  readonly event?: Pick<EventLine, "id" | "type" | "timestamp">;
}

export interface Row extends Target {
  readonly id: string;
  readonly children?: readonly Row[];
  /** Made only when the editor asks for it. */
  item(): TreeItem;
}

type Parts = readonly (string | null | undefined | false)[];

const DAY = new Intl.DateTimeFormat(env.language, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});
const CLOCK = new Intl.DateTimeFormat(env.language, { timeStyle: "medium", hourCycle: "h23" });

function timeOf(timestamp: string, format = DAY): string {
  return Number.isNaN(Date.parse(timestamp)) ? timestamp : format.format(Date.parse(timestamp));
}

function itemOf(label: string, beside: Parts, tooltip: Parts, more: Partial<TreeItem>): TreeItem {
  return Object.assign(new TreeItem(clip(oneLine(label), 200)), more, {
    description: clip(oneLine(beside.filter(Boolean).join(" · ")), 200),
    tooltip: [label, ...tooltip].flatMap((line) => (line ? clip(line, 1000) : [])).join("\n"),
  });
}

const click = (name: string, target: Target) => ({ command: `animaworks.${name}`, title: "", arguments: [target] });

export function folderRow(folder: Folder, children: readonly Row[]): Row {
  const { link, fault } = folder.project;
  const item = () =>
    itemOf(folder.name, [!link && l10n.t("no daemon")], [folder.uri.fsPath, fault], {
      iconPath: new ThemeIcon(link ? "root-folder" : "debug-disconnect"),
      contextValue: link ? "folder.connected" : "folder.absent",
      collapsibleState: TreeItemCollapsibleState[children.length > 0 ? "Expanded" : "None"],
    });
  // Under one id, the editor would keep a row that was empty closed.
  return { id: `${folder.project.root}:${children.length > 0}`, folder, children, item };
}

export function runRow(folder: Folder, summary: RunSummary, isSelected: boolean): Row {
  const { run_id: run, goal, state, started_at, event_count } = summary;
  const item = () => {
    const { word, icon } = lookOf(state);
    // Most runs are completed, and only their times tell them apart.
    const about = [state !== "completed" && word, timeOf(started_at)];
    return itemOf(
      isSelected ? `● ${goal}` : goal,
      about,
      [`${word} · ${timeOf(started_at)}`, l10n.t("Events: {0}", event_count), run],
      {
        iconPath: icon,
        contextValue: hasEnded(summary) ? "run.ended" : state === "running" ? "run.running" : "run.paused",
        command: click("selectRun", { folder, run }),
      },
    );
  };
  return { id: `${folder.project.root}/${run}`, folder, run, item };
}

export function taskRow({ run }: RunRef, task: RunDetail["tasks"][number]): Row {
  const { task_id, title, state, progress, assignee, error } = task;
  const item = () => {
    const { word, icon } = lookOf(state);
    const about = [assignee, state === "in_progress" && progress > 0 ? `${progress}%` : word];
    return itemOf(title, about, [word, assignee, error, task_id], { iconPath: icon });
  };
  return { id: `${run}/${task_id}`, item };
}

export function requestRow({ folder, run, detail }: Shown, asked: Request): Row {
  const { requirement_id: request, description, state, options, selected_option, comment } = asked;
  const item = () => {
    const { word, icon } = lookOf(state === "pending" ? "undecided" : state);
    const listed = (options ?? []).slice(0, 10).map((option) => `${option === selected_option ? "●" : "○"} ${option}`);
    return itemOf(description, [state !== "pending" && word, selected_option], [word, ...listed, comment], {
      iconPath: icon,
      contextValue: state === "pending" && !hasEnded(detail) ? "request.open" : "request.closed",
      command: click("showRequest", { folder, run, request }),
    });
  };
  return { id: `${run}/${request}`, folder, run, request, item };
}

export function eventRow({ folder, run }: RunRef, { id, type, timestamp, actor, summary }: EventLine): Row {
  const item = () =>
    itemOf(type, [timeOf(timestamp, CLOCK), summary || actor], [summary, actor, timestamp, id], {
      iconPath: eventIcon(type),
      command: click("showEvent", { folder, run, event: { id, type, timestamp } }),
    });
  return { id: `${run}/${id}`, item };
}

export function olderRow(left: number): Row {
  const item = () =>
    itemOf(l10n.t("Show older events"), [l10n.t("{0} more", left.toLocaleString(env.language))], [], {
      iconPath: new ThemeIcon("ellipsis"),
      command: click("showOlderEvents", {}),
    });
  return { id: "older", item };
}
