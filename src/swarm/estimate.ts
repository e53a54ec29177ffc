import { Backlog } from "../backlog/backlog.js";
import { estimateTokens } from "../model/model.js";
import { tariffOf } from "../model/prices.js";
import type { FactDraft } from "../reduce/shapes.js";
import { modeOf } from "../repo/scope.js";
import { type Spend, totalOf } from "../run/ledger.js";
import { clip } from "../text/strings.js";
import { aggregatorFor } from "./aggregator.js";
import { groundBlocks } from "./author/ground.js";
import { castOf } from "./author/studio.js";
import { shardsOf } from "./brief.js";
import { sizesOf } from "./consult.js";
import { askFor } from "./conversation.js";
import { exploring } from "./explorers.js";
import { subjectsOf } from "./jobs.js";
import { organizing } from "./organizers.js";
import { goalOf, type Wish } from "./request.js";
import { rulesOf, type Scene } from "./scene.js";
import { reviewingSince } from "./since.js";
import type { Part } from "./team.js";
import type { Assignment } from "./turn.js";

// What cannot be known before a model has answered. docs/models.md states these.
const TOOL_TURNS = 3;
const TOKENS_PER_TOOL_TURN = 2500;
const TOKENS_PER_TOOL_CALL = 150;
const TOKENS_PER_ANSWER = 1000;
const TOKENS_PER_HEARING = 3000;
const TOKENS_PER_DRAFT = 4000;
const CALLS_PER_DRAFT = { interviewer: 3, planner: 1, writer: 4 };

export interface Estimated extends Wish {
  readonly command: "run" | "explore" | "review";
  readonly files: readonly string[];
  readonly since?: string;
  readonly fix?: boolean;
}

/** Runs the rule passes, and sizes the requests that they would lead to. Calls no model and writes nothing. */
export async function estimateJob(scene: Scene, { command, files, since, fix, ...wish }: Estimated) {
  const { team, say } = scene;
  const rows: Spend[] = [];
  const bill = async (part: Part, sizes: (room: number) => readonly number[]) => {
    const target = scene.targets.get(part);
    if (!target) return;
    const tariff = await tariffOf(target, scene.settings.prices);
    const { system, room, maxTokens } = sizesOf(scene, team.prompts.system(part.anima, [part.role]), tariff);
    const turns = part.role.tools.length > 0 ? TOOL_TURNS : 0;
    const calls = sizes(room).flatMap((size) =>
      Array.from({ length: turns + 1 }, (_, turn) => {
        const input_tokens = estimateTokens(system) + Math.min(room, size + turn * TOKENS_PER_TOOL_TURN);
        const usage = {
          input_tokens,
          output_tokens: Math.min(maxTokens, turn < turns ? TOKENS_PER_TOOL_CALL : TOKENS_PER_ANSWER),
        };
        return { calls: 1, cached: 0, ...usage, usd: tariff.cost(usage) };
      }),
    );
    rows.push({ anima: part.anima.name, model: target.name, ...totalOf(calls) });
  };
  const pass = async <Found, Item>(
    parts: readonly Part[],
    assignment: Assignment<Found, Item, unknown>,
    paid = true,
  ) => {
    const all: Found[] = [];
    for (const part of parts) {
      const found = await assignment.rules(rulesOf(scene, part.role), part.role);
      const brief = assignment.brief(found, part);
      const size = (items: readonly Item[], room: number) =>
        estimateTokens(brief.render(items, room / 8) + askFor(brief.reply(items), say));
      if (paid) await bill(part, (room) => shardsOf(brief, brief.items, room).map((items) => size(items, room)));
      all.push(found);
    }
    return all;
  };

  const hasCode = modeOf(scene.repo) === "brownfield";
  // A review alone takes only the explorers' rule passes.
  const explored = hasCode ? await pass(team.partsOf("explorer"), exploring(scene), command !== "review") : [];
  const known = (fact: FactDraft) => ({ ...fact, aspect: "", origin: "rule" as const, verified: true, sources: [] });
  const facts = explored.flatMap((found) => found.facts.map(known));
  const goal = goalOf(wish, say);
  if (goal || fix) {
    const told = { ground: { goal, facts, open_questions: [], known: [] }, asked: [] };
    const size = (room: number) => estimateTokens(groundBlocks(told, room / 8).join("")) + TOKENS_PER_DRAFT / 4;
    for (const kind of fix ? (["writer"] as const) : (["interviewer", "planner", "writer"] as const)) {
      await bill(castOf(scene, kind)[0], (room) => Array(CALLS_PER_DRAFT[kind]).fill(size(room)));
    }
    const judges = [...team.partsOf("reviewer"), ...(fix ? [] : team.partsOf("organizer"))];
    for (const part of judges) await bill(part, (room) => [size(room) + TOKENS_PER_DRAFT]);
    if (!fix) return { estimate: totalOf(rows), rows };
  }
  const subjects = command === "explore" ? undefined : await subjectsOf(scene, files, since);
  const reviewers = team.partsOf("reviewer").filter(({ role }) => subjects?.filesFor(role).length);
  if (subjects && reviewers.length > 0 && subjects.branch?.changed.length !== 0) {
    await pass(reviewers, reviewingSince(scene, subjects, facts));
    const aggregator = aggregatorFor(scene, reviewers);
    if (aggregator) await bill(aggregator, () => [TOKENS_PER_HEARING]);
  }
  if (command === "run") {
    const { plan } = Backlog.of(scene);
    const inPlan = new Set(plan.nodes.map((node) => node.source?.path));
    const fresh = (subjects?.documents ?? []).flatMap(({ path, stories }) => (inPlan.has(path) ? [] : stories));
    const nodes = [
      ...plan.nodes,
      ...fresh.map((it) => ({
        id: it.id ?? clip(it.title, 20),
        title: it.title,
        context: it.text,
        status: "CAPTURED",
        parent_id: null,
      })),
    ];
    const input = { plan: { ...plan, nodes }, stories: [], facts, findings: [], say };
    if (nodes.length > 0) await pass(team.partsOf("organizer"), organizing(input));
  }
  return { estimate: totalOf(rows), rows };
}
