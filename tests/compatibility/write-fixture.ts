import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { operations } from "../../src/ops/table.js";
import { FILES, scriptedModel } from "./project.js";

/** Works on a small project in the empty folder `root`, as a user would, and keeps what that leaves in `fixture`. */
export async function writeFixture(root: string, fixture: string): Promise<void> {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const op = (name, input = {}, more = {}) =>
    operations[name].call({ root, warn() {}, ...more }, { files: [], ...input });
  const withModel = { model: "scripted", modelFunction: scriptedModel };

  const finished = await op("run", {}, withModel);
  const [applied, pending] = ["grouping", "relation"].map((type) => finished.diffs.find((it) => it.type === type));
  await op("approve", { ids: [applied.diff_id], comment: "Agreed." });
  const waived = finished.findings.find(({ rule }) => rule === "guarantee");
  await op("waive", { fingerprint: waived.fingerprint, reason: "The lawyer agreed." });
  await op("review", { updateBaseline: true });
  await op("send", { from: "quinn", to: "theo", text: "Which database holds the notes?" });

  // Stopped at its second call, so that its log holds one that was paid for.
  const stop = new AbortController();
  let calls = 0;
  const stopping = async (request) => {
    if (++calls < 2) return scriptedModel(request);
    stop.abort();
    throw stop.signal.reason;
  };
  await op("review", { cache: false }, { ...withModel, modelFunction: stopping, signal: stop.signal }).catch(
    (error) => {
      if (error.exitCode !== 130) throw error;
    },
  );
  await op("run", { goal: "share a note" }, withModel);

  const { runs } = await op("runs");
  const runIn = (state) => runs.find((run) => run.state === state).run_id;
  const ids = {
    finished: finished.run_id,
    interrupted: runIn("interrupted"),
    waiting: runIn("waiting"),
    applied: applied.diff_id,
    pending: pending.diff_id,
    waived: waived.fingerprint,
  };
  // The parsed code is good only for the build that wrote it.
  for (const name of readdirSync(join(root, ".work/cache")))
    if (name.endsWith(".gz")) rmSync(join(root, ".work/cache", name));
  // Under its own name, it would keep the fixture out of git.
  renameSync(join(root, ".work/.gitignore"), join(root, ".work/gitignore"));
  refuseTraces(root);
  rmSync(fixture, { recursive: true, force: true });
  cpSync(root, join(fixture, "project"), { recursive: true });
  writeFileSync(join(fixture, "ids.json"), `${JSON.stringify(ids, null, 2)}\n`);
}

function refuseTraces(root: string): void {
  for (const name of readdirSync(root, { recursive: true })) {
    const text = name + (statSync(join(root, name)).isFile() ? readFileSync(join(root, name), "utf8") : "");
    const trace = [dirname(root), hostname(), '"pid"'].find((it) => text.includes(it));
    if (trace) throw new Error(`${name} holds ${trace}, which belongs to this machine.`);
  }
}
