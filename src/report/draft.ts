/** A draft as markdown, in the layout that our own reader takes for the `animaworks` format. */
import { firstRelease } from "../draft/map.js";
import type { Asked } from "../draft/questions.js";
import type { Draft, DraftStory, Numbered } from "../draft/shapes.js";
import { serial } from "../reduce/envelope.js";
import type { Say } from "../text/locale.js";
import { blocks, bullets, place, table, text } from "./markdown.js";
import { flowchart } from "./mermaid.js";

type Story = Numbered<DraftStory>;

export interface Heading {
  readonly status: "In Review" | "Approved";
  readonly mode: string;
  readonly asked: readonly Asked[];
}

const KINDS_JA = { normal: "正常系", failure: "異常系", boundary: "境界条件", alternative: "代替フロー" };

export function storiesDocument(draft: Draft, { status, mode, asked }: Heading, say: Say): string {
  const criterion = ({ id, kind, given, when, then }: Story["criteria"]["items"][number]) =>
    [
      `- [ ] **${id}** (${say(kind, KINDS_JA[kind])}):`,
      "```gherkin",
      `Given ${given}`,
      `When ${when}`,
      `Then ${then}`,
      "```",
    ].join("\n  ");
  const written = (story: Story) => [
    outline(story, draft),
    story.criteria.items.length > 0 && ["##### Acceptance Criteria", story.criteria.items.map(criterion)],
  ];
  return blocks(
    `# ${say("Requirements", "要件定義書")}: ${text(draft.title)}`,
    `> ${say("Status", "ステータス")}: ${status}\n> ${say("Mode", "モード")}: ${mode}`,
    framing(draft, say),
    "## User Stories",
    epics(draft, "###", written),
    section(
      say("Non-Functional Requirements", "非機能要件"),
      bullets(draft.nfrs.items.map((it) => `${it.id}: ${text(it.text)}`)),
    ),
    answers(asked, draft, say),
    section(
      say("Change History", "変更履歴"),
      bullets(draft.withdrawn.map(({ id, title }) => `${say("Withdrawn", "取り下げ")}: ${id} ${text(title)}`)),
    ),
  );
}

export function storyMap(draft: Draft, asked: readonly Asked[], say: Say): string {
  const { items } = draft.stories;
  const boxes = items.map(({ id, title, depends_on }) => ({ id, lines: [`${id}: ${title}`], parents: depends_on }));
  const release = firstRelease(draft).map(({ id, title }, i) => `${i + 1}. ${id}: ${text(title)}`);
  return blocks(
    `# ${say("Story Map", "ストーリーマップ")}: ${text(draft.title)}`,
    framing(draft, say),
    epics(draft, "##", (story) => outline(story, draft, "###")),
    items.some(({ depends_on }) => depends_on.length > 0) && [
      `## ${say("Dependency Graph", "依存関係")}`,
      say("An arrow starts at the story that comes first.", "矢印は、先に作るストーリーから出ています。"),
      ["```mermaid", ...flowchart(boxes), "```"].join("\n"),
    ],
    section(say("First Release", "最初のリリース"), release.join("\n")),
    answers(asked, draft, say),
  );
}

function section(heading: string, body: string) {
  return body !== "" && [`## ${heading}`, body];
}

function rows(head: readonly string[], cells: readonly (readonly string[])[]): string {
  return cells.length > 0
    ? table(
        head,
        cells.map((row) => row.map(text)),
      )
    : "";
}

/** An empty section keeps its heading, so that the gate sees what is missing. */
function framing({ overview, personas, non_goals, metrics }: Draft, say: Say) {
  return [
    `## ${say("Overview", "概要")}`,
    text(overview),
    `## ${say("Personas", "ペルソナ")}`,
    rows(
      ["ID", say("Name", "名前"), say("Description", "説明"), say("Access", "権限レベル")],
      personas.map(({ id, name, description, access }) => [id, name, description, access]),
    ),
    `## ${say("Non-Goals", "非ゴール（スコープ外）")}`,
    bullets(non_goals.map(text)),
    `## ${say("Success Metrics", "成功指標")}`,
    rows(
      [say("Metric", "指標"), say("Target", "目標値"), say("Measured by", "測定方法")],
      metrics.map(({ metric, target, measure }) => [metric, target, measure]),
    ),
  ];
}

function epics<Block>({ epics: all, stories }: Draft, level: string, render: (story: Story) => Block) {
  return all.map(({ id, title }) => {
    const own = stories.items.filter(({ epic }) => epic === id);
    return own.length > 0 && [`${level} ${id}: ${text(title)}`, own.map(render)];
  });
}

function outline(story: Story, { personas }: Draft, level = "####"): string[] {
  const field = (name: string, values: readonly string[]) =>
    values.length > 0 ? [`**${name}:** ${values.join(", ")}`] : [];
  const persona = personas.find(({ id }) => id === story.persona);
  return [
    `${level} ${story.id}: ${text(story.title)}`,
    ...field("Priority", [story.priority]),
    ...field("Depends On", story.depends_on),
    ...field("Traceability", [...story.answers, ...story.evidence.map((it) => place(it))]),
    [
      `**As a** ${story.persona} (${text(persona?.name ?? "")})`,
      `**I want to** ${text(story.want)}`,
      `**So that** ${text(story.benefit)}`,
    ].join("\n"),
  ];
}

function answers(asked: readonly Asked[], { stories }: Draft, say: Say) {
  const settled = (assumed: boolean) =>
    asked.flatMap(({ id, question, answer }) => {
      const resting = stories.items.flatMap((story) => (story.answers.includes(id) ? story.id : []));
      return answer?.text && answer.assumed === assumed
        ? [[`${id}: ${question}`, answer.text, resting.join(", ")]]
        : [];
    });
  const head = (answer: string) => [say("Question", "質問"), answer, say("Stories", "関連 Story")];
  const decisions = settled(false).map((row, i) => [serial("D", i), ...row]);
  const open = asked.filter(({ answer }) => !answer?.text).map(({ id, question }) => `[ ] ${id}: ${text(question)}`);
  return [
    section(say("Decision Log", "決定事項ログ"), rows(["ID", ...head(say("Decision", "決定"))], decisions)),
    section(say("Assumptions", "仮定（未確認）"), rows(head(say("Assumed, not confirmed", "仮定")), settled(true))),
    section(say("Open Questions", "未解決事項"), bullets(open)),
  ];
}
