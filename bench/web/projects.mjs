// The two projects that the dashboard's bench compares.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import canonicalize from "canonicalize";
import { monotonicFactory } from "ulid";

const THINGS = "book order basket invoice review voucher parcel refund address wishlist".split(" ");
const ACTS = "archive export rename approve share print tag merge lock copy".split(" ");
const STORIES_IN_A_FILE = 50;
const TEAM_SIZE = 15;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The packaged chart, and teams of generalists under its top until there are enough. */
function chartOf(size) {
  const { animas } = JSON.parse(readFileSync(new URL("../../config.json", import.meta.url), "utf8"));
  for (let n = 0; Object.keys(animas).length < size; n++) {
    const [team, seat] = [Math.floor(n / TEAM_SIZE) + 1, n % TEAM_SIZE];
    const name = seat === 0 ? `team-${team}` : `member-${team}-${seat}`;
    animas[name] = { supervisor: seat === 0 ? "lead" : `team-${team}`, speciality: `The ${THINGS[n % 10]} service` };
  }
  return animas;
}

/** Each has several faults, of more than one severity. */
function storyOf(n) {
  const word = (salt) =>
    createHash("md5")
      .update(`${n} ${salt}`)
      .digest("hex")
      .replace(/\d/g, (d) => "ghiklmnopr"[d])
      .slice(0, 7);
  const wish = `${ACTS[n % 10]} the ${word(1)} ${THINGS[Math.floor(n / 10) % 10]} of ${word(2)} ${word(3)}`;
  const criteria = [1, 2]
    .map(
      (i) =>
        `- **AC-${n + 1}-${n % 5 ? i : 1}** (normal): Given ${i} ${word(i)}, When I ${ACTS[n % 10]} it, Then it works properly.`,
    )
    .join("\n");
  return `### US-${n + 1}: ${wish}\n\nAs a clerk, I want to ${wish} quickly.\n\n#### Acceptance Criteria\n\n${criteria}\n`;
}

export function makeProject(root, { animas, stories }) {
  const chart = chartOf(animas);
  write(join(root, "config.json"), JSON.stringify({ animas: chart }, null, 2));
  for (let first = 0; first < stories; first += STORIES_IN_A_FILE) {
    const own = Array.from({ length: Math.min(STORIES_IN_A_FILE, stories - first) }, (_, i) => storyOf(first + i));
    write(
      join(root, `docs/requirements/stories-${first}.md`),
      `# Requirements\n\n## User Stories\n\n${own.join("\n")}`,
    );
  }
  return chart;
}

/** One open run of a client, with all the events in its one log: the hardest case for every view of a run. */
export function makeRun(root, chart, count) {
  const [newId, names, lines] = [monotonicFactory(), Object.keys(chart), []];
  let [time, hash] = [Date.now() - count * 20, null];
  const run_id = newId();
  const log = (type, actor, payload, task_id = null, parents = []) => {
    time += 20;
    const timestamp = new Date(time).toISOString().replace("Z", "000+00:00");
    const event = { id: newId(), type, timestamp, run_id, task_id, actor, payload, prev_hash: hash, parents };
    hash = createHash("sha256").update(canonicalize(event)).digest("hex");
    lines.push(JSON.stringify({ ...event, hash }));
    return event.id;
  };
  const goal = log("run.started", "user", { goal: "Migrate every service", driver: "client", format_version: 1 });
  const open = [];
  for (let n = 0; lines.length < count; n++) {
    const [task, anima] = [newId(), names[(n * 7) % names.length]];
    const from = chart[anima].supervisor ?? "user";
    const created = log("task.created", from, { title: `Migrate table ${n}` }, task, [goal]);
    log("task.assigned", from, { assignee: anima }, task, [created]);
    log("llm.response", anima, { model: "m", key: "answer", input_tokens: 900, output_tokens: 100, usd: 0.001 }, task, [
      created,
    ]);
    open.push(() => log("task.completed", anima, { result: "Done" }, task, [created]));
    if (open.length > names.length / 4) open.shift()();
  }
  const path = join(root, ".work/runs", run_id, "events.jsonl");
  write(path, `${lines.join("\n")}\n`);
  write(`${path}.head`, JSON.stringify({ count: lines.length, hash }));
  return { run_id, events: lines.length };
}
