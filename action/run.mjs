// What action.yml starts. The action is a plain checkout of this repository, so it installs its dependencies first.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

// Never the workspace, whose .npmrc and programs are the pull request's.
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

if (Number.parseInt(process.versions.node, 10) < 20) {
  console.log(
    `::error title=AnimaWorks::Node ${process.version} is too old. Run actions/setup-node for 20 or later first.`,
  );
  process.exit(2);
}
if (!existsSync("node_modules/esbuild"))
  execSync("npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });

const { importSource } = await import("../scripts/import-source.mjs");
const { runAction } = await importSource("action/main.ts");
process.exitCode = await runAction(console.log);
