import { cite } from "../../../repo/cite.js";
import type { Document } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import type { ReviewRule } from "../rule.js";
import { isKnownLanguage } from "../words.js";
import {
  AREAS,
  describesBehaviourOnly,
  firstNfr,
  holdsPersonalData,
  setsQuality,
  touchesQuality,
} from "./nfr-areas.js";

export const noNfrs: ReviewRule = {
  name: "no-nfrs",
  severity: "P1",
  whenLong: "off",
  why: [
    "Security, speed, accessibility and retention cost the most when they are thought of last.",
    "セキュリティ、性能、アクセシビリティ、保持期間は、後から考えるほど高くつきます。",
  ],
  fix: ["Add a section of non-functional requirements.", "非機能要件の節を追加してください。"],
  example: {
    bad: "## US-1: Renew a loan\nAs a customer, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown",
    good: "## US-1: Renew a loan\nAs a customer, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown\n\n## Non-Functional Requirements\n- A page loads within 2 seconds.",
  },
  *check({ documents, say }) {
    const read = documents.filter(({ stories, requirements }) => stories.length + requirements.length > 0);
    const first =
      read.find(({ format }) => format === OWN_FORMAT) ??
      read.find((it) => !describesBehaviourOnly(it) && !isWishList(it) && !isWorkOrder(it));
    if (!first || read.some(firstNfr)) return;
    const mayHaveThem = (it: Document) => touchesQuality(it) || !isKnownLanguage(it.file.text, it.language);
    if (first.format !== OWN_FORMAT && (read.some(mayHaveThem) || !holdsPersonalData(read))) return;
    const { file, rows, stories, requirements } = first;
    // The place that lacks them is their empty section, or else the document, cited by its title.
    const section = file.lines.findIndex((line) => /^#{1,6} .{0,20}(?:non[- ]?functional|非機能)/i.test(line));
    const start = (stories[0] ?? requirements[0])?.line ?? 1;
    const title = rows?.find(({ kind, level, line }) => kind === "heading" && level === 1 && line <= start)?.line;
    const examples = AREAS.map((area) => say(...area.example));
    yield {
      // Beside other formats they often stand in a design document. A target among the metrics or decisions is a start.
      severity: first.format === OWN_FORMAT && !read.some(setsQuality) ? "P1" : "P2",
      category: "nfr",
      description:
        read.length === 1
          ? say(`${file.path} has no non-functional requirement.`, `${file.path} に非機能要件がありません。`)
          : say(
              `None of the ${read.length} documents has a non-functional requirement.`,
              `${read.length} 件の文書のどれにも非機能要件がありません。`,
            ),
      fix: say(
        `Under a "Non-Functional Requirements" heading, state: ${examples.join("; ")}.`,
        `「非機能要件」の見出しの下に、${examples.join("、")}を書いてください。`,
      ),
      evidence: [cite(file, section + 1 || (title ?? start))],
      return_phase: 2,
      placeless: true,
      subject: "no non-functional requirements",
    };
  },
};

/** A list of wishes is not yet a specification, and `no-criteria` says so. */
function isWishList({ stories, requirements }: Document): boolean {
  return requirements.length === 0 && stories.every(({ criteria }) => criteria.length === 0);
}

/** BMAD keeps them in the PRD, and not in a story's own file. */
function isWorkOrder({ format, stories }: Document): boolean {
  return format === "bmad" && stories.length === 1;
}
