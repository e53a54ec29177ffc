import { posix } from "node:path";
import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { uniqueBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import { clip } from "../../../text/strings.js";
import { isRecord } from "../../../text/values.js";
import { parseYaml } from "../../../text/yaml.js";
import { fact } from "../facts.js";
import { CODE_LINE, citeFirst } from "../lines.js";
import { jsonEntries } from "./json.js";
import type { Ecosystem } from "./manifest.js";

const SECTIONS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const RUNTIMES = ["node", "bun", "deno", "vscode"];
const LOCKS = {
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
};

export const npm: Ecosystem = {
  name: "npm",
  path: /(?:^|\/)package\.json$/,
  frameworks:
    "next react vue nuxt svelte @sveltejs/kit @angular/core astro gatsby solid-js preact @remix-run/react @tanstack/react-router react-router react-native expo electron express fastify koa hono @hapi/hapi @nestjs/core @adonisjs/core @trpc/server @apollo/server @prisma/client typeorm drizzle-orm mongoose sequelize next-auth @tanstack/react-start @builder.io/qwik ember-source lit @ionic/core @tauri-apps/api elysia @feathersjs/feathers @strapi/strapi payload @mikro-orm/core knex kysely apollo-server apollo-server-express graphql-yoga vue-router react-router-dom",
  read(file, repo, say) {
    const entries = jsonEntries(file);
    const folder = posix.dirname(file.path);
    const declared = uniqueBy(
      SECTIONS.flatMap((section) => entries(section)),
      ({ name }) => name,
    );
    const facts = [
      ...entries("scripts").map(({ name, value, line }) =>
        fact("script", folder === "." ? name : `${name} (${folder})`, clip(value, 200), cite(file, line, name)),
      ),
      ...entries("engines")
        .filter(({ name }) => RUNTIMES.includes(name))
        .map(({ name, value, line }) => fact("runtime", name, value, cite(file, line, name))),
    ];

    const pinned = entries().find(({ name }) => name === "packageManager");
    const [manager, version = ""] = pinned?.value.split(/[@+]/) ?? [];
    if (pinned && manager) facts.push(fact("package_manager", manager, version, cite(file, pinned.line, manager)));
    else facts.push(...lockedManagers(repo, folder));

    const globs = [...entries("workspaces"), ...entries("workspaces", "packages")];
    const names = globs.map(({ value }) => value);
    if (globs[0]) facts.push(workspaces(file, globs[0].line, names, say));
    else facts.push(...pnpmWorkspaces(repo, folder, say));

    return { dependencies: declared.map(({ name, value, line }) => ({ name, version: value, line })), facts };
  },
};

function lockedManagers(repo: Repo, folder: string): FactDraft[] {
  return Object.entries(LOCKS).flatMap(([name, manager]) => {
    const lock = repo.read(posix.join(folder, name));
    const evidence = lock && citeFirst(lock, /lockfile ?v/i, CODE_LINE);
    return evidence ? fact("package_manager", manager, "", evidence) : [];
  });
}

function pnpmWorkspaces(repo: Repo, folder: string, say: Say): FactDraft[] {
  const file = repo.read(posix.join(folder, "pnpm-workspace.yaml"));
  if (!file) return [];
  try {
    const [settings] = parseYaml(file.text, file.path);
    const line = file.lines.findIndex((text) => text.startsWith("packages")) + 1;
    const globs = isRecord(settings) ? settings.packages : undefined;
    return line > 0 && Array.isArray(globs) ? [workspaces(file, line, globs.map(String), say)] : [];
  } catch {
    repo.skip(file.path, "broken manifest: not YAML");
    return [];
  }
}

function workspaces(file: SourceFile, line: number, globs: string[], say: Say): FactDraft {
  const list = globs.join(", ");
  return fact("architecture", "monorepo", say(`workspaces: ${list}`, `ワークスペース: ${list}`), cite(file, line));
}
