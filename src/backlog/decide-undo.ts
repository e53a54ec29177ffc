/** Takes a decision back. The diff is pending again, so it can be approved or rejected anew. */

import { isDeepStrictEqual } from "node:util";
import { InputError } from "../errors.js";
import { keyOfGroup, keyOfRelation } from "../plan/keys.js";
import { quote } from "../plan/loose.js";
import type { Plan } from "../plan/shapes.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { andMore } from "../text/locale.js";
import { listSome } from "../text/strings.js";
import { findDiff } from "./decide-diffs.js";
import { type Decision, USER } from "./decision.js";
import type { Author, Proposal, State } from "./state.js";

const NOTHING: Plan = { nodes: [], relations: [], groups: [] };

/** Gives the ids of the diffs undone. If later work rests on one of them, none is undone. */
export function decideUndo(
  state: State,
  ids: readonly string[],
  comment: string | null,
  say: Say,
): Decision<{ undone: string[]; warnings: string[] }> {
  const named = [...new Set(ids.map((id) => findDiff(state, id, say)))];
  const warnings = named
    .filter(({ verdict }) => !verdict)
    .map(({ diff: { diff_id: id } }) =>
      say(`${id} is pending, so there is nothing to undo.`, `${id} は判断待ちのため、取り消すものはありません。`),
    );
  // Latest first, so that the plan is whole after each event.
  const decided = named
    .flatMap((proposal) => (proposal.verdict ? [{ proposal, ...proposal.verdict }] : []))
    .sort((a, b) => b.turn - a.turn);
  const going = new Set(decided.map(({ event_id }) => event_id));
  const events = decided.map(({ proposal, event_id, added = NOTHING }) => {
    const uses = usesOf(state, added, say).filter(({ by }) => !by || !going.has(by.event_id));
    if (uses.length > 0) throw refusal(proposal, uses, say);
    const { diff, status: was, run_id } = proposal;
    // A relation that was unlinked and then made again is no longer this diff's.
    const relations = added.relations.filter(
      (it) => state.authors.relations.get(keyOfRelation(it))?.event_id === event_id,
    );
    const payload = { diff_id: diff.diff_id, comment, was, removed: { ...added, relations } };
    return { type: "diff.undone", actor: USER, run_id, parents: [event_id], payload };
  });
  return { events, result: { undone: events.map(({ payload }) => payload.diff_id), warnings } };
}

interface Use {
  readonly by: Author | undefined;
  readonly what: string;
}

/** All that would dangle or be lost if these additions went. */
function usesOf({ nodes, relations, groups, links, authors }: State, added: Plan, say: Say): Use[] {
  const ids = new Set(added.nodes.map((node) => node.id));
  const uses: Use[] = [];
  const use = (by: Author | undefined, en: string, ja: string) => uses.push({ by, what: say(en, ja) });
  for (const node of added.nodes) {
    const { id } = node;
    if (!isDeepStrictEqual(node, nodes.get(id))) use(authors.nodes.get(id), `changed ${id}`, `${id} を変更`);
    const path = links.get(id)?.path;
    if (path) use(undefined, `tied ${id} to a story in ${path}`, `${id} を ${path} のストーリーに対応付け`);
  }
  for (const { id, parent_id: parent } of nodes.values()) {
    if (parent === null || !ids.has(parent) || ids.has(id)) continue;
    use(authors.parents.get(id), `put ${id} under ${parent}`, `${id} を ${parent} の下に配置`);
  }
  for (const [key, { from_node_id: from, to_node_id: to }] of relations) {
    if (!ids.has(from) && !ids.has(to)) continue;
    use(authors.relations.get(key), `related ${from} to ${to}`, `${from} と ${to} を関連付け`);
  }
  for (const [key, { group_label, node_ids }] of groups) {
    const [member, label] = [node_ids.find((id) => ids.has(id)), quote(group_label)];
    if (member)
      use(authors.groups.get(key), `put ${member} in the group ${label}`, `${member} をグループ ${label} に追加`);
  }
  for (const group of added.groups) {
    const label = quote(group.group_label);
    use(authors.groups.get(keyOfGroup(group)), `enlarged the group ${label}`, `グループ ${label} を拡大`);
  }
  return uses;
}

function refusal({ diff }: Proposal, uses: readonly Use[], say: Say): InputError {
  const nameOf = (by: Author | undefined) => {
    if (!by) return say("a run", "実行");
    if (by.diff_id) return say(`the diff ${by.diff_id}`, `Diff ${by.diff_id}`);
    if (by.type === "plan.imported") return say(`the import ${by.event_id}`, `インポート ${by.event_id}`);
    return say(`the edit ${by.event_id}`, `編集 ${by.event_id}`);
  };
  const more = andMore(say);
  const named = [...groupBy(uses, ({ by }) => nameOf(by))].map(([name, its]) => {
    const deeds = its.map(({ what }) => what);
    return `${name} (${listSome(deeds, 3, more)})`;
  });
  const list = listSome(named, 20, more);
  const next = uses.every(({ by }) => by?.diff_id)
    ? say(
        "Undo those first, or name them all in one `undo`.",
        "先にそれらを取り消すか、1 回の `undo` でまとめて指定してください。",
      )
    : say(
        "Undo later diffs first, and take edits back with `animaworks plan set`; or keep this one, and cancel the nodes that you do not want.",
        "後の Diff を先に取り消し、編集は `animaworks plan set` で戻してください。この Diff を残し、不要なノードを CANCELLED にすることもできます。",
      );
  return new InputError(
    "has_dependents",
    say(
      `The diff ${diff.diff_id} cannot be undone, as later changes depend on it: ${list}. Nothing was changed. ${next}`,
      `Diff ${diff.diff_id} には後の変更が依存しているため、取り消せません: ${list}。何も変更していません。${next}`,
    ),
  );
}
