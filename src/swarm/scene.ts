import { EXPLORE_RULES } from "../checks/explore/index.js";
import { ORGANIZE_RULES } from "../checks/organize/index.js";
import { REVIEW_RULES } from "../checks/review/index.js";
import { misspeltKey } from "../config/keys.js";
import { InputError } from "../errors.js";
import type { Caller } from "../model/caller.js";
import type { OnText, Target } from "../model/model.js";
import type { Repo } from "../repo/repo.js";
import type { Progress } from "../report/progress.js";
import type { Run } from "../run/run.js";
import { suggest } from "../text/suggest.js";
import { type ExtraFields, extraFieldsOf } from "./extra-fields.js";
import type { Project } from "./project.js";
import type { Role } from "./roles.js";
import { findTargets, type Serving } from "./targets.js";
import { type Part, Team } from "./team.js";
import { TOOLS } from "./tools/index.js";
import type { OutsideTools } from "./tools/outside.js";

/** Everything that a job works with, checked before a run begins, so that bad input costs nothing. */
export interface Scene extends Project {
  readonly team: Team;
  readonly repo: Repo;
  readonly serving: Serving;
  /** Has no entry for a part that works by rules alone. */
  readonly targets: ReadonlyMap<Part, Target>;
  readonly extraFields: ReadonlyMap<Role, ExtraFields>;
}

/** A scene, and the run that records what is done in it. */
export interface Job extends Scene {
  readonly run: Run;
  readonly caller: Caller;
  readonly outsideTools: OutsideTools;
  /** Whether a file of the cache may be used. With `--no-cache` none may, and it is filled anew. */
  readonly believesCached: (path: string) => boolean;
  /** Set when a person is watching a chat. */
  readonly onText?: OnText;
  /** Set by `--yes`: the interviewer's recommendations are taken as assumptions. */
  readonly assumes?: boolean;
  readonly progress: (update: Progress) => void;
}

const RULES_OF: Partial<Record<Role["kind"], readonly string[]>> = {
  explorer: EXPLORE_RULES,
  reviewer: REVIEW_RULES.map((rule) => rule.name),
  organizer: ORGANIZE_RULES,
};

const OFF_BY_DEFAULT = new Set(REVIEW_RULES.filter((rule) => rule.offByDefault).map((rule) => rule.name));

export async function setScene(project: Project, serving: Serving): Promise<Scene> {
  const team = new Team(project);
  checkRoles(project, team);
  const extraFields = new Map<Role, ExtraFields>();
  for (const role of team.roles) {
    if (role.schema) extraFields.set(role, await extraFieldsOf(role.schema, role.file));
  }
  const targets = findTargets(project, team.parts, serving);
  return { ...project, team, serving, targets, extraFields, repo: project.work.openRepo() };
}

/** Throws if a role or the config names a rule or tool that does not exist. */
export function checkRoles(project: Project, team: Team): void {
  checkRuleSettings(project, team);
  for (const role of team.roles) {
    const builtIn = role.subject === "code" ? [] : (RULES_OF[role.kind] ?? []);
    checkNames(role, "rule", role.rules, [...builtIn, ...role.declared.map((rule) => rule.name)]);
    checkNames(role, "tool", role.tools, [...TOOLS.keys()]);
  }
}

/** The role's rules that are on: by the config, or else by default. */
export function rulesOf({ settings }: Project, role: Role): string[] {
  return role.rules.filter((name) => (settings.rules[name] ?? (OFF_BY_DEFAULT.has(name) && "off")) !== "off");
}

function checkNames(role: Role, what: string, names: readonly string[], known: readonly string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new InputError(
    `unknown_${what}`,
    `${role.file}: "${unknown}" is not a ${what} for this kind of role. ${suggest(unknown, known)}`,
  );
}

function checkRuleSettings({ settings, warn }: Project, { roles }: Team): void {
  const known = [...Object.values(RULES_OF).flat(), ...roles.flatMap((role) => role.rules)];
  for (const name of Object.keys(settings.rules).filter((it) => !known.includes(it))) {
    const meant = misspeltKey(name, known);
    if (meant)
      throw new InputError("misspelt_setting", `In the config, "rules.${name}" is no rule. Did you mean "${meant}"?`);
    warn(`In the config, "rules.${name}" is no rule, and is ignored.`);
  }
}
