import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { withEntries } from "../../config/edit.js";
import { PACKAGE_ROOT } from "../../config/packaged.js";
import { ownFile } from "../../config/settings.js";
import { distrustProject, trustProject } from "../../config/trust.js";
import { writeFault } from "../../errors.js";
import { writeWhole } from "../../log/atomic.js";
import { pathWithin, projectPath, relativePath } from "../../repo/repo.js";
import { type Invocation, rootOf } from "../../swarm/project.js";
import { readText } from "../../text/file.js";
import { parseJson } from "../../text/json.js";
import { isRecord } from "../../text/strings.js";

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor fills it in.
const WORKSPACE = "${workspaceFolder}";
/** A dependency of the project is not on the PATH. */
const INSTALLED_HERE = "node_modules/animaworks/dist/cli/main.js";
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

/** Claude Code starts a server in the project. The other two are told where that is. */
const EDITORS = [
  { file: ".mcp.json", section: "mcpServers", folder: "." },
  { file: ".vscode/mcp.json", section: "servers", folder: WORKSPACE },
  { file: ".cursor/mcp.json", section: "mcpServers", folder: WORKSPACE },
];

/** Each editor's file, and how to save it with our entry added. `save` is false if the file has one already. */
function editorSettings(root: string, invocation: Invocation) {
  const isInstalledHere = existsSync(join(root, INSTALLED_HERE));
  const flags = sharedFlags(root, invocation);
  return EDITORS.map(({ file, section, folder }) => {
    const args = [
      ...(isInstalledHere ? [`${folder}/${INSTALLED_HERE}`] : []),
      ...(folder === "." ? [] : ["-C", folder]),
      ...flags,
      "mcp",
    ];
    const entry = { animaworks: { type: "stdio", command: isInstalledHere ? "node" : "animaworks", args } };
    const fresh = `${JSON.stringify({ [section]: entry }, null, 2)}\n`;
    if (!lstatSync(join(root, file), { throwIfNoEntry: false })) {
      if (dirname(file) !== "." && existsSync(join(root, dirname(file)))) ownFile(root, dirname(file));
      return { file, save: () => createFile(root, file, fresh, true) };
    }
    const path = ownFile(root, file);
    const text = readText(path, file);
    const data = text.trim() === "" ? undefined : parseJson(text, file);
    const servers = isRecord(data) && data[section];
    if (isRecord(servers) && "animaworks" in servers) return { file, save: () => false };
    const bytes = data === undefined ? fresh : withEntries(readFileSync(path), section, entry, file);
    const save = () => {
      // The file may hold another server's token, and so be readable by its owner alone.
      writeWhole(path, bytes, { mode: statSync(path).mode });
      return true;
    };
    return { file, save };
  });
}

/** The server must see the same config and work folder. These files get committed, so only paths in the project go in. */
function sharedFlags(root: string, { config, work, warn }: Invocation): string[] {
  return Object.entries({ "--config": config, "--work": work }).flatMap(([flag, given]) => {
    if (typeof given !== "string") return [];
    const path = pathWithin(root, resolve(root, projectPath(root, given)));
    if (path === undefined) warn(`${flag} ${given} lies outside the project, so the editors' settings leave it out.`);
    return path === undefined ? [] : [flag, path];
  });
}

/** Writes a file unless something of that name exists. Unless the user named it, no link may lead it out of the project. */
export function createFile(root: string, file: string, content: string | Buffer, isNamed = false): boolean {
  const path = resolve(root, file);
  if (lstatSync(path, { throwIfNoEntry: false })) return false;
  let folder = dirname(file);
  while (!isNamed && folder !== "." && !existsSync(resolve(root, folder))) folder = dirname(folder);
  if (!isNamed && folder !== ".") ownFile(root, folder);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
  } catch (error) {
    throw writeFault(file, error);
  }
  return true;
}

export function trust(invocation: Invocation, { revoke }: { revoke?: boolean }) {
  const path = rootOf(invocation);
  (revoke ? distrustProject : trustProject)(path);
  return { path, trusted: !revoke };
}
