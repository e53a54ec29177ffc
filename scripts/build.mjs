// Builds dist/: one bundle for the CLI and the library, and the library's types. Installs the dependencies first if
// they are missing, so that `npm test` and `npm run demo` work on a fresh clone.
import { execSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// npm would link its global folder to this clone, delete the clone, and report success.
const { npm_config_global, npm_config_install_links } = process.env;
if (npm_config_global === "true" && npm_config_install_links !== "true" && /git-clone\w+$/.test(process.cwd())) {
  console.error("npm cannot install AnimaWorks globally from git without --install-links. Add it, and try again.");
  process.exit(2);
}
// A global install hands its settings down, and these commands are for this folder.
const env = { ...process.env, npm_config_global: "false", npm_config_prefix: process.cwd() };
const shell = (command) => execSync(command, { env, stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/esbuild"))
  shell("npm ci --include=dev --ignore-scripts --no-audit --no-fund --dry-run=false");
const { build, transform } = await import("esbuild");
const { parse } = await import("yaml");

// What the explorers cache is good only for the code that made it.
const sources = readdirSync("src", { recursive: true }).flatMap((name) => (name.endsWith(".ts") ? `src/${name}` : []));
const code = createHash("sha256");
for (const path of [...sources.sort(), "package.json", "package-lock.json"].filter(existsSync))
  code.update(readFileSync(path));

// Parsing the packaged roles would be a fifth of a short command.
const roles = readdirSync("agents").map((name) => readFileSync(`agents/${name}`, "utf8"));
const parsedRoles = JSON.stringify(roles.map((text) => [text, parse(text)]));

rmSync("dist", { recursive: true, force: true });
const { outputFiles, metafile } = await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    library: "src/index.ts",
    "parse-worker": "src/checks/explore/syntax/parse-worker.ts",
    "read-worker": "src/ops/handlers/views/read-worker.ts",
  },
  define: { BUNDLED_CODE: JSON.stringify(code.digest("hex")), BUNDLED_ROLES: JSON.stringify(parsedRoles) },
  outdir: "dist/cli",
  bundle: true,
  // Each dynamic import becomes a chunk, so a command loads only its own code.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifySyntax: true,
  minifyWhitespace: true,
  // The first finds its grammars beside itself. The others are optional.
  external: ["@vscode/tree-sitter-wasm", "bullmq", "ioredis"],
  plugins: [{ name: "sdk-zod", setup: (bundler) => bundler.onResolve({ filter: /^zod(\/|$)/ }, installedForOthers) }],
  alias: {
    // The same parser as ES modules, of which only the used parts are kept.
    yaml: "./node_modules/yaml/browser/index.js",
    entities: "./scripts/lazy-entities.mjs",
  },
  write: false,
  metafile: true,
  logLevel: "warning",
});
// The MCP SDK takes the installed zod. Sharing ours would add what it uses to the chunk that every command loads.
function installedForOthers({ importer }) {
  return /node_modules[\\/](?:@modelcontextprotocol|zod-to-json-schema)[\\/]/.test(importer)
    ? { external: true }
    : null;
}
// esbuild splits only ES modules, but Node loads scripts faster, and only they can be given bytecode.
async function writeAsScript({ path, text }) {
  const url = text.includes("import.meta.url") ? 'const __url=require("node:url").pathToFileURL(__filename).href;' : "";
  const { code } = await transform(text, {
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__url" },
    banner: `"use strict";${url}`,
    minifySyntax: true,
    minifyWhitespace: true,
  });
  writeFileSync(path, code);
}
mkdirSync("dist/cli", { recursive: true });
writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
await Promise.all(outputFiles.map(writeAsScript));
await build({ entryPoints: ["src/cli/launch.ts"], outfile: "dist/cli/main.js", format: "cjs" });

// Common commands are run on the example, and each adds the bytecode of the functions that it used.
const home = mkdtempSync(join(tmpdir(), "animaworks-build-"));
const saving = `process.on("exit", require(${JSON.stringify(resolve("dist/cli/main.js"))}).saveBytecode)`;
for (const command of ["run", "review", "org", "status", "verify", "plan", "send lead tech hello", "inbox tech"]) {
  const args = ["-e", saving, "--", "-C", "examples/bookshop", "--work", join(home, "work"), "--no-model"];
  spawnSync(process.execPath, [...args, ...command.split(" ")], {
    env: { HOME: home, USERPROFILE: home },
    stdio: "ignore",
  });
}
rmSync(home, { recursive: true });

// The dashboard lies beside the bundle that serves it.
const web = await build({
  entryPoints: [
    "src/web/index.html",
    "src/web/icon.svg",
    "src/web/app.tsx",
    { in: "src/web/styles/all.css", out: "app" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: "dist/cli/web",
  bundle: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  minify: true,
  metafile: true,
  logLevel: "warning",
});
chmodSync("dist/cli/main.js", 0o755);

// Only bundled packages need their notices here: the installed ones bring their own.
const bundled = Object.keys({ ...metafile.inputs, ...web.metafile.inputs }).flatMap(
  (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))];
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.flat().join("\n\n"));

// The library is an ES module over the same chunks, so the package holds its code once.
const names = metafile.outputs["dist/cli/library.js"].exports.join(", ");
mkdirSync("dist/lib");
writeFileSync("dist/lib/index.js", `import library from "../cli/library.js";\nexport const { ${names} } = library;\n`);
// Not by npx, which in a global install from git looks only among the global packages.
shell("node node_modules/typescript/bin/tsc -p tsconfig.lib.json && node scripts/prune-types.mjs");
