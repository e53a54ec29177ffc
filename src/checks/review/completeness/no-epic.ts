import { cite } from "../../../repo/cite.js";
import type { Story } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { isWholeDocument } from "../../../spec/outline.js";
import { headingsAbove } from "../../../spec/rows.js";
import { count } from "../../../text/locale.js";
import { nameOf, type ReviewRule } from "../rule.js";

const EPIC = /\bepic\b|エピック/i;
/** Fewer stories than this need no grouping. */
const MANY = 6;
const story = (n: number) => `### US-00${n}: Step ${n}\nAs a P-001, I want step ${n}.`;

export const noEpic: ReviewRule = {
  name: "no-epic",
  severity: "P2",
  why: [
    "A story outside every epic is missed when the work is planned by epic.",
    "どのエピックにも属さないストーリーは、エピック単位で計画するときに見落とされます。",
  ],
  fix: ["Move it under the heading of an epic.", "エピックの見出しの下に移してください。"],
  example: {
    bad: `${story(1)}\n## Epic-001: Loans\n${story(2)}`,
    good: `## Epic-001: Loans\n${story(1)}\n${story(2)}`,
  },
  *check({ documents, say }) {
    for (const document of documents.filter(({ format }) => format === OWN_FORMAT)) {
      const { file, rows = [], stories } = document;
      const above = headingsAbove(rows);
      const inEpic = new Set(rows.filter((_, i) => above[i]?.some(({ key }) => EPIC.test(key))).map((it) => it.line));
      const namesOne = ({ line, endLine }: Story) => file.lines.slice(line, endLine).some((text) => EPIC.test(text));
      const loose = stories.filter((it) => !inEpic.has(it.line) && !namesOne(it));
      const [first] = loose;
      if (!first || (loose.length === stories.length && !(stories.length >= MANY && isWholeDocument(document))))
        continue;
      yield {
        severity: "P2",
        category: "missing",
        description: say(
          `No epic holds ${count(loose.length, "story", "stories")}, starting with ${nameOf(first, say)}.`,
          `どのエピックにも属さないストーリーが ${loose.length} 件あります（最初は ${nameOf(first, say)}）。`,
        ),
        fix: say(
          'Put each under a heading such as "Epic-001: NAME".',
          "それぞれを「Epic-001: 名前」のような見出しの下に置いてください。",
        ),
        evidence: loose.map(({ line }) => cite(file, line)),
        return_phase: 3,
        subject: "stories outside every epic",
      };
    }
  },
};
