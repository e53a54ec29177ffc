import { InputError } from "../errors.js";
import { castRoles, type Part as PartOf } from "../org/casting.js";
import { type Anima, Org } from "../org/org.js";
import { groupBy } from "../text/collections.js";
import { byText, fold } from "../text/strings.js";
import { suggest } from "../text/suggest.js";
import type { Project } from "./project.js";
import { Prompts } from "./prompts.js";
import { findRole, isSwarmKind, loadRoles, type Role } from "./roles.js";

export type Part = PartOf<Role>;

/** The chart with its roles dealt: who does what. */
export class Team {
  readonly org: Org;
  readonly roles: readonly Role[];
  /** By role, then by anima. */
  readonly parts: readonly Part[];
  readonly unplayed: readonly Role[];
  readonly prompts: Prompts;
  readonly #byAnima: ReadonlyMap<Anima, Part[]>;

  constructor(project: Project) {
    const { animas, file } = project.settings;
    this.org = new Org(animas, file);
    const defined = loadRoles(project);
    const found = new Map<string, Role>();
    const roleNamed = (name: string, anima: Anima): Role => {
      const role = found.get(name) ?? findRole(defined, name);
      if (role) found.set(name, role);
      if (role) return role;
      const names = defined.map((it) => it.name);
      const hint = names.find((it) => it.endsWith(`:${fold(name)}`));
      throw new InputError(
        "unknown_role",
        `${file}: "${anima.name}" has the role "${name}", which no file in agents/ defines. ${suggest(hint ?? name, names)}`,
      );
    };
    const namedBy = (anima: Anima) => [...new Set(animas[anima.name]?.role?.map((name) => roleNamed(name, anima)))];
    const casting = castRoles(this.org, defined, namedBy, ({ kind }) => isSwarmKind(kind));
    this.roles = defined;
    this.parts = casting.parts.toSorted(
      (a, b) => byText(a.role.name, b.role.name) || byText(a.anima.name, b.anima.name),
    );
    this.unplayed = casting.unplayed;
    this.#byAnima = groupBy(this.parts, (part) => part.anima);
    this.prompts = new Prompts(project);
    this.prompts.check(defined);
  }

  rolesOf(anima: Anima): Role[] {
    return this.#byAnima.get(anima)?.map((part) => part.role) ?? [];
  }

  partsOf(kind: Role["kind"]): Part[] {
    return this.parts.filter((part) => part.role.kind === kind);
  }
}
