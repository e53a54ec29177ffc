import { attempt } from "../../../errors.js";
import type { LogEvent } from "../../../log/event.js";
import { text } from "../../../run/state.js";
import type { Pulse } from "../../view-shapes.js";
import type { Shelf } from "../served/shelf.js";

/** An event without its payload, which may be megabytes long. */
export function pulseOf(shelf: Shelf, event: LogEvent): Pulse {
  const { id, type, run_id } = event;
  const hop = hopOf(shelf, event);
  return { id, type, run_id, ...(hop && hop.from !== hop.to && { hop }) };
}

function hopOf(shelf: Shelf, { type, actor, run_id, task_id, payload }: LogEvent): Pulse["hop"] {
  const hop = (kind: "task" | "result" | "mail", to?: string) => (to ? { from: actor, to, kind } : undefined);
  if (type === "mail.sent" || type === "mail.relayed") return hop("mail", text(payload.next));
  if (type === "task.assigned") return hop("task", text(payload.assignee));
  if (type !== "task.completed" || !run_id || !task_id) return undefined;
  return hop("result", attempt(() => shelf.index(shelf.find(run_id)).stints.handed.get(task_id))?.from);
}
