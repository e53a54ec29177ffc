import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { filesMatching } from "../checks/review/patterns.js";
import type { SourceFile } from "../repo/cite.js";
import { isTemplate, languageOf } from "../repo/languages.js";
import { projectPath } from "../repo/repo.js";
import { productFiles } from "../repo/scope.js";
import type { Branch } from "./branch.js";
import { isUnder } from "./paths.js";
import { loadRequirements, type Requirements } from "./requirements.js";
import type { Role } from "./roles.js";
import type { Scene } from "./scene.js";

/** What there is to review: the requirements, and for roles that judge code, the code. */
export interface Subjects extends Requirements {
  filesFor(role: Role): readonly SourceFile[];
  /** The files and folders that were named, relative to the project. Absent if none was. */
  readonly named?: readonly string[];
  /** Whether a path lies in what was named. */
  covers(path: string): boolean;
  /** Set if only what a branch changed is under review. */
  readonly branch?: Branch;
}

function isSource(path: string): boolean {
  return languageOf(path) !== undefined || isTemplate(path);
}

export async function loadSubjects(scene: Scene, named: readonly string[]): Promise<Subjects> {
  const { root, repo, team } = scene;
  const judged = new Set(team.partsOf("reviewer").map(({ role }) => role.subject));
  const isCode = (name: string) => {
    const path = resolve(root, name);
    return (
      judged.has("code") &&
      existsSync(path) &&
      (!judged.has("requirements") || (isSource(name) && statSync(path).isFile()))
    );
  };
  const namedDocuments = named.filter((name) => !isCode(name));
  // A board that judges only code, or is shown only code, does not lack requirements.
  const needsNone =
    namedDocuments.length === 0 && judged.has("code") && (named.length > 0 || !judged.has("requirements"));
  const requirements = needsNone
    ? { documents: [], gaps: [], found: false, read: (path: string) => repo.read(path) }
    : await loadRequirements(scene, namedDocuments);

  const within = named.map((name) => projectPath(root, name));
  const isNamed = (path: string) => named.length === 0 || within.some((it) => isUnder(it, path));
  const code = (role: Role) => {
    const candidates = role.files ? repo.files : [...new Set([...productFiles(repo), ...within])].filter(isSource);
    const paths = filesMatching(
      candidates.filter(isNamed).map((path) => ({ path })),
      role,
    );
    return paths.flatMap(({ path }) => repo.read(path) ?? []);
  };
  const chosen = new Map<Role, readonly SourceFile[]>();
  const filesFor = (role: Role) => {
    const files =
      chosen.get(role) ??
      (role.subject === "code" ? code(role) : filesMatching(requirements.documents, role).map(({ file }) => file));
    if (!chosen.has(role) && named.length === 0) warnOfIdleRules(scene, role, files);
    chosen.set(role, files);
    return files;
  };
  return { ...requirements, filesFor, covers: isNamed, ...(named.length > 0 && { named: within }) };
}

/** A mistyped glob would otherwise look like a clean result. */
function warnOfIdleRules({ say, warn }: Scene, role: Role, files: readonly SourceFile[]): void {
  for (const rule of role.declared) {
    const { name, file } = rule;
    if (files.length === 0 || filesMatching(files, rule).length > 0) continue;
    warn(
      say(
        `${file}: the rule "${name}" was not run, as its "files" match none that the role judges. Correct them, or widen the role's own "files".`,
        `${file}: ルール「${name}」の "files" に合うファイルがロールの対象にないため、実行されていません。指定を直すか、ロール自体の "files" を広げてください。`,
      ),
    );
  }
}
