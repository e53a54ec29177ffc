import type { OutputOf } from "../../ops/table.js";
import { dollars } from "../../report/terminal/result.js";
import { columns } from "../../report/terminal/tree.js";
import type { Say } from "../../text/locale.js";

export function spendTable(rows: OutputOf<"cost">["rows"], say: Say): string[] {
  const body = rows.map((row) => [
    row.anima,
    row.model,
    ...[row.calls, row.cached, row.input_tokens, row.output_tokens].map(String),
    dollars(row.usd, say),
  ]);
  return rows.length > 0 ? [...columns([["ANIMA", "MODEL", "CALLS", "CACHED", "IN", "OUT", "COST"], ...body]), ""] : [];
}
