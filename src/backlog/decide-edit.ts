/** What a person does to one node by hand. */
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../errors.js";
import { asStored } from "../log/event.js";
import { PlanGraph } from "../plan/graph.js";
import { keyOfRelation } from "../plan/keys.js";
import { quote, tidy } from "../plan/loose.js";
import type { PlanNode, Relation } from "../plan/shapes.js";
import { FIRST_STATUS, importedStatus, STATUSES } from "../plan/status.js";
import type { Say } from "../text/locale.js";
import { fold } from "../text/strings.js";
import { nearest } from "../text/suggest.js";
import { type Decision, USER } from "./decision.js";
import { planOf, type State } from "./state.js";

/** A field that is left out stays as it is. */
export interface Edit {
  readonly title?: string;
  readonly context?: string;
  readonly status?: string;
  /** Blank for none. */
  readonly parent?: string;
  readonly dependsOn?: readonly string[];
  /** Nodes whose relations with this one go, of any type and in both directions. */
  readonly unlink?: readonly string[];
}

export interface Edited {
  readonly node: PlanNode;
  readonly changed: boolean;
}

export function decideAdd(state: State, wanted: string | undefined, edit: Edit, say: Say): Decision<Edited> {
  const id = wanted === undefined ? nextId(state) : asStored(tidy(wanted));
  if (!/^\P{Cc}+$/u.test(id)) {
    throw new InputError(
      "bad_id",
      say(
        "An id is one line of text. Give one, or leave --id out.",
        "ID は 1 行の文字列です。指定し直すか、--id を省いてください。",
      ),
    );
  }
  if (state.nodes.has(id)) {
    throw new InputError(
      "id_taken",
      say(
        `The plan has a node ${quote(id)} already. Choose another id, or change that node with \`animaworks plan set\`.`,
        `ノード ${quote(id)} は既にあります。別の ID にするか、\`animaworks plan set\` で変更してください。`,
      ),
    );
  }
  return decideEdit(state, { id, title: "", context: "", status: FIRST_STATUS, parent_id: null }, edit, say);
}

export function decideSet(state: State, id: string, edit: Edit, say: Say): Decision<Edited> {
  return decideEdit(state, findNode(state, id, say), edit, say);
}

function decideEdit(state: State, old: PlanNode, edit: Edit, say: Say): Decision<Edited> {
  const { title = old.title, context = old.context, status, parent, dependsOn = [], unlink = [] } = asStored(edit);
  const node = { ...old, title: tidy(title), context: tidy(context) };
  if (node.title === "")
    throw new InputError("no_title", say("The title is blank. Give one.", "タイトルが空です。入力してください。"));
  if (status !== undefined) node.status = statusOf(status, say);
  if (parent !== undefined) node.parent_id = parent.trim() === "" ? null : parentFor(state, node.id, parent, say);

  const idsOf = (names: readonly string[]) => new Set(names.map((name) => findNode(state, name, say).id));
  const parted = idsOf(unlink);
  const unlinked = [...state.relations.values()].filter(
    ({ from_node_id: from, to_node_id: to }) =>
      (from === node.id && parted.has(to)) || (to === node.id && parted.has(from)),
  );
  const plan = planOf(state);
  const kept = plan.relations.filter((it) => !unlinked.includes(it));
  const graph = new PlanGraph({ ...plan, relations: kept });
  const relations = [...idsOf(dependsOn)]
    .map((to): Relation => ({ from_node_id: node.id, to_node_id: to, relation_type: "depends_on" }))
    .filter((it) => !state.relations.has(keyOfRelation(it)) || parted.has(it.to_node_id));
  const loop = relations.find((it) => it.to_node_id === node.id || graph.closesCycle(it));
  if (loop) {
    const [a, b] = [quote(node.id), quote(loop.to_node_id)];
    throw new InputError(
      "cycle",
      say(
        `${a} cannot wait for ${b}: it would be waiting for itself. Take a relation away with --unlink first.`,
        `${a} が ${b} を待つと依存が循環します。先に --unlink で関係を外してください。`,
      ),
    );
  }
  const isNew = !state.nodes.has(node.id);
  const nodes = isNew || !isDeepStrictEqual(node, old) ? [node] : [];
  const changed = nodes.length + relations.length + unlinked.length > 0;
  const payload = { node_id: node.id, nodes, relations, unlinked };
  return {
    events: changed ? [{ type: isNew ? "node.added" : "node.changed", actor: USER, payload }] : [],
    result: { node, changed },
  };
}

function nextId({ nodes }: State): string {
  let n = 1;
  while (nodes.has(`T-${n}`)) n++;
  return `T-${n}`;
}

/** In any letter case, if that leaves no doubt. Never by prefix: `US-1` is not short for `US-10`. */
function findNode({ nodes }: State, name: string, say: Say): PlanNode {
  const exact = nodes.get(name);
  if (exact) return exact;
  const [node, another] = [...nodes.values()].filter(({ id }) => fold(id) === fold(name));
  if (node && !another) return node;
  const near = nearest(name.slice(0, 80), nodes.keys());
  const next = near
    ? say(`Did you mean ${quote(near)}?`, `${quote(near)} のことですか?`)
    : say("`animaworks plan` lists them.", "`animaworks plan` で確認してください。");
  throw new InputError(
    "unknown_node",
    say(`The plan has no node ${quote(name)}. ${next}`, `ノード ${quote(name)} はプランにありません。${next}`),
  );
}

function statusOf(word: string, say: Say): string {
  const status = importedStatus(word);
  if (status) return status;
  const all = STATUSES.join(", ");
  throw new InputError(
    "unknown_status",
    say(
      `${quote(word)} is no status. Choose from: ${all}.`,
      `${quote(word)} というステータスはありません。次から選んでください: ${all}。`,
    ),
  );
}

function parentFor(state: State, id: string, name: string, say: Say): string {
  const parent = findNode(state, name, say).id;
  for (let at: string | null | undefined = parent; at; at = state.nodes.get(at)?.parent_id) {
    if (at !== id) continue;
    throw new InputError(
      "cycle",
      say(
        `${quote(id)} cannot go under ${quote(parent)}, which is itself or lies under it. Choose another parent.`,
        `${quote(parent)} は ${quote(id)} 自身かその子孫のため、親にできません。別の親を選んでください。`,
      ),
    );
  }
  return parent;
}
