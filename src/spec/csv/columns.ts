/** What trackers and spreadsheets call the parts of a story. */
import { fieldsByName, nameKey } from "../../plan/keys.js";
import { groupBy } from "../../text/collections.js";
import { CRITERIA_LABEL } from "../labels.js";
import { narrow } from "../rows.js";

// Where a file has two names for one field, the earlier one here wins.
const NAMES = {
  id: "issue key, story id, user story id, us id, requirement id, req id, id, key, work item id, issue id, story no, story number, number, no, 課題キー, キー, ストーリーid, 要件id, 番号, 項番",
  type: "issue type, work item type, work type, item type, story type, type, tracker, 課題タイプ, 種別, 種類, タイプ, トラッカー",
  title: "summary, title, story title, user story title, story name, name, subject, 要約, タイトル, 件名, 機能名",
  story:
    "user story, user stories, story, stories, story text, user story description, story description, ユーザーストーリー, ユーザストーリー, ストーリー, 用户故事, historia de usuario, história de usuário",
  requirement: "requirement, requirements, requirement text, requirement description, 要件, 要求, 要件内容",
  description: "description, details, body, 説明, 詳細, 内容, 概要",
  role: "as a, as an, as a/an, as, role, user role, persona, actor, user type",
  wish: "i want, i want to, i would like to, i need",
  reason: "so that, so that i can, benefit, reason",
  aim: "goal, want, need, action, feature",
  criteria: "acceptance criteria",
  priority: "priority, moscow, 優先度, 優先順位",
  section: "epic, epic name, epic link, parent summary, エピック",
  dependsOn: "depends on, dependencies, dependency, blocked by, inward issue link (blocks), 依存, 依存先, 依存関係",
  blocks: "blocks, outward issue link (blocks)",
};
export type Field = keyof typeof NAMES;

const KNOWN = fieldsByName(NAMES);

/** For each field that the header names, the places of its columns, best first. */
export type Columns = ReadonlyMap<Field, readonly { readonly at: number }[]>;

export function columnsOf(names: readonly string[]): Columns {
  const known = names.flatMap((written, at) => {
    const name = narrow(written)
      .trim()
      .replace(/^(?:custom field|カスタム ?フィールド) ?\((.*)\)$/i, "$1");
    const bare = name.replace(/ ?(?:\([^()]{0,80}\)|\d{1,2})$/, "").replaceAll("_", " ");
    const isCriteria = CRITERIA_LABEL.exec(bare)?.[0] === bare;
    const key = name === "#" ? "no" : nameKey(isCriteria ? NAMES.criteria : name);
    const found = KNOWN.get(key) ?? KNOWN.get(nameKey(bare));
    return found ? [{ ...found, at }] : [];
  });
  return groupBy(
    known.sort((a, b) => a.rank - b.rank),
    ({ field }) => field,
  );
}

/** How well these names do as the header: 0 if no column could hold a story. */
export function headerScore(names: readonly string[]): number {
  const columns = columnsOf(names);
  const holders: Field[] = ["title", "story", "requirement", "description", "wish"];
  return holders.some((field) => columns.has(field)) || tellsInThree(columns) ? columns.size : 0;
}

/** "Feature" or "Goal" is a story's wish only between a role and a benefit, on a sheet with no column of stories. */
export function tellsInThree(columns: Columns): boolean {
  return (
    columns.has("role") && columns.has("aim") && columns.has("reason") && !columns.has("story") && !columns.has("wish")
  );
}
