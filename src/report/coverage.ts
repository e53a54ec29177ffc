import { unmentioned } from "../checks/review/drift/mentions.js";
import type { Fact } from "../reduce/shapes.js";
import type { Document } from "../spec/document.js";
import type { Say } from "../text/locale.js";
import { code, place, table } from "./markdown.js";

const MAX_ROWS = 20;

/** The parts of the code that no requirement mentions. They are no findings, and the gate does not count them. */
export function coverageSection(documents: readonly Document[], facts: readonly Fact[], say: Say): string[] {
  const kinds = unmentioned(documents, facts);
  if (kinds.length === 0) return [];
  const names = {
    endpoint: say("endpoints", "エンドポイント"),
    page: say("pages", "ページ"),
    entity: say("entities", "エンティティ"),
  };
  const tally = kinds.map(({ kind, total, parts }) =>
    say(`${parts.length} of ${total} ${names[kind]}`, `${names[kind]} ${total} 件中 ${parts.length} 件`),
  );
  const rows = kinds.flatMap(({ kind, parts }) => [
    ...parts.slice(0, MAX_ROWS).map(({ key, evidence: [first] }) => [kind, code(key), first ? place(first) : ""]),
    ...(parts.length > MAX_ROWS
      ? [[kind, say(`and ${parts.length - MAX_ROWS} more`, `ほか ${parts.length - MAX_ROWS} 件`), ""]]
      : []),
  ]);
  return [
    "## Code That No Requirement Mentions",
    say(
      `${tally.join(", ")}. This goes by the words of each name, so a part that is described in other words is listed too. The gate does not count these.`,
      `${tally.join("、")}。名前に含まれる英単語で照合するため、別の言葉で書かれているものも載ります。ゲートには算入しません。`,
    ),
    rows.length > 0 ? table([say("Kind", "種類"), say("Name", "名前"), say("Where", "場所")], rows) : "",
  ];
}
