import type { Story } from "./document.js";
import type { Row } from "./rows.js";

/** The name of our own story format. */
export const OWN_FORMAT = "animaworks";
export const GHERKIN = "gherkin";
export const CSV = "csv";

export const MARKDOWN_ENDINGS = [".md", ".markdown", ".mdx"];
export const MARKDOWN = new RegExp(MARKDOWN_ENDINGS.map((ending) => `\\${ending}$`).join("|"), "i");

type Sign = (stories: readonly Story[], headings: readonly string[]) => boolean;

const hasId = (stories: readonly Story[], id: RegExp) => stories.some((story) => id.test(story.id ?? ""));
const hasHeading = (headings: readonly string[], name: RegExp) => headings.some((heading) => name.test(heading));

/** Markdown formats, told apart by content alone. The first that fits names the document. */
const FORMATS: readonly [name: string, fits: Sign][] = [
  [
    OWN_FORMAT,
    (stories) =>
      hasId(stories, /^US-\d+$/i) &&
      stories.some(
        (story) =>
          /^as an?:? P-\d/i.test(story.text) ||
          story.criteria.some(({ id, kind }) => kind && /^AC-\d+-\d+$/i.test(id ?? "")),
      ),
  ],
  [
    "spec-kit",
    (_, headings) =>
      hasHeading(
        headings,
        /^(?:feature specification|機能仕様書?):|^user scenarios (?:&|and) testing|^user story \d.{0,200}\(priority|^ユーザー?シナリオ ?(?:と|&) ?テスト|^ユーザー?ストーリー? ?\d.{0,200}\((?:優先度|priority) ?: ?p\d/i,
      ),
  ],
  ["openspec", (_, headings) => hasHeading(headings, /^requirement ?:/i)],
  ["kiro", (stories) => hasId(stories, /^(?:requirement|requisito|要件|要求|需求|요구사항)/i)],
  [
    "bmad",
    (stories, headings) => stories.length > 0 && hasHeading(headings, /^(?:epic \d.{0,90} [-–—] )?story \d+\.\d/i),
  ],
];

export function markdownFormat(rows: readonly Row[], stories: readonly Story[]): string {
  const headings = rows.filter((row) => row.kind === "heading").map((row) => row.key);
  return FORMATS.find(([, fits]) => fits(stories, headings))?.[0] ?? "markdown";
}
