import type { FactDraft } from "../reduce/shapes.js";
import type { Say } from "../text/locale.js";
import { byText } from "../text/strings.js";
import { blocks, bullets, code, place, text } from "./markdown.js";
import { groupOf } from "./route-groups.js";

/** A requirements document with nothing in it but the layout, and the endpoints and pages that it has yet to describe. */
export function starterDocument(name: string, facts: readonly FactDraft[], say: Say): string {
  const hint = (en: string, ja: string) => `<!-- ${say(en, ja)} -->`;
  const list = (kind: string, heading: string) => {
    const routes = facts.filter((fact) => fact.kind === kind).sort((a, b) => byText(groupOf(a), groupOf(b)));
    const item = ({ key, evidence: [first] }: FactDraft) => `[ ] ${code(key)}${first ? ` (${place(first)})` : ""}`;
    return routes.length > 0 && [`### ${heading}`, bullets(routes.map(item))];
  };
  const lists = [list("endpoint", say("Endpoints", "エンドポイント")), list("page", say("Pages", "ページ"))];
  return blocks(
    `# ${say("Requirements", "要件定義書")}: ${text(name)}`,
    `## ${say("Overview", "概要")}`,
    hint("What is built, for whom and why.", "何を、誰のために、なぜ作るのか。"),
    `## ${say("Personas", "ペルソナ")}`,
    hint(
      "One a line, such as: - P-001: Customer. Has an account.",
      "1 行に 1 つ。例: - P-001: 会員。アカウントを持つ。",
    ),
    `## ${say("Non-Goals", "非ゴール（スコープ外）")}`,
    hint("What a reader might expect and will not get.", "期待されそうで、作らないもの。"),
    `## ${say("Success Metrics", "成功指標")}`,
    hint("Each with a target and a way to measure it.", "指標ごとの目標値と測定方法。"),
    "## User Stories",
    say(EXAMPLE, EXAMPLE_JA),
    `## ${say("Non-Functional Requirements", "非機能要件")}`,
    hint(
      "Security, speed, accessibility and retention, each with a figure.",
      "セキュリティ、性能、アクセシビリティ、保持期間を数値とともに。",
    ),
    lists.some(Boolean) && [
      `## ${say("Still to Be Described", "未記述の機能")}`,
      say(
        "The code has these. Delete each line once a story covers it.",
        "コードにある機能です。ストーリーに書いたものから行を削除してください。",
      ),
      lists,
    ],
  );
}

const EXAMPLE = `<!-- Write each story like this one, outside this comment.

### US-001: Save a note

**Priority:** MVP
**As a** P-001 (Customer)
**I want to** save a note
**So that** I can read it later

#### Acceptance Criteria

- [ ] **AC-001-1** (normal): Given a note of 10 words, When I save it, Then my list shows the note
- [ ] **AC-001-2** (failure): Given an empty note, When I save it, Then I see "Write something"
-->`;

const EXAMPLE_JA = `<!-- ストーリーは、このコメントの外に次の形で書いてください。

### US-001: メモを保存する

**Priority:** MVP
**As a** P-001 (会員)
**I want to** メモを保存したい
**So that** 後で読み返せる

#### Acceptance Criteria

- [ ] **AC-001-1** (正常系): Given 10 文字のメモがある, When 保存する, Then 一覧にそのメモが表示される
- [ ] **AC-001-2** (異常系): Given メモが空である, When 保存する, Then「入力してください」と表示される
-->`;
