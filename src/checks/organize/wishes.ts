/** What each open node of the plan asks for: its verbs, and the things that they act on. */

import type { PlanNode } from "../../plan/shapes.js";
import { isFinished } from "../../plan/status.js";
import { wordSet } from "../../plan/words.js";
import { clausesOf, wishOf } from "../../spec/clauses.js";
import { maskSecrets } from "../../text/secrets.js";
import { mayBeVerb } from "../review/quality/verbs.js";
import { isAdverb, keyOf, type Phrase, phrasesIn, tokensOf } from "./phrases.js";
import type { OrganizeInput } from "./rule.js";
import { kindOf } from "./verbs.js";

export interface Wish {
  readonly node: PlanNode;
  readonly role: string;
  /** The request, less "be able to" and the reason. */
  readonly means: string;
  /** In lower case. Several if they share the object: "create and edit a rule". */
  readonly verbs: readonly string[];
  /** What the verbs act on: "comment" in "add a comment to an article". */
  readonly object?: readonly string[];
  /** What that is a part of, if it is a mere word for a part: "order" in "the details of an order". */
  readonly topic?: readonly string[];
  readonly phrases: readonly Phrase[];
}

const LEAD =
  /^(?:(?:to|be able to|able to|(?:have |be given )?(?:the |an? )?(?:ability|option|possibility|way|capability) to|also)\s+){1,4}/i;
const JOINT = /^(?:[,/&]|and|or)$/;
const JAPANESE = /([\p{Script=Han}\p{Script=Katakana}ー]{2,20})(?:の(一覧|詳細|情報|内容))?を([^を]{1,40})$/u;

/** Words for a part or a view of a thing. */
export const PARTS = wordSet(`list listing information info detail status overview summary set type kind number
  record content history version copy track access data result piece 情報 一覧 詳細`);

export function wishesOf({ plan, stories }: OrganizeInput): Wish[] {
  const texts = new Map(stories.map(({ node_id, story }) => [node_id, story.text]));
  const parents = new Set(plan.nodes.map((node) => node.parent_id));
  // The children of a split go where their parent goes. An epic, or a story that has vanished, asks for nothing.
  const isTask = ({ id, parent_id, source }: PlanNode) =>
    !source && !parents.has(id) && !id.startsWith(`${parent_id}.`);
  return plan.nodes
    .filter((node) => !isFinished(node.status) && (texts.has(node.id) || isTask(node)))
    .map((node) => {
      const text = maskSecrets(texts.get(node.id) ?? node.title);
      const { role = "", means } = clausesOf(text);
      const startsWithVerb = /(?: to|can|able)$/i.test(wishOf(text) ?? "") || LEAD.test(means ?? "");
      return { node, role, ...parse(requestIn(means ?? maskSecrets(node.title)), startsWithVerb) };
    });
}

export function requestIn(means: string): string {
  return means
    .replace(/\\(?=['’])/g, "")
    .replace(/,? so (?:that )?.*/is, "")
    .replace(LEAD, "")
    .trim();
}

function parse(means: string, startsWithVerb: boolean): Omit<Wish, "node" | "role"> {
  const [, noun, part, doing = ""] = JAPANESE.exec(means.slice(0, 600)) ?? [];
  if (noun) {
    const verbs = doing.match(/[\p{Script=Han}\p{Script=Katakana}ー]{2,}/gu) ?? [];
    return { means, verbs, object: [part ?? noun], topic: [noun], phrases: [{ words: [noun], after: [] }] };
  }
  const tokens = tokensOf(means);
  const lower = tokens.map((token) => token.toLowerCase());
  const isAction = (word = "") => mayBeVerb(word) || kindOf(word) !== undefined;
  let at = lower.findIndex((word) => !isAdverb(word));
  // After "I want to" stands a verb, whether or not the lists know it.
  const opener = lower[at] ?? "";
  const verbs: string[] = [];
  while (isAction(lower[at])) {
    verbs.push(lower[at++] as string);
    const next = lower.findIndex((word, i) => i >= at && !JOINT.test(word));
    if (next === at || !isAction(lower[next])) break;
    at = next;
  }
  if (verbs.length === 0 && startsWithVerb && opener) verbs.push(lower[at++] as string);
  const phrases = phrasesIn(tokens.slice(Math.max(at, 0)));
  const [first, second] = phrases;
  if (!first || first.after.some((word) => CLAUSE.test(word))) return { means, verbs, phrases };
  // "A member's profile" is a profile.
  const [object, rest] = second?.after[0] === "'s" ? [second, phrases[2]] : [first, second];
  const isPart = PARTS.has(keyOf(object.words.slice(-1)));
  const owner =
    object === second ? first.words : /^(?:of|about|on|for|to)$/.test(rest?.after[0] ?? "") ? rest?.words : undefined;
  const topic = !isPart ? object.words : object.words.length > 1 ? object.words.slice(0, -1) : owner;
  return { means, verbs, object: object.words, topic, phrases };
}

/** A phrase after one of these is no object of the verb. */
const CLAUSE = /^(?:that|if|whether|when|what|which|who|how|why|where|by|with|in|on|from|at|as|via|using|it|them|i)$/;
