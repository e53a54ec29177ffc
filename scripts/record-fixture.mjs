// Writes tests/fixtures/VERSION/: a project with the .work/ that this version leaves, which every later one must open.
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { importSource } from "./import-source.mjs";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const fixture = fileURLToPath(new URL(`../tests/fixtures/${version}`, import.meta.url));
if (existsSync(fixture) && !process.argv.includes("--replace")) {
  console.error(`${fixture} exists. Raise the version, or add --replace if ${version} has not been released.`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "animaworks-")));
// The user's own config and variables must not shape it.
Object.assign(process.env, { HOME: scratch, USERPROFILE: scratch, ANIMAWORKS_MODEL: "", ANIMAWORKS_QUEUE_URL: "" });
try {
  const { writeFixture } = await importSource("tests/compatibility/write-fixture.ts");
  await writeFixture(join(scratch, "notes"), fixture);
  console.log(`Wrote ${fixture}.`);
} finally {
  rmSync(scratch, { recursive: true });
}
