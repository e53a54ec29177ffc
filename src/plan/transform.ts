import { randomUUID } from "node:crypto";
import type { Warn } from "../errors.js";
import { type Locale, type Say, sayIn } from "../text/locale.js";
import { isRecord } from "../text/values.js";
import { fieldsOf, isFilled, itemsOf, quote } from "./loose.js";
import { PROPOSAL_LISTS, type ProposalList, proposalFaults } from "./prefilter.js";
import type { Child, Diff } from "./shapes.js";

export interface TransformContext {
  readonly organizer_run_id: string;
  /** How often the report was asked for again. Defaults to 0. */
  readonly attempt_id?: number;
  readonly validNodeIds: Iterable<string>;
  readonly now?: () => Date;
  /** Must give a new UUID each time. */
  readonly newId?: () => string;
  /** The language of the warnings. */
  readonly locale?: Locale;
}

/** One diff per usable proposal: decompositions, then groupings, then relations. The others become warnings. */
export function transformOrganizerReportToDiffs(
  report: unknown,
  context: TransformContext,
): { diffs: Diff[]; warnings: string[] } {
  const { organizer_run_id, attempt_id, now = () => new Date(), newId = randomUUID } = context;
  const say = sayIn(context.locale ?? "en");
  if (!isRecord(report)) {
    return { diffs: [], warnings: [say("The report is not an object.", "レポートがオブジェクトではありません。")] };
  }
  const nodes = new Set(context.validNodeIds);
  const created_at = now().toISOString();
  const diffs: Diff[] = [];
  const warnings: string[] = [];
  for (const list of PROPOSAL_LISTS) {
    if (!Array.isArray(report[list])) {
      warnings.push(
        say(`${list} is missing or not a list; read as empty.`, `${list} が無いか配列でないため、空として扱いました。`),
      );
    }
    for (const [index, item] of itemsOf(report[list]).entries()) {
      const source_proposal = `${list}[${index}]`;
      const proposal = withTextIds(fieldsOf(item));
      const faults = proposalFaults(list, proposal, nodes, say);
      if (faults.length > 0) {
        warnings.push(
          say(
            `${source_proposal} was skipped: ${faults.join("; ")}.`,
            `${source_proposal} をスキップしました: ${faults.join("。")}。`,
          ),
        );
        continue;
      }
      const { rank } = proposal;
      const ranked = typeof rank === "number" && Number.isFinite(rank) ? { rank } : {};
      diffs.push({
        diff_id: newId(),
        ...changeOf(list, proposal, say, (warning) => warnings.push(`${source_proposal}: ${warning}`)),
        reason: String(proposal.reason),
        risk: null,
        generated_from: { organizer_run_id, attempt_id: attempt_id ?? 0, source_proposal, ...ranked },
        created_at,
      });
    }
  }
  return { diffs, warnings };
}

/** A plan imported with the id 7 knows it as "7". */
function withTextIds(proposal: Record<string, unknown>): Record<string, unknown> {
  const text = (id: unknown) => (typeof id === "number" ? String(id) : id);
  return {
    ...proposal,
    target_node_id: text(proposal.target_node_id),
    from_node_id: text(proposal.from_node_id),
    to_node_id: text(proposal.to_node_id),
    node_ids: itemsOf(proposal.node_ids).map(text),
  };
}

type Change<D = Diff> = D extends Diff ? Pick<D, "type" | "target_node_id" | "change"> : never;

/** The prefilter has passed the proposal, so each field named here is text. */
function changeOf(list: ProposalList, proposal: Record<string, unknown>, say: Say, warn: Warn): Change {
  switch (list) {
    case "decomposition_proposals": {
      const parent = String(proposal.target_node_id);
      const add_children = itemsOf(proposal.suggested_children).map((child) => childOf(fieldsOf(child), say, warn));
      return { type: "decomposition", target_node_id: parent, change: { parent_node_id: parent, add_children } };
    }
    case "grouping_proposals": {
      const node_ids = itemsOf(proposal.node_ids).map(String);
      const change = { group_label: String(proposal.group_label), node_ids };
      return { type: "grouping", target_node_id: String(node_ids[0]), change };
    }
    case "relation_proposals": {
      const from_node_id = String(proposal.from_node_id);
      const rest = { to_node_id: String(proposal.to_node_id), relation_type: String(proposal.relation_type) };
      return { type: "relation", target_node_id: from_node_id, change: { action: "add", from_node_id, ...rest } };
    }
  }
}

function childOf(fields: Record<string, unknown>, say: Say, warn: Warn): Child {
  const { title, context, suggested_status: status, temp_id } = fields;
  const child: Child = { title: String(title), context: String(context) };
  if (typeof status === "string" || status === null) child.suggested_status = status;
  else if (status !== undefined) {
    warn(
      say(
        `suggested_status ${quote(status)} is not text and was left out.`,
        `suggested_status ${quote(status)} は文字列でないため省きました。`,
      ),
    );
  }
  if (isFilled(temp_id)) child.temp_id = temp_id;
  return child;
}
