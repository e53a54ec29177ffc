import { EXIT } from "../../errors.js";
import type { LogEvent } from "../../log/event.js";
import { runOperations } from "../../ops/run-table.js";
import { summaryOf } from "../../report/events.js";
import { usageText } from "../../report/terminal/result.js";
import { columns } from "../../report/terminal/tree.js";
import { storyMermaid, storyTree } from "../../report/why.js";
import { count } from "../../text/locale.js";
import { clip, oneLine } from "../../text/strings.js";
import { print } from "../output.js";
import { spendTable } from "./spend.js";
import { view } from "./view.js";

function eventLine(event: LogEvent): string {
  const { timestamp, id, actor, type } = event;
  return oneLine(
    `${timestamp.slice(11, 19)}  ${id}  ${actor.padEnd(12)}  ${type.padEnd(17)}  ${clip(summaryOf(event), 100)}`,
  );
}

export const runs = view(runOperations.runs, {
  text: ({ runs }) =>
    runs.length === 0
      ? ["No run yet. Start one with `animaworks run`."]
      : columns([
          ["RUN", "STARTED (UTC)", "STATE", "VERDICT", "GOAL"],
          ...runs.map((run) => [
            run.run_id,
            run.started_at.slice(0, 19).replace("T", " "),
            run.state,
            run.verdict ?? "-",
            run.goal,
          ]),
        ]),
});

export const status = view(runOperations.status, {
  text(run, say) {
    const { running, pid, url, error } = run.daemon;
    const daemon = [
      ["Daemon", running ? `running as process ${pid}, at ${url}` : "not running"],
      ...(error ? [["", `✗ ${error}`]] : []),
    ];
    if (run.run_id === null) return columns([...daemon, ["Run", "none yet. Start one with `animaworks run`."]]);
    const tasks = Object.entries(run.tasks).filter(([, list]) => list.length > 0);
    const undone = tasks.flatMap(([state, list]) =>
      state === "completed" ? [] : list.map((task) => ({ ...task, state })),
    );
    const canResume = ["interrupted", "blocked", "waiting"].includes(run.state);
    return columns([
      ...daemon,
      ["Run", run.run_id],
      ["Goal", run.goal],
      ["State", [run.state, run.verdict !== run.state && run.verdict, run.message].filter(Boolean).join(": ")],
      ...(run.refreshed
        ? [["Now", `${run.refreshed.verdict ?? "not yet judged"}, by the daemon's refresh ${run.refreshed.run_id}`]]
        : []),
      ["Tasks", tasks.map(([state, list]) => `${list.length} ${state}`).join(", ") || "none"],
      ...undone
        .slice(0, 20)
        .map((task) => ["", `${task.state}: ${task.title} (${task.assignee ?? "nobody"}) ${task.error ?? ""}`]),
      ...(undone.length > 20 ? [["", `and ${undone.length - 20} more`]] : []),
      ...run.pending_requirements.map(({ id, description, options }) => [
        "Asks",
        `${id} ${description} ${options?.join(" / ") ?? ""}`,
      ]),
      ["Spend", usageText(run.usage, say)],
      ...(run.pending_requirements.length > 0 ? [["Next", "`animaworks approve ID` or `reject ID` answers it."]] : []),
      ...(canResume ? [["Next", `\`animaworks resume ${run.run_id}\` continues it.`]] : []),
    ]);
  },
});

export const cost = view(runOperations.cost, {
  text: ({ run_id, rows, usage, estimated_calls, unanswered }, say) => [
    ...spendTable(rows, say),
    `Run ${run_id}: ${usageText(usage, say)}`,
    ...(estimated_calls > 0
      ? [`The tokens of ${count(estimated_calls, "call")} are estimated, as the server told none.`]
      : []),
    ...(unanswered.calls > 0
      ? [
          `${count(unanswered.calls, "more request")} got no answer, and may have been billed (about ${unanswered.tokens} tokens).`,
        ]
      : []),
  ],
});

export const abort = view(runOperations.abort, {
  text: ({ aborted }) => (aborted.length > 0 ? aborted.map((id) => `Aborted run ${id}.`) : ["No run is open."]),
});

export const prune = view(runOperations.prune, {
  text: ({ removed, kept, cache_entries }, _say, flags) => [
    `${flags.dryRun ? "Would remove" : "Removed"} ${count(removed.length, "run")} and ${count(cache_entries, "cache entry", "cache entries")}, keeping ${count(kept.length, "run")}.`,
  ],
});

export const log = view(runOperations.log, {
  live: { onEvent: (event) => print(process.stdout, [eventLine(event)]) },
  text: ({ events }, _say, { follow }) => (follow ? [] : events.map(eventLine)),
});

export const verify = view(runOperations.verify, {
  text: ({ logs }) =>
    logs.length === 0
      ? ["There is no log to verify."]
      : logs.flatMap(({ path, events, error, hash, warnings }) => [
          oneLine(
            error
              ? `BROKEN  ${path}:${error.line}: ${error.reason}.`
              : `OK  ${path}: ${count(events, "event")}, ending in ${hash}`,
          ),
          ...warnings.map((warning) => `    ${warning}`),
        ]),
  exit: ({ ok }) => (ok ? EXIT.ok : EXIT.rejected),
});

export const why = view(runOperations.why, {
  text: ({ event_id, story, truncated, omitted }, _say, { format }) =>
    format === "mermaid"
      ? storyMermaid(event_id, story)
      : [
          ...storyTree(event_id, story),
          ...(omitted > 0 ? [`(Not drawn: ${count(omitted, "more event")}. --json lists every id.)`] : []),
          ...(truncated ? ["(More lies beyond --max-depth.)"] : []),
        ],
});
