import * as z from "zod";
import { runOrganizeRules } from "../checks/organize/index.js";
import type { OrganizeInput } from "../checks/organize/rule.js";
import { checkOrganizerReport } from "../plan/report-check.js";
import { OrganizerReport, type PlanNode } from "../plan/shapes.js";
import { isCounted } from "../reduce/gate.js";
import { clip, sha256 } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { dataBlock, digestBlock, factLines, type ReplyShape } from "./brief.js";
import type { Assignment } from "./turn.js";

const SCHEMA = z.toJSONSchema(OrganizerReport);

export function hasProposals(data: unknown): boolean {
  return isRecord(data) && Object.keys(data).some((key) => key.endsWith("_proposals"));
}

/** What an organizer is asked to do. It is handed the plan and both swarms' merged output. */
export function organizing(input: OrganizeInput): Assignment<OrganizerReport, PlanNode, unknown> {
  const { plan, facts, findings, stories } = input;
  const digest = sha256(JSON.stringify([plan, stories, facts, findings]));
  const ids = plan.nodes.map((node) => node.id);
  const reply: ReplyShape<unknown> = {
    name: "organizer_report",
    schema: SCHEMA,
    read(data) {
      const errors = checkOrganizerReport(data as OrganizerReport, ids);
      // After the last try, the transform's prefilter keeps the proposals that are sound.
      return errors.length === 0 ? { value: data } : { errors, usable: hasProposals(data) ? data : undefined };
    },
  };
  const nodeLine = ({ id, title, status, parent_id, context, criteria }: PlanNode) =>
    JSON.stringify({
      id,
      title,
      status,
      parent_id,
      context: clip(context, 600),
      criteria: criteria && clip(criteria.join("; "), 600),
    });
  const findingLines = findings.filter(isCounted).map(({ id, description }) => `${id}: ${description}`);
  const links = [...plan.relations, ...plan.groups].map((link) => JSON.stringify(link));
  return {
    phase: "organize",
    input: () => digest,
    rules: (names) => runOrganizeRules(names, input),
    brief: ({ summary: _summary, ...proposed }) => ({
      items: plan.nodes,
      render: (nodes, background) =>
        [
          ...digestBlock("facts about the code", factLines(facts), background / 4),
          dataBlock("nodes", nodes.map(nodeLine).join("\n")),
          ...digestBlock("relations and groups", links, background / 4),
          ...digestBlock("findings", findingLines, background / 4),
          ...digestBlock(
            "proposed by the rules",
            Object.values(proposed).flatMap((list) => list.map((it) => JSON.stringify(it))),
            background / 4,
          ),
        ].join("\n\n"),
      reply: () => reply,
    }),
  };
}
