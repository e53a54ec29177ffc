import { InputError, messageOf } from "../../errors.js";
import type { FactDraft } from "../../reduce/shapes.js";
import type { Repo } from "../../repo/repo.js";
import type { Say } from "../../text/locale.js";
import { maskDeep } from "../../text/secrets.js";
import { clip, oneLine, sha256 } from "../../text/strings.js";
import { suggest } from "../../text/suggest.js";
import type { ExploreCache } from "./cache/results.js";
import { combine, type Found } from "./facts.js";
import type { Rule, Shared } from "./run-rule.js";

export interface Explored {
  facts: FactDraft[];
  questions: string[];
  /** Those of the questions that say which rule failed. */
  gaps: string[];
}

/** The rule pass of every explorer in one run. They share what is read and parsed, and each rule runs once. */
export function createRunner(
  table: ReadonlyMap<string, () => Promise<Rule>>,
  repo: Repo,
  say: Say,
  cache?: ExploreCache,
): (rules: readonly string[]) => Promise<Explored> {
  let shared: Shared | undefined;
  const results = new Map<string, Promise<Found>>();
  const gaps = new Map<string, string>();
  const keyOf = (name: string) => `${name} ${say("en", "ja")}`;

  function failed(name: string, error: unknown): Found {
    if (process.env.ANIMAWORKS_DEBUG) throw error;
    const cause = clip(oneLine(maskDeep(messageOf(error))), 200);
    const gap = say(
      `The rule ${name} failed (${cause}), so what it finds is missing from the map. ANIMAWORKS_DEBUG=1 shows where.`,
      `ルール ${name} が失敗したため（${cause}）、その結果はマップに含まれていません。ANIMAWORKS_DEBUG=1 で発生箇所を確認できます。`,
    );
    gaps.set(name, gap);
    return { facts: [], questions: [gap] };
  }

  async function run(name: string, load: () => Promise<Rule>): Promise<Found> {
    try {
      const [rule, { runRule, Shared }] = await Promise.all([load(), import("./run-rule.js")]);
      shared ??= new Shared(repo, say, cache?.scripts);
      const { found, reading } = await runRule(rule, shared);
      const { against, ...rest } = found;
      const plain = maskDeep(rest);
      if (!against) {
        cache?.set(keyOf(name), { found: plain, read: reading.read });
        return plain;
      }
      return {
        ...plain,
        against(others) {
          try {
            const added = maskDeep(against(others));
            cache?.set(keyOf(name), { found: plain, read: reading.read, against: { others: hashOf(others), added } });
            return added;
          } catch (error) {
            return failed(name, error);
          }
        },
      };
    } catch (error) {
      return failed(name, error);
    }
  }

  /** @param onStale told if the rule had compared its findings with others than those that it is now given */
  async function resultOf(name: string, onStale: () => void): Promise<Found> {
    const known = results.has(name) ? undefined : cache?.get(keyOf(name));
    if (!known) return runOnce(name);
    const { found, against } = known;
    if (!against) return found;
    return {
      ...found,
      against(others) {
        if (hashOf(others) !== against.others) onStale();
        return against.added;
      },
    };
  }

  function runOnce(name: string): Promise<Found> {
    const load = table.get(name);
    if (!load)
      throw new InputError("unknown_rule", `No explorer rule is named "${name}". ${suggest(name, [...table.keys()])}`);
    const result = results.get(name) ?? run(name, load);
    results.set(name, result);
    return result;
  }

  return async (rules) => {
    const names = [...new Set(rules)].sort();
    const stale = new Set<string>();
    const gather = () =>
      Promise.all(names.map((name) => (stale.has(name) ? runOnce(name) : resultOf(name, () => stale.add(name)))));
    const first = combine(await gather());
    const found = stale.size === 0 ? first : combine(await gather());
    return { ...found, gaps: names.flatMap((name) => gaps.get(name) ?? []) };
  };
}

function hashOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}
