import { InputError } from "../../errors.js";
import type { FactDraft } from "../../reduce/shapes.js";
import type { Repo } from "../../repo/repo.js";
import type { Say } from "../../text/locale.js";
import { suggest } from "../../text/strings.js";
import { type Found, mergeFacts } from "./facts.js";
import type { Survey } from "./survey.js";

const RULES = new Map<string, () => Promise<{ find(survey: Survey): Found | Promise<Found> }>>([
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

/** The rule pass of every explorer in one run. They share what is read and parsed, and each rule runs once. */
export function createExplorer(
  repo: Repo,
  say: Say,
): (rules: readonly string[]) => Promise<{ facts: FactDraft[]; questions: string[] }> {
  let survey: Promise<Survey> | undefined;
  const results = new Map<string, Promise<Found>>();

  async function run(name: string): Promise<Found> {
    const load = RULES.get(name);
    if (!load)
      throw new InputError("unknown_rule", `No explorer rule is named "${name}". ${suggest(name, EXPLORE_RULES)}`);
    survey ??= import("./survey.js").then(({ Survey }) => new Survey(repo, say));
    const [rule, shared] = await Promise.all([load(), survey]);
    return rule.find(shared);
  }

  function runOnce(name: string): Promise<Found> {
    const result = results.get(name) ?? run(name);
    results.set(name, result);
    return result;
  }

  return async (rules) => {
    const found = await Promise.all([...new Set(rules)].sort().map(runOnce));
    return {
      facts: mergeFacts(found.flatMap(({ facts }) => facts)),
      questions: [...new Set(found.flatMap(({ questions }) => questions ?? []))],
    };
  };
}
