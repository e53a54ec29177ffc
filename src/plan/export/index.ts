import type { Say } from "../../text/locale.js";
import { VERSION, VERSION_KEY } from "../formats/version.js";
import type { Plan } from "../shapes.js";
import { writeChecklist } from "./checklist.js";
import { writeFlowchart } from "./flowchart.js";
import type { ExportFormat } from "./names.js";
import { writeTable } from "./table.js";

const WRITERS: Record<ExportFormat, (plan: Plan, say: Say) => string> = {
  json: (plan) => `${JSON.stringify({ [VERSION_KEY]: VERSION, ...plan }, null, 2)}\n`,
  csv: writeTable,
  markdown: writeChecklist,
  mermaid: writeFlowchart,
};

/** The plan as a file's text. `parsePlan` reads all but Mermaid back. */
export function exportPlan(plan: Plan, format: ExportFormat, say: Say): string {
  return WRITERS[format](plan, say);
}
