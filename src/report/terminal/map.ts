import type { Aggregate } from "../../reduce/result.js";
import type { Say } from "../../text/locale.js";
import { andMore } from "../../text/locale.js";
import { clip, listSome } from "../../text/strings.js";
import { tally } from "../unified-context.js";
import { columns } from "./tree.js";

const MAX_CONFLICTS = 5;

/** The map in a few lines: what is there, what disagrees, and what was not found or not read. */
export function mapText({ facts, conflicts, open_questions }: Aggregate, say: Say): string[] {
  const more = andMore(say);
  const ofKind = (kind: string) => facts.filter((fact) => fact.kind === kind && fact.verified);
  const named = (...kinds: string[]) =>
    listSome(
      kinds.flatMap(ofKind).map(({ key }) => clip(key, 40)),
      8,
      more,
    );
  const disputes = conflicts.map(({ subject, source_a: a, source_b: b }) =>
    say(
      `${subject}: "${clip(a.value, 30)}" against "${clip(b.value, 30)}"`,
      `${subject}:「${clip(a.value, 30)}」と「${clip(b.value, 30)}」`,
    ),
  );
  const rows = [
    [say("Built with", "技術"), named("framework") || named("language")],
    [say("Has", "構成"), tally(facts, say)],
    [say("Talks to", "外部連携"), named("service", "queue")],
    ...disputes.slice(0, MAX_CONFLICTS).map((line) => [say("Conflict", "矛盾"), line]),
    [say("Conflict", "矛盾"), disputes.length > MAX_CONFLICTS ? more(disputes.length - MAX_CONFLICTS).trim() : ""],
    [say("Not found", "見つからない対策"), named("not_found")],
    [say("No rule for", "ルール未対応"), named("uncovered")],
    [say("Open questions", "未解決の質問"), open_questions.length > 0 ? String(open_questions.length) : ""],
  ];
  return columns(rows.filter(([, value]) => value !== "")).map((line) => `  ${line}`);
}
