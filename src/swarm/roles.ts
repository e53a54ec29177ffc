import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { PatternRule } from "../checks/review/patterns.js";
import { ownFile } from "../config/inside.js";
import { checkSettings, misspeltKey, oneOf, Strings } from "../config/keys.js";
import { PACKAGE_ROOT } from "../config/packaged.js";
import { InputError } from "../errors.js";
import type { JsonSchema } from "../model/model.js";
import { MB, readText } from "../text/file.js";
import { byText, fold } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { parseYaml } from "../text/yaml.js";
import type { Project } from "./project.js";
import { declaredRule, Wording } from "./role-rules.js";

/** The bundler puts the text of each packaged role here, with what it parses to, as JSON. */
declare const BUNDLED_ROLES: string | undefined;
const PARSED = new Map<string, unknown>(typeof BUNDLED_ROLES === "string" ? JSON.parse(BUNDLED_ROLES) : []);

export const RoleFile = z.object({
  version: z.literal(1).optional(),
  name: z.string().trim().min(1).max(100).optional(),
  kind: oneOf("explorer", "reviewer", "aggregator", "interviewer", "planner", "writer", "organizer"),
  description: z.string().optional(),
  id_prefix: z.string().trim().min(1).max(16).optional(),
  prompt: Wording.optional(),
  subject: oneOf("requirements", "code").optional(),
  files: Strings.optional(),
  rules: z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(z.unknown())).optional(),
  tools: Strings.optional(),
  categories: Strings.optional(),
  tier: oneOf("default", "strong").optional(),
  schema: z.custom<JsonSchema>(isRecord, "expected a JSON Schema object").optional(),
});
export type RoleFile = z.infer<typeof RoleFile>;

export interface Role {
  /** As the config names it: `reviewer:quality`. */
  readonly name: string;
  /** Its file's name without the ending: `reviewer-quality`. */
  readonly stem: string;
  /** Its file, as errors name it. */
  readonly file: string;
  readonly isPackaged?: boolean;
  readonly kind: RoleFile["kind"];
  readonly description: string;
  /** Starts the ids of its claims: `QUAL-001`. */
  readonly idPrefix: string;
  /** The name of a file in `prompts/`, or the wording itself. */
  readonly prompt: RoleFile["prompt"];
  /** What a reviewer judges, and if not all of that, which files. */
  readonly subject: "requirements" | "code";
  readonly files?: readonly string[];
  /** The names of all its rules, and those of them that it declares itself. */
  readonly rules: readonly string[];
  readonly declared: readonly PatternRule[];
  readonly tools: readonly string[];
  readonly categories: readonly string[];
  readonly tier: "default" | "strong";
  /** More fields for its reply. */
  readonly schema: JsonSchema | undefined;
}

/** The packaged roles, with the project's `agents/` over them file by file. */
export function loadRoles(project: Project): Role[] {
  const { root, warn } = project;
  const roles = new Map<string, Role>();
  for (const file of roleFiles(PACKAGE_ROOT)) {
    const role = roleOf(readRole(join(PACKAGE_ROOT, file), file), file, project);
    roles.set(role.name, { ...role, isPackaged: true });
  }
  const packaged = [...roles.values()];
  const own = new Map<string, string>();
  for (const file of root === PACKAGE_ROOT ? [] : roleFiles(root)) {
    const data = readRole(ownFile(root, file), file);
    const overridden = packaged.find((role) => role.stem === stemOf(file));
    if (!overridden && !isMeantAsRole(data)) {
      warn(`${file} has no "kind" of ours, so it is not read as a role.`);
      continue;
    }
    const role = roleOf(data, file, project);
    const twin = own.get(role.name);
    if (twin) throw new InputError("repeated_role", `${file} and ${twin} both define "${role.name}". Rename one.`);
    own.set(role.name, file);
    if (overridden && roles.get(overridden.name) === overridden) roles.delete(overridden.name);
    roles.set(role.name, role);
  }
  return [...roles.values()].sort((a, b) => byText(a.name, b.name));
}

/** By its name, or by its file's: `reviewer:security`, `reviewer-security` or `security`. */
export function findRole(roles: readonly Role[], name: string): Role | undefined {
  const wanted = fold(name).replace(/ ?: ?/, ":");
  return roles.find((role) => fold(role.name) === wanted) ?? roles.find((role) => fold(role.stem) === wanted);
}

function roleFiles(root: string): string[] {
  const folder = join(root, "agents");
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).sort() : [];
  return names.filter((name) => /^[^.].*\.ya?ml$/i.test(name)).map((name) => `agents/${name}`);
}

function readRole(path: string, file: string): unknown {
  const text = readText(path, file, MB / 4);
  if (PARSED.has(text)) return PARSED.get(text);
  const [data, ...more] = parseYaml(text, file).filter((document) => document !== null);
  return more.length > 0 ? undefined : data;
}

/** Other tools keep their agents in a folder of the same name. */
function isMeantAsRole(data: unknown): boolean {
  return isRecord(data) && !data.apiVersion && Object.keys(data).some((key) => misspeltKey(key, ["kind"]));
}

function stemOf(file: string): string {
  return file.replace(/^agents\/|\.ya?ml$/gi, "");
}

function roleOf(data: unknown, file: string, { settings: { locale }, warn }: Project): Role {
  const { kind, ...role } = checkSettings(RoleFile, data, file, warn);
  const stem = stemOf(file);
  const short = (role.name ?? stem).replace(new RegExp(`^${kind}[-_.:]`, "i"), "");
  const category = role.categories?.[0] ?? "other";
  const rules = (role.rules ?? []).map((rule) =>
    typeof rule === "string" ? rule : declaredRule(rule, { file, category, locale, warn }),
  );
  const declared = rules.filter((rule) => typeof rule !== "string");
  if (kind !== "reviewer" && (declared.length > 0 || role.subject || role.files)) {
    throw new InputError(
      "invalid_setting",
      `${file}: only a reviewer has "subject", "files" or rules of its own. Remove them.`,
    );
  }
  return {
    name: isSwarmKind(kind) && short !== kind ? `${kind}:${short}` : (role.name ?? stem),
    stem,
    file,
    kind,
    description: role.description ?? "",
    idPrefix: role.id_prefix ?? [...short].slice(0, 4).join("").toUpperCase(),
    prompt: role.prompt,
    subject: role.subject ?? "requirements",
    files: role.files,
    rules: rules.map((rule) => (typeof rule === "string" ? rule : rule.name)),
    declared,
    tools: role.tools ?? [],
    categories: role.categories ?? [],
    tier: role.tier ?? "default",
    schema: role.schema,
  };
}

export function isSwarmKind(kind: Role["kind"]): boolean {
  return kind === "explorer" || kind === "reviewer";
}
