// Installs the package as a stranger would, outside the checkout, and tries each way in on this Node and the newest LTS.
// Usage: node scripts/check-install.mjs [--all]. --all adds the global installs and npx, which take minutes.
// It rebuilds dist/. An install from git takes the last commit. LTS_NODE names a node binary to use, instead of fetching one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkDaemon, checkJob, checkLibrary, checkMcp, checkWithoutQueue } from "./install/checks.mjs";
import { ROOT, run } from "./install/run.mjs";

const LTS = "24";
const QUIET = ["--no-audit", "--no-fund", "--prefer-offline"];
const scratch = mkdtempSync(join(tmpdir(), "animaworks-install-"));

function folder(name) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

function ltsNode() {
  if (process.env.LTS_NODE) return process.env.LTS_NODE;
  if (spawnSync("micromamba", ["--version"]).error) {
    console.log(`skipped: Node ${LTS}, as there is no micromamba. Set LTS_NODE to a node binary.`);
    return undefined;
  }
  run("micromamba", ["create", "-y", "-q", "-p", join(scratch, "lts"), "-c", "conda-forge", `nodejs=${LTS}`]);
  return join(scratch, "lts/bin/node");
}

function megabytes(path) {
  const files = statSync(path).isFile() ? [""] : readdirSync(path, { recursive: true });
  const bytes = files
    .map((name) => statSync(join(path, name)))
    .reduce((sum, it) => sum + (it.isFile() ? it.size : 0), 0);
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Installs with the last of `nodes`, so that the others also run what they did not build. */
async function tryLocal(name, args, nodes, ...more) {
  const cwd = folder(name);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }\n');
  run("npm", ["install", ...QUIET, ...args], { cwd, node: nodes.at(-1) });
  const size = megabytes(join(cwd, "node_modules"));
  for (const node of nodes) {
    const install = { cwd, node, bin: join(cwd, "node_modules/.bin/animaworks") };
    for (const check of [checkJob, checkMcp, checkDaemon, checkLibrary, ...more]) await check(install);
    console.log(`ok: ${name}, ${size} installed, on Node ${run(node, ["--version"]).trim()}`);
  }
  return cwd;
}

async function tryGlobal(name, args, node) {
  const cwd = folder(name);
  run("npm", ["install", "-g", "--prefix", cwd, ...QUIET, ...args], { cwd, node });
  for (const check of [checkJob, checkMcp, checkDaemon]) await check({ cwd, node, bin: join(cwd, "bin/animaworks") });
  console.log(`ok: ${name}`);
}

try {
  const nodes = [process.execPath, ltsNode()].filter(Boolean);
  const [{ filename, files }] = JSON.parse(run("npm", ["pack", "--json", "--pack-destination", scratch]));
  const tarball = join(scratch, filename);
  const paths = files.map(({ path }) => path);
  for (const needed of ["LICENSE", "dist/THIRD-PARTY-NOTICES.txt", "dist/cli/read-worker.js"])
    assert.ok(paths.includes(needed), `The package lacks ${needed}.`);
  console.log(`packed: ${megabytes(tarball)}, ${paths.length} files`);

  await tryLocal("tarball-without-optional", ["--omit=optional", tarball], nodes.toReversed(), checkWithoutQueue);
  const git = `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`;
  const hasGit = existsSync(join(ROOT, ".git"));
  if (hasGit) {
    const cwd = await tryLocal("git", [git], nodes);
    run(process.execPath, ["-e", 'require("bullmq"); require("ioredis")'], { cwd });
  } else console.log("skipped: the install from git, as this is not a repository.");

  if (process.argv.includes("--all")) {
    await tryGlobal("tarball-global", [tarball], nodes.at(-1));
    await tryGlobal("git-global", ["--install-links", git], nodes[0]);
    run("npm", ["install", "-g", "--prefix", folder("git-global-unlinked"), ...QUIET, git], { status: 2 });
    assert.match(run("npx", ["--yes", git, "--version"], { cwd: folder("npx") }), /^\d+\.\d+\.\d+/);
    console.log("ok: npx");
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
