/** Work that makes every event type of the manual, and every MCP tool's answer. Those have no schema to read. */
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Office } from "../../src/mail/office.js";
import { RUN_TOOLS } from "../../src/mcp/run-tools.js";
import { TEAM_TOOLS } from "../../src/mcp/team-tools.js";
import { operations } from "../../src/ops/table.js";
import { Run } from "../../src/run/run.js";
import { openProject } from "../../src/swarm/project.js";
import { Team } from "../../src/swarm/team.js";
import { FILES, scriptedModel } from "./project.js";

const warn = () => {};
const usage = { input_tokens: 100, output_tokens: 20 };

/** Leaves its logs in the empty folder `root`. Gives each MCP call as `[tool, answer]`. */
export async function tour(root: string) {
  const config = JSON.parse(FILES["config.json"]);
  config.animas.lead.role = ["organizer", "aggregator"];
  const files = {
    ...FILES,
    "config.json": JSON.stringify(config),
    "plan.json": JSON.stringify({ nodes: [{ id: "N-1", title: "Share" }] }),
    "envelopes.json": JSON.stringify([envelope("quality", "p0_issues"), envelope("nfr", "p2_issues")]),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const context = { root, warn, model: "scripted", modelFunction: model };
  const op = (name, input = {}, more = {}) => operations[name].call({ ...context, ...more }, { files: [], ...input });

  await op("run");
  const answers = await callTools(context);
  await editPlan(op, root);
  await writeStory(op);
  await useTools(op);
  await op("aggregate", { files: ["envelopes.json"] });
  await op("ask", { text: "Anyone there?" }, { modelFunction: () => Promise.reject(new Error("No.")) });
  await goWrong(openProject(context));
  await exchangeMail(openProject(context));
  return answers;
}

/** Two of these weigh one fault differently, which the aggregator must rule on. */
function envelope(name, severity) {
  const issue = { id: "A", description: "US-001 has no failure case", location: "notes.md:5" };
  return { agent_id: `reviewer:${name}`, status: "ok", findings: { [severity]: [issue] } };
}

async function model(request) {
  const story = { title: "Share a note", want: "share a note", benefit: "a member can read it" };
  // biome-ignore lint/suspicious/noThenProperty: a criterion's step is called that.
  const criterion = { id: null, kind: "normal", given: "1 note", when: "I share it", then: 'I see "Shared"' };
  const own = {
    planner_reply: {
      title: "Sharing",
      overview: "Writers share notes.",
      personas: [{ name: "Writer", description: "Writes notes", access: "Signed in" }],
      epics: [{ title: "Sharing", stories: [{ ...story, key: "share", persona: "Writer", priority: "MVP" }] }],
    },
    writer_stories: { stories: [{ ...story, id: "US-003", criteria: [criterion] }] },
  }[request.schema?.name];
  return own ? { text: JSON.stringify(own), usage } : scriptedModel(request);
}

async function callTools(context) {
  const [tools, session, answers] = [{ ...TEAM_TOOLS, ...RUN_TOOLS }, { actor: "mcp:tour" }, []];
  const call = async (name, input = {}) => {
    const answer = JSON.parse(JSON.stringify(await tools[name].call(input, context, session)));
    answers.push([name, answer]);
    return answer;
  };
  const begin = async () => {
    const { task_id } = await call("create_task", { title: "Read" });
    await call("assign_task", { task_id });
    return { task_id };
  };
  const leaveOpen = async () => {
    await call("start_run", { goal: "Tidy" });
    await begin();
    return call("create_requirement", { description: "May I?" });
  };
  for (const name of ["review", "explore", "diffs", "org"]) await call(name);
  await call("ask", { text: "What is this?" });

  const { requirement_id } = await leaveOpen();
  await operations.approve.call(context, { ids: [requirement_id] });
  await call("create_requirement", { description: "And this?" });
  const task = await begin();
  await call("report_progress", { ...task, progress: 50 });
  await call("complete_task", task);
  await call("fail_task", { ...(await begin()), error: "No." });
  await call("record_decision", { key: "D1", title: "Order", selected: "By date" });
  await call("get_lineage", { event_id: (await call("heartbeat")).event_id });
  await call("get_run_status");
  await call("complete_run", { force: true });
  await leaveOpen();
  await call("emergency_stop", { reason: "Enough.", scope: "system" });
  return answers;
}

async function editPlan(op, root) {
  const [first, second] = (await op("diffs")).diffs.map(({ diff_id }) => ({ ids: [diff_id] }));
  await op("approve", first);
  await op("undo", first);
  await op("reject", second);
  await op("importPlan", { file: join(root, "plan.json") });
  await op("addNode", { id: "N-2", title: "Print" });
  await op("setNode", { id: "N-2", title: "Print a note" });
}

/** The interviewer's question is answered, and the draft is sent back once and then taken. */
async function writeStory(op) {
  let { requests } = await op("run", { goal: "share a note" });
  for (const [how, comment] of [["approve"], ["reject", "Say who may read it."], ["approve"]]) {
    await op(how, { ids: [requests[0].id], comment });
    ({ requests } = await op("resume"));
  }
}

async function useTools(op) {
  const calls = Object.entries({ write_note: { text: "Noted." }, send_message: { to: "lead", text: "Hi." }, ring: {} });
  const tool_calls = calls.map(([name, input]) => ({ id: name, name, arguments: JSON.stringify(input) }));
  let turns = 0;
  const modelFunction = (request) =>
    request.tools && turns++ === 0 ? { text: "", tool_calls, usage } : model(request);
  const tools = [{ name: "ring", description: "Rings.", needsApproval: true, run: () => "Rang." }];
  const waiting = await op("ask", { text: "Ring.", to: "theo" }, { modelFunction, tools }).catch((error) => error);
  await op("approve", { ids: [/approve (\w+)/.exec(waiting.message)[1]] });
  await op("resume", {}, { modelFunction, tools });
  await op("chat", { to: "theo", text: "Hello." });
}

/** What only a crash, a hang or a fault of ours would log. */
async function goWrong({ work }) {
  const [actor, task_id] = ["system", "task"];
  const run = () => new Run(work, "01KGA0000000000000000000R1", warn);
  const drive = (type, silenceSeconds, job) =>
    run()
      .drive(() => ({ type, actor, goal: "Fail", details: {} }), { silenceSeconds }, job)
      .catch(() => {});
  await drive("start", 60, () => Promise.reject(new Error("A fault.")));
  await drive("resume", 0.02, () => new Promise(() => {}));
  appendFileSync(work.runLog(run().id), '{"id":');
  for (const type of ["create_task", "assign_task", "block_task", "unblock_task", "fail"]) {
    await run().send({ type, actor, task_id, title: "Wait", assignee: "theo", reason: "Busy.", error: "No." });
  }
}

/** Until a loop guard stops it, in segments that are soon full. */
async function exchangeMail(project) {
  const office = new Office(project.work.teamFolder, { ...project, segmentEvents: 20 });
  const [quinn, theo] = ["quinn", "theo"].map((name) => new Team(project).org.find(name));
  const act = (key) => ({ key, run_id: null, parents: [] });
  for (let sent = 0; sent < 7; sent++) await office.send(quinn, theo, "Thanks.", act(`thanks-${sent}`));
  await office.markRead("theo", 1);
  await office.summariseChat("theo", { replaces: "", summary: "Greetings.", exchanges: 1 }, act("summary"));
}
