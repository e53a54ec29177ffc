// usage: npm run bench -- [SUITE…] [--rounds N] [--json FILE] [--folder FOLDER]
import { execSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { markdown, newReport } from "./support/report.mjs";

/** Each is the default export of NAME/bench.mjs, and is called with a report and the options. */
const SUITES = {
  swarm: { about: "10 to 10,000 agents, beside the peers", byDefault: true, peers: true },
  workers: { about: "4 workers against 1, and outages; needs Valkey or Redis" },
  startup: { about: "short commands against bare Node, and the reduce at 100,000 findings", byDefault: true },
  review: { about: "the rules on 1,000 and 10,000 stories" },
  log: { about: "verify, why and an append at a million events" },
  limits: { about: "input on either side of each limit, under a 512 MB heap" },
  http: { about: "the daemon under 50 clients; needs Linux" },
  explore: { about: "the repository in --folder, beside Repomix", needsFolder: true },
  web: { about: "the dashboard; needs Chromium" },
};

const OPTIONS = { rounds: { type: "string", default: "3" }, json: { type: "string" }, folder: { type: "string" } };

function refuse(cause) {
  const suites = Object.entries(SUITES).map(
    ([name, { about, byDefault }]) => `  ${name.padEnd(8)} ${about}${byDefault ? "" : " (only if named)"}`,
  );
  console.error(`${cause}\nUsage: npm run bench -- [SUITE…] [--rounds N] [--json FILE] [--folder FOLDER]`);
  console.error(suites.join("\n"));
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals } = readArguments();
const names = positionals.length > 0 ? positionals : Object.keys(SUITES).filter((name) => SUITES[name].byDefault);
for (const name of names) if (!Object.hasOwn(SUITES, name)) refuse(`There is no suite "${name}".`);
if (!/^[1-9]\d*$/.test(values.rounds)) refuse("--rounds takes a whole number above 0.");
// npm runs scripts in the package's folder, and a path is meant from where it was typed.
const [json, folder] = [values.json, values.folder].map((path) => path && resolve(process.env.INIT_CWD ?? "", path));
for (const name of names) {
  if (SUITES[name].needsFolder && !(folder && existsSync(folder))) refuse(`"${name}" needs a --folder that exists.`);
}

const here = fileURLToPath(new URL(".", import.meta.url));
if (names.some((name) => SUITES[name].peers) && !existsSync(`${here}node_modules/.package-lock.json`)) {
  execSync("npm ci --no-audit --no-fund --loglevel=error", { cwd: here, stdio: ["ignore", 2, 2] });
}

// So that Ctrl-C also removes the scratch folders.
process.on("SIGINT", () => process.exit(130));

const machine = `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)} at the start`;
console.log(`${machine}\n`);
const report = newReport();
for (const name of names) {
  const { default: suite } = await import(`./${name}/bench.mjs`);
  await suite(report, { rounds: Number(values.rounds), folder });
}

const { tables, targets } = report;
const rows = targets.map(({ measure, target, figure, met }) => [measure, target, figure, met ? "met" : "**missed**"]);
if (rows.length > 0) console.log(markdown(["Measure", "Target", "Figure", "Result"], rows));
if (json) writeFileSync(json, `${JSON.stringify({ version: 1, machine, tables, targets }, null, 2)}\n`);
process.exitCode = targets.every(({ met }) => met) ? 0 : 1;
