import type { Repo } from "../../repo/repo.js";
import type { Say } from "../../text/locale.js";
import type { ExploreCache } from "./cache/results.js";
import type { Covered } from "./known/frameworks.js";
import type { Rule } from "./run-rule.js";
import { createRunner } from "./runner.js";

interface Entry {
  load(): Promise<Rule>;
  /** The report names each well-known framework that a project uses and that no entry has here. */
  readonly reads?: readonly Covered[];
  /** It finds no endpoint, page, entity or limit, which are all that the review's rules and report look at. */
  readonly isMapOnly?: true;
}

const RULES: Record<string, Entry> = {
  "express-routes": { load: () => import("./rules/express-routes.js"), reads: ["Express routes"] },
  "fastify-routes": { load: () => import("./rules/fastify-routes.js"), reads: ["Fastify routes"] },
  "hono-routes": { load: () => import("./rules/hono-routes.js"), reads: ["Hono routes"] },
  "nest-routes": { load: () => import("./rules/nest-routes.js"), reads: ["NestJS routes"] },
  "next-endpoints": { load: () => import("./rules/next-endpoints.js"), reads: ["Next.js routes"] },
  "sveltekit-endpoints": { load: () => import("./rules/sveltekit-endpoints.js"), reads: ["SvelteKit routes"] },
  "fastapi-routes": { load: () => import("./rules/fastapi-routes.js"), reads: ["FastAPI routes"] },
  "flask-routes": { load: () => import("./rules/flask-routes.js"), reads: ["Flask routes"] },
  "django-routes": { load: () => import("./rules/django-routes.js"), reads: ["Django routes"] },
  "gin-routes": { load: () => import("./rules/gin-routes.js"), reads: ["Gin routes"] },
  "spring-routes": { load: () => import("./rules/spring-routes.js"), reads: ["Spring routes"] },
  "rails-routes": { load: () => import("./rules/rails-routes.js"), reads: ["Rails routes"] },
  "laravel-routes": { load: () => import("./rules/laravel-routes.js"), reads: ["Laravel routes"] },
  openapi: { load: () => import("./rules/openapi.js") },
  graphql: { load: () => import("./rules/graphql.js") },
  services: { load: () => import("./rules/services.js"), isMapOnly: true },
  queues: { load: () => import("./rules/queues.js"), isMapOnly: true },
  "env-vars": { load: () => import("./rules/env-vars.js"), isMapOnly: true },
  "prisma-models": { load: () => import("./rules/prisma-models.js"), reads: ["Prisma entities"] },
  "typeorm-models": { load: () => import("./rules/typeorm-models.js"), reads: ["TypeORM entities"] },
  "drizzle-models": { load: () => import("./rules/drizzle-models.js"), reads: ["Drizzle entities"] },
  "mongoose-models": { load: () => import("./rules/mongoose-models.js"), reads: ["Mongoose entities"] },
  "sqlalchemy-models": { load: () => import("./rules/sqlalchemy-models.js"), reads: ["SQLAlchemy entities"] },
  "sqlmodel-models": { load: () => import("./rules/sqlmodel-models.js"), reads: ["SQLModel entities"] },
  "django-models": { load: () => import("./rules/django-models.js"), reads: ["Django entities"] },
  "gorm-models": { load: () => import("./rules/gorm-models.js"), reads: ["GORM entities"] },
  "jpa-models": { load: () => import("./rules/jpa-models.js"), reads: ["JPA entities"] },
  "activerecord-models": { load: () => import("./rules/activerecord-models.js"), reads: ["Rails entities"] },
  "eloquent-models": { load: () => import("./rules/eloquent-models.js"), reads: ["Laravel entities"] },
  "sql-tables": { load: () => import("./rules/sql-tables.js") },
  limits: { load: () => import("./rules/limits.js") },
  "next-pages": { load: () => import("./rules/next-pages.js"), reads: ["Next.js pages"] },
  "react-router-pages": { load: () => import("./rules/react-router-pages.js"), reads: ["React Router pages"] },
  "tanstack-pages": { load: () => import("./rules/tanstack-pages.js"), reads: ["TanStack Router pages"] },
  "vue-router-pages": { load: () => import("./rules/vue-router-pages.js"), reads: ["Vue Router pages", "Nuxt pages"] },
  "sveltekit-pages": { load: () => import("./rules/sveltekit-pages.js"), reads: ["SvelteKit pages"] },
  "ui-libraries": { load: () => import("./rules/ui-libraries.js"), isMapOnly: true },
  languages: { load: () => import("./rules/languages.js"), isMapOnly: true },
  manifests: { load: () => import("./rules/manifests.js"), isMapOnly: true },
  commands: { load: () => import("./rules/commands.js"), isMapOnly: true },
  "stated-versions": { load: () => import("./rules/stated-versions.js"), isMapOnly: true },
  "broken-files": { load: () => import("./rules/broken-files.js"), isMapOnly: true },
  uncovered: { load: loadUncovered },
  safeguards: { load: () => import("./rules/safeguards.js"), isMapOnly: true },
};

export const EXPLORE_RULES: readonly string[] = Object.keys(RULES);

export const MAP_ONLY_RULES: readonly string[] = EXPLORE_RULES.filter((name) => RULES[name]?.isMapOnly);

export function createExplorer(repo: Repo, say: Say, cache?: ExploreCache) {
  return createRunner(new Map(Object.entries(RULES).map(([name, { load }]) => [name, load])), repo, say, cache);
}

async function loadUncovered(): Promise<Rule> {
  const { find } = await import("./rules/uncovered.js");
  const covered = Object.values(RULES).flatMap(({ reads = [] }) => reads);
  return { find: (survey) => find(survey, covered) };
}
