import type { Repo } from "../../repo/repo.js";
import type { Say } from "../../text/locale.js";
import type { ExploreCache } from "./cache/results.js";
import type { Rule } from "./run-rule.js";
import { createRunner } from "./runner.js";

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
  ["broken-files", () => import("./rules/broken-files.js")],
  ["uncovered", () => import("./rules/uncovered.js")],
  ["safeguards", () => import("./rules/safeguards.js")],
]);

export const EXPLORE_RULES: readonly string[] = [...RULES.keys()];

/** These find no endpoint, page, entity or limit, which are all that the review's rules and report look at. */
export const MAP_ONLY_RULES: readonly string[] = [
  ...["services", "queues", "env-vars", "ui-libraries", "safeguards"],
  ...["languages", "manifests", "commands", "stated-versions", "broken-files"],
];

export function createExplorer(repo: Repo, say: Say, cache?: ExploreCache) {
  return createRunner(RULES, repo, say, cache);
}
