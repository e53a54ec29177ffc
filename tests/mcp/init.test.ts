import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseJson } from "../../src/text/json.js";
import { call, commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

const FILES = [".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json"];
const FOLDER = "${workspaceFolder}";
const entry = (...args) => ({ animaworks: { type: "stdio", command: "animaworks", args } });
const read = (root, file, encoding = "utf8") => readFileSync(join(root, file), encoding);

test("init --mcp writes each editor's file in its own format, and only when asked", async () => {
  const cli = commandsIn(project());
  expect((await call(cli.root, "init")).written).toEqual(["config.json"]);
  expect(await cli.json("init", "--mcp")).toEqual({ written: FILES, kept: ["config.json"] });
  expect(FILES.map((file) => JSON.parse(cli.read(file)))).toEqual([
    { mcpServers: entry("mcp") },
    { servers: entry("-C", FOLDER, "mcp") },
    { mcpServers: entry("-C", FOLDER, "mcp") },
  ]);
});

test.each([
  [
    "comments and CRLF",
    '// Ours\r\n{\r\n\t"servers": {\r\n\t\t"git": { "command": "g" }, // why\r\n\t},\r\n\t"inputs": []\r\n}\r\n',
  ],
  ["a BOM and no section", '\uFEFF{"inputs":[]}'],
  ["UTF-16", '\uFEFF{"servers":{"git":{"command":"ぎ"}}}', "utf16le"],
  ["nothing in it", ""],
])("a file with %s gains the entry and loses no character", async (_name, before, encoding = "utf8") => {
  const root = project({ ".vscode/mcp.json": Buffer.from(before, encoding) });
  chmodSync(join(root, ".vscode/mcp.json"), 0o600);
  await call(root, "init", { mcp: true });
  const after = read(root, ".vscode/mcp.json", encoding);
  const data = (text) => parseJson(text.replace(/^\uFEFF/, "") || "{}", "mcp.json");
  const old = data(before);
  expect(data(after)).toEqual({ ...old, servers: { ...old.servers, ...entry("-C", FOLDER, "mcp") } });
  expect([...after].reduce((rest, char) => (rest.startsWith(char) ? rest.slice(1) : rest), before)).toBe("");
  expect(statSync(join(root, ".vscode/mcp.json")).mode & 0o777).toBe(0o600);
});

test("an entry of that name is never replaced", async () => {
  const own = '{"mcpServers":{"animaworks":{"command":"my-build"}}}';
  const root = project({ ".mcp.json": own });
  expect((await call(root, "init", { mcp: true })).kept).toEqual([".mcp.json"]);
  expect((await call(root, "init", { mcp: true })).written).toEqual([]);
  expect(read(root, ".mcp.json")).toBe(own);
});

test.each([
  ['{"mcpServers": {', ".cursor/mcp.json:1:"],
  ['{"mcpServers": []}', '.cursor/mcp.json: "mcpServers" is not an object'],
  ["[]", '.cursor/mcp.json: "mcpServers" is not an object'],
])("the broken file %s is named, and nothing is written", async (text, message) => {
  const root = project({ ".cursor/mcp.json": text });
  await expect(call(root, "init", { mcp: true })).rejects.toThrow(message);
  expect([readdirSync(root), read(root, ".cursor/mcp.json")]).toEqual([[".cursor"], text]);
});

test.each([
  [".mcp.json", "other.json"],
  [".vscode", "."],
])("a link at %s does not lead a write out of the project", async (link, target) => {
  const [root, outside] = [project(), project({ "other.json": "{}" })];
  symlinkSync(join(outside, target), join(root, link));
  await expect(call(root, "init", { mcp: true })).rejects.toThrow("leads outside the project");
  expect([readdirSync(outside), read(outside, "other.json")]).toEqual([["other.json"], "{}"]);
});

test("the entry starts the project's own copy with the project's config, and holds no path of this machine", async () => {
  const main = "node_modules/animaworks/dist/cli/main.js";
  const root = project({ [main]: "" });
  const warnings = [];
  const flags = { config: join(root, "team.json"), work: project(), warn: (text) => warnings.push(text) };
  await call(root, "init", { mcp: true }, flags);
  expect(JSON.parse(read(root, ".vscode/mcp.json")).servers.animaworks).toEqual({
    type: "stdio",
    command: "node",
    args: [`${FOLDER}/${main}`, "-C", FOLDER, "--config", "team.json", "mcp"],
  });
  expect(warnings).toEqual([expect.stringContaining("--work")]);
});
