import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PACKAGE_ROOT } from "../../config/packaged.js";
import { trustProject } from "../../config/trust.js";
import { pathWithin, projectPath, relativePath } from "../../repo/repo.js";
import { type Invocation, rootOf } from "../../swarm/project.js";
import { createFile } from "./create-file.js";
import { editorSettings } from "./init-editors.js";

const INSTALLED_SCHEMA = "node_modules/animaworks/schemas/config.schema.json";

const STARTER = "docs/requirements/user-stories.md";

/** The packaged chart is the requirements team. The others lie in `templates/`, with any roles that they need. */
export async function init(
  invocation: Invocation,
  input: { roles?: boolean; mcp?: boolean; requirements?: boolean; template: string },
) {
  const { roles, mcp, requirements, template } = input;
  const root = rootOf(invocation);
  // Worked out first, so that one broken file leaves all of them as they were.
  const editors = mcp ? editorSettings(root, invocation) : [];
  const starter = requirements && (await (await import("./starter.js")).starterText(invocation));
  const config = typeof invocation.config === "string" ? invocation.config : "config.json";
  const source = template === "requirements" ? PACKAGE_ROOT : join(PACKAGE_ROOT, "templates", template);
  const filesOf = (base: string, folder: string) =>
    (existsSync(join(base, folder)) ? readdirSync(join(base, folder)).sort() : []).map(
      (name) => [`${folder}/${name}`, join(base, folder, name)] as const,
    );
  const copies = new Map([
    [config, join(source, "config.json")],
    ...(roles ? [...filesOf(PACKAGE_ROOT, "agents"), ...filesOf(PACKAGE_ROOT, "prompts")] : []),
    ...(source === PACKAGE_ROOT ? [] : filesOf(source, "agents")),
  ]);
  const [written, kept]: [string[], string[]] = [[], []];
  for (const [to, from] of copies) {
    const content = to === config ? withSchema(root, config, readFileSync(from, "utf8")) : readFileSync(from);
    (createFile(root, to, content, to === config) ? written : kept).push(to);
  }
  // A config that was here already may be a stranger's, and only `trust` vouches for that.
  if (written.includes("config.json")) trustProject(root);
  if (starter) (createFile(root, STARTER, starter) ? written : kept).push(STARTER);
  for (const { file, save } of editors) (save() ? written : kept).push(file);
  return { written, kept };
}

/** The file gets committed, so it can name the schema only where that lies in the project, on every machine alike. */
function withSchema(root: string, config: string, text: string): string {
  const [file, schema] = [resolve(root, projectPath(root, config)), join(root, INSTALLED_SCHEMA)];
  if (!existsSync(schema) || pathWithin(root, file) === undefined) return text;
  const path = relativePath(dirname(file), schema).replace(/^(?!\.)/, "./");
  return text.replace(/^\{(\r?\n)/, `{$1  "$$schema": "${path}",$1`);
}
