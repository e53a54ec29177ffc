/** `init --mcp`: our server in the editors' settings. */

import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { withEntries } from "../../config/edit.js";
import { ownFile } from "../../config/inside.js";
import { writeWhole } from "../../log/atomic.js";
import { pathWithin, projectPath } from "../../repo/repo.js";
import type { Invocation } from "../../swarm/project.js";
import { readText } from "../../text/file.js";
import { parseJson } from "../../text/json.js";
import { isRecord } from "../../text/values.js";
import { createFile } from "./create-file.js";

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor fills it in.
const WORKSPACE = "${workspaceFolder}";
/** A dependency of the project is not on the PATH. */
const INSTALLED_HERE = "node_modules/animaworks/dist/cli/main.js";

/** Claude Code starts a server in the project. The other two are told where that is. */
const EDITORS = [
  { file: ".mcp.json", section: "mcpServers", folder: "." },
  { file: ".vscode/mcp.json", section: "servers", folder: WORKSPACE },
  { file: ".cursor/mcp.json", section: "mcpServers", folder: WORKSPACE },
];

/** Each editor's file, and how to save it with our entry added. `save` is false if the file has one already. */
export function editorSettings(root: string, invocation: Invocation) {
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
