// Builds dist/: the bundled CLI, and the library with its types. Installs the dependencies first if they are missing,
// so that `npm test` and `npm run demo` work on a fresh clone.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const shell = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/esbuild"))
  shell("npm ci --include=dev --ignore-scripts --no-audit --no-fund --dry-run=false");
const { build } = await import("esbuild");

// What the explorers cache is good only for the code that made it.
const sources = readdirSync("src", { recursive: true }).flatMap((name) => (name.endsWith(".ts") ? `src/${name}` : []));
const code = createHash("sha256");
for (const path of [...sources.sort(), "package.json", "package-lock.json"].filter(existsSync))
  code.update(readFileSync(path));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    main: "src/cli/main.ts",
    "parse-worker": "src/checks/explore/syntax/parse-worker.ts",
    "read-worker": "src/ops/handlers/views/read-worker.ts",
  },
  define: { BUNDLED_CODE: JSON.stringify(code.digest("hex")) },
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
  // The first finds its grammars beside itself. The others are large, and few runs load them.
  external: ["@vscode/tree-sitter-wasm", "@modelcontextprotocol/sdk", "bullmq", "ioredis"],
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
  logLevel: "warning",
});
// The dashboard lies beside the bundle that serves it.
await build({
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
  logLevel: "warning",
});
chmodSync("dist/cli/main.js", 0o755);
shell("npx --no-install tsc");
