import { cite } from "../../../repo/cite.js";
import { framingOf, isWholeDocument, type Part } from "../../../spec/outline.js";
import type { ReviewRule, Words } from "../rule.js";

const SECTIONS: Record<Part, string> = {
  overview: "## Overview\nNeighbours lend each other tools.",
  personas: "## Personas\n- P-001: Member",
  nonGoals: "## Non-Goals\n- Payments",
  metrics: "## Success Metrics\n- 90% of loans end on time",
};
const STORY = "## US-001: Renew a loan\nAs a P-001, I want to renew a loan.";

interface Framed extends Pick<ReviewRule, "name" | "why" | "fix"> {
  readonly part: Part;
  readonly heading: Words;
}

/** The rule that a whole document in our own layout has this section, with something in it. */
export function sectionRule({ part, heading, ...rule }: Framed): ReviewRule {
  const others = Object.entries(SECTIONS).flatMap(([name, text]) => (name === part ? [] : text));
  return {
    ...rule,
    severity: "P1",
    example: { bad: [...others, STORY].join("\n"), good: [...Object.values(SECTIONS), STORY].join("\n") },
    *check({ documents, say }) {
      for (const document of documents.filter(isWholeDocument)) {
        const section = framingOf(document, part);
        if (section && section.rows.length > 0) continue;
        const { file, rows } = document;
        const name = say(...heading);
        yield {
          severity: "P1",
          category: "missing",
          description: section
            ? say(`The "${name}" section is empty.`, `「${name}」の節が空です。`)
            : say(`The document has no "${name}" section.`, `文書に「${name}」の節がありません。`),
          fix: say(...rule.fix),
          evidence: [cite(file, section?.line ?? rows?.[0]?.line ?? 1)],
          return_phase: 2,
          subject: heading[0],
        };
      }
    },
  };
}
