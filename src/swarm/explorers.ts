import * as z from "zod";
import type { ExploreCache } from "../checks/explore/cache/results.js";
import { createExplorer } from "../checks/explore/index.js";
import type { Explored } from "../checks/explore/runner.js";
import { oneOf } from "../config/keys.js";
import { Evidence, type Fact, type FactDraft } from "../reduce/shapes.js";
import { productFiles, scopeOf } from "../repo/scope.js";
import { type Shard, shardFinder } from "../repo/shards.js";
import { maskDeep } from "../text/secrets.js";
import { listSome } from "../text/strings.js";
import { dataBlock, digestBlock, factLines, type ReplyShape, replyShape } from "./brief.js";
import { checkEvidence, type Handoff, handOver } from "./handoff.js";
import type { Scene } from "./scene.js";
import { outline } from "./tools/list-files.js";
import type { Assignment, Turn } from "./turn.js";

const Reply = z.object({
  facts: z.array(
    z.object({
      kind: z.string().trim().toLowerCase().min(1),
      key: z.string().trim().min(1),
      value: z.string().default(""),
      confidence: oneOf("high", "medium", "low").default("medium"),
      evidence: z.array(Evidence).default([]),
    }),
  ),
  open_questions: z.array(z.string()).default([]),
});
type Reply = z.infer<typeof Reply>;

/** What every explorer is asked to do. Rules see the whole repository, since prefixes cross shards; a model sees one at a time. */
export function exploring({ repo, say }: Scene, cache?: ExploreCache): Assignment<Explored, Shard, Reply> {
  const explore = createExplorer(repo, say, cache);
  const stamp = repo.stamp();
  let shards: Shard[] | undefined;
  let reply: ReplyShape<Reply> | undefined;
  return {
    phase: "explore",
    input: () => stamp,
    rules: async (names) => maskDeep(await explore(names)),
    brief({ facts }) {
      shards ??= scopeOf(repo).shards;
      reply ??= replyShape("explorer_reply", Reply);
      const [shape, shardOf] = [reply, shardFinder(shards)];
      return {
        items: shards.length > 1 ? shards : [],
        maxItems: 1,
        render([shard], background) {
          const isInside = (path: string) => !shard || shardOf(path) === shard;
          const own = facts.filter(
            ({ evidence }) => evidence.length === 0 || evidence.some(({ path }) => isInside(path)),
          );
          const notice = say(
            "This repository is read in shards. Report on this one; the others are read separately.",
            "このリポジトリはシャードに分けて読みます。このシャードについて報告してください。ほかのシャードは別途読みます。",
          );
          return [
            ...(shard ? [notice, dataBlock("shard", `${shard.id}: ${listSome(shard.paths, 20)}`)] : []),
            dataBlock("files", outline(productFiles(repo).filter(isInside), background / 2)),
            ...digestBlock("facts found by the rules", factLines(own), background),
          ].join("\n\n");
        },
        reply: () => shape,
      };
    },
  };
}

/**
 * Names each source as `explorer:tech#frontend`, once for every shard that its claim cites. It is done after the reduce,
 * so that no fact or conflict can depend on where the shards were cut.
 */
export function withShardSources(
  facts: readonly Fact[],
  handoffs: readonly Handoff[],
  shards: readonly Shard[],
): Fact[] {
  if (shards.length <= 1) return [...facts];
  const shardOf = shardFinder(shards);
  const cited = new Map(
    handoffs.flatMap(({ envelope: { agent_id, anima, facts } }) =>
      facts.map(({ original_id, evidence }) => [JSON.stringify([agent_id, anima, original_id]), evidence]),
    ),
  );
  return facts.map((fact) => ({
    ...fact,
    sources: fact.sources.flatMap((source) => {
      const evidence = cited.get(JSON.stringify([source.agent_id, source.anima, source.original_id])) ?? [];
      const ids = new Set(evidence.flatMap(({ path }) => shardOf(path)?.id ?? []));
      return ids.size === 0 ? source : [...ids].map((id) => ({ ...source, agent_id: `${source.agent_id}#${id}` }));
    }),
  }));
}

export function explorerHandoff({ repo, say }: Scene, turn: Turn<Explored, Shard, Reply>): Handoff {
  const { gaps } = turn.found;
  const byRules = turn.found.facts.map((fact) => ({ ...fact, origin: "rule" as const, verified: true }));
  const byModel = turn.answers.map(({ value: { answer } }) => ({
    drafts: answer.facts.map((fact) => ({ ...fact, ...checkEvidence(fact.evidence, (path) => repo.read(path), say) })),
    questions: answer.open_questions,
  }));
  const { claims, header, handoff } = handOver<FactDraft>(
    { ...turn, blockers: [...gaps, ...turn.blockers] },
    { drafts: byRules, questions: turn.found.questions.filter((question) => !gaps.includes(question)) },
    byModel,
  );
  return { ...handoff, envelope: { kind: "explorer", ...header, facts: claims, findings: [] } };
}
