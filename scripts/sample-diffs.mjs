// Runs `organize` without a model on each backlog, through the built CLI, and prints its diffs for labelling.
// Usage: node scripts/sample-diffs.mjs FILE...
// A FILE holds stories in any format that AnimaWorks reads. It is copied to a scratch project, and left as it is.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BIN = process.env.ANIMAWORKS_BIN ?? fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

const files = process.argv.slice(2);
if (files.length === 0) {
  console.error("Name one or more backlogs: node scripts/sample-diffs.mjs FILE...");
  process.exit(2);
}
for (const file of files) {
  const root = mkdtempSync(join(tmpdir(), "animaworks-backlog-"));
  const run = (command) =>
    JSON.parse(
      execFileSync(process.execPath, [BIN, "-C", root, "--no-model", "--json", command], {
        stdio: ["ignore", "pipe", "ignore"],
        maxBuffer: 2 ** 28,
      }),
    );
  try {
    copyFileSync(file, join(root, `user-stories${extname(file)}`));
    const { warnings } = run("organize");
    const { diffs } = run("diffs");
    console.log(`\n# ${file}: ${diffs.length} diffs. ${warnings.join(" ")}`);
    for (const [i, { after }] of diffs.entries()) console.log(`${i + 1}. ${after.join("\n   ")}`);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
