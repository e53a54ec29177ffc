import { InputError, messageOf } from "../../errors.js";
import type { FactDraft } from "../../reduce/shapes.js";
import type { Repo } from "../../repo/repo.js";
import type { Say } from "../../text/locale.js";
import { maskDeep } from "../../text/secrets.js";
import { clip, oneLine, suggest } from "../../text/strings.js";
import type { ExploreCache } from "./cache/results.js";
import { combine, type Found } from "./facts.js";
import type { Rule, Shared } from "./run-rule.js";

const RULES = new Map<string, () => Promise<Rule>>([
  ["express-routes", () => import("./rules/express-routes.js")],
  ["fastify-routes", () => import("./rules/fastify-routes.js")],
  ["hono-routes", () => import("./rules/hono-routes.js")],
  ["nest-routes", () => import("./rules/nest-routes.js")],
  ["next-endpoints", () => import("./rules/next-endpoints.js")],
  ["sveltekit-endpoints", () => import("./rules/sveltekit-endpoints.js")],
  ["fastapi-routes", () => import("./rules/fastapi-routes.js")],
  ["flask-routes", () => import("./rules/flask-routes.js")],
  ["django-routes", () => import("./rules/django-routes.js")],
  ["gin-routes", () => import("./rules/gin-routes.js")],
  ["spring-routes", () => import("./rules/spring-routes.js")],
  ["rails-routes", () => import("./rules/rails-routes.js")],
  ["laravel-routes", () => import("./rules/laravel-routes.js")],
  ["openapi", () => import("./rules/openapi.js")],
  ["graphql", () => import("./rules/graphql.js")],
  ["services", () => import("./rules/services.js")],
  ["queues", () => import("./rules/queues.js")],
  ["env-vars", () => import("./rules/env-vars.js")],
  ["prisma-models", () => import("./rules/prisma-models.js")],
  ["typeorm-models", () => import("./rules/typeorm-models.js")],
  ["drizzle-models", () => import("./rules/drizzle-models.js")],
  ["mongoose-models", () => import("./rules/mongoose-models.js")],
  ["sqlalchemy-models", () => import("./rules/sqlalchemy-models.js")],
  ["sqlmodel-models", () => import("./rules/sqlmodel-models.js")],
  ["django-models", () => import("./rules/django-models.js")],
  ["gorm-models", () => import("./rules/gorm-models.js")],
  ["jpa-models", () => import("./rules/jpa-models.js")],
  ["activerecord-models", () => import("./rules/activerecord-models.js")],
  ["eloquent-models", () => import("./rules/eloquent-models.js")],
  ["sql-tables", () => import("./rules/sql-tables.js")],
  ["limits", () => import("./rules/limits.js")],
  ["next-pages", () => import("./rules/next-pages.js")],
  ["react-router-pages", () => import("./rules/react-router-pages.js")],
  ["tanstack-pages", () => import("./rules/tanstack-pages.js")],
  ["vue-router-pages", () => import("./rules/vue-router-pages.js")],
  ["sveltekit-pages", () => import("./rules/sveltekit-pages.js")],
  ["ui-libraries", () => import("./rules/ui-libraries.js")],
  ["languages", () => import("./rules/languages.js")],
  ["manifests", () => import("./rules/manifests.js")],
  ["commands", () => import("./rules/commands.js")],
  ["stated-versions", () => import("./rules/stated-versions.js")],
  ["uncovered", () => import("./rules/uncovered.js")],
  ["safeguards", () => import("./rules/safeguards.js")],
]);

export const EXPLORE_RULES: readonly string[] = [...RULES.keys()];

export interface Explored {
  facts: FactDraft[];
  questions: string[];
  /** Those of the questions that say which rule failed. */
  gaps: string[];
}

/** The rule pass of every explorer in one run. They share what is read and parsed, and each rule runs once. */
export function createExplorer(
  repo: Repo,
  say: Say,
  cache?: ExploreCache,
): (rules: readonly string[]) => Promise<Explored> {
  let shared: Shared | undefined;
  const results = new Map<string, Promise<Found>>();
  const gaps = new Map<string, string>();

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

  async function run(name: string): Promise<Found> {
    const load = RULES.get(name);
    if (!load)
      throw new InputError("unknown_rule", `No explorer rule is named "${name}". ${suggest(name, EXPLORE_RULES)}`);
    const key = `${name} ${say("en", "ja")}`;
    const known = cache?.get(key);
    if (known) return known;
    try {
      const [rule, { runRule, Shared }] = await Promise.all([load(), import("./run-rule.js")]);
      shared ??= new Shared(repo, say, cache?.scripts);
      const { found, read } = await runRule(rule, shared);
      const { against, ...plain } = found;
      const masked = maskDeep(plain);
      if (!against) {
        cache?.set(key, masked, read);
        return masked;
      }
      return {
        ...masked,
        against(others) {
          try {
            return maskDeep(against(others));
          } catch (error) {
            return failed(name, error);
          }
        },
      };
    } catch (error) {
      return failed(name, error);
    }
  }

  function runOnce(name: string): Promise<Found> {
    const result = results.get(name) ?? run(name);
    results.set(name, result);
    return result;
  }

  return async (rules) => {
    const names = [...new Set(rules)].sort();
    const found = combine(await Promise.all(names.map(runOnce)));
    return { ...found, gaps: names.flatMap((name) => gaps.get(name) ?? []) };
  };
}
