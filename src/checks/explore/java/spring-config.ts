import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { groupBy } from "../../../text/collections.js";
import { readSettings, type Setting, settingKey } from "../settings.js";
import type { Survey } from "../survey.js";

const PLACEHOLDER = /\$\{([^${}:]{1,200})(?::([^${}]{0,500}))?\}/g;
const CONTEXT_PATHS = ["server.servlet.context-path", "server.context-path", "spring.webflux.base-path"];
const SERVLET_PATHS = ["spring.mvc.servlet.path", "server.servlet.path", "server.servlet-path"];

/** What one Spring Boot application is set to when it starts with its default profiles. */
export class SpringConfig {
  readonly #settings = new Map<string, Setting>();

  /** `all` holds the files that a configuration server may hand it, by its name. */
  constructor(own: readonly SourceFile[], all: readonly SourceFile[], repo: Repo) {
    const apply = (files: readonly SourceFile[], name: string | undefined, profile?: string) => {
      const named = files.filter(({ path }) => posix.parse(path).name === name);
      for (const document of named.flatMap((file) => readSettings(file, repo))) {
        const only = document.get("spring.config.activate.onprofile") ?? document.get("spring.profiles");
        if (only?.value === profile) for (const [key, setting] of document) this.#settings.set(key, setting);
      }
    };
    for (const name of ["bootstrap", "application"]) apply(own, name);
    for (const profile of this.expand(`\${spring.profiles.active:default}`)?.split(",") ?? []) {
      apply(own, "application", profile.trim());
      apply(own, `application-${profile.trim()}`);
    }
    apply(all, this.expand(`\${spring.application.name}`));
  }

  /** Fills in `${name}` and `${name:default}`, innermost first; `undefined` if one has no value here. */
  expand(text: string): string | undefined {
    let result = text;
    for (let round = 0; round < 8 && result.length < 2000; round++) {
      result = result.replace(
        PLACEHOLDER,
        (whole, key: string, fallback?: string) => this.#settings.get(settingKey(key))?.value ?? fallback ?? whole,
      );
    }
    return /[$#]\{|^@.*@$/.test(result) ? undefined : result;
  }

  /** The settings that put a prefix before every route, outermost first. */
  get prefixes(): Setting[] {
    return [CONTEXT_PATHS, SERVLET_PATHS].flatMap((keys) =>
      keys.flatMap((key) => this.#settings.get(settingKey(key)) ?? []).slice(0, 1),
    );
  }
}

/** Finds the application that serves a source file: its own module's, or else the only one that is near. */
export function springConfigs(survey: Survey): (file: SourceFile) => SpringConfig {
  const all = survey.files(/(?:^|\/)resources\/.{0,300}\.(?:properties|ya?ml)$/);
  const modules = groupBy(
    all.filter(({ path }) => /resources\/(?:config\/)?(?:application|bootstrap)[^/]{0,100}$/.test(path)),
    moduleOf,
  );
  const mains = survey.files(/\.java$/).filter(({ text }) => text.includes("SpringApplication"));
  const apps = [...new Set(mains.map(moduleOf))];
  const known = new Map<string, SpringConfig>();
  return (file) => {
    const own = moduleOf(file);
    const near = apps.filter((app) => app.startsWith(own.replace(/[^/]{1,300}\/$/, "")));
    const candidates = near.length > 0 ? near : apps;
    const module = (!apps.includes(own) && candidates.length === 1 ? candidates[0] : undefined) ?? own;
    const config =
      known.get(module) ?? new SpringConfig(modules.get(module) ?? modules.get(own) ?? [], all, survey.repo);
    known.set(module, config);
    return config;
  };
}

function moduleOf({ path }: SourceFile): string {
  return path.slice(0, Math.max(0, path.search(/(?<=^|\/)src\//)));
}
