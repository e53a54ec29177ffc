// A user's program, checked and run against the installed package.
import { buildOrg, type Finding, type Model, type Result, runSwarm, verifyLog } from "animaworks";

let calls = 0;
const call: Model = async ({ messages }) => {
  calls += messages.length > 0 ? 1 : 0;
  throw new Error("This model only counts its calls.");
};

const result: Result = await runSwarm({ root: "app" });
const findings: readonly Finding[] = result.findings;
await runSwarm({ root: "app", command: "review", model: { name: "mine", call } });
// @ts-expect-error: were the types lost, any word would do.
const _wrong: Finding["severity"] = "P9";

console.log(
  JSON.stringify({
    findings: findings.length,
    endpoints: result.facts.filter(({ kind }) => kind === "endpoint").length,
    verified: verifyLog(`app/.work/runs/${result.run_id}/events.jsonl`).ok,
    route: buildOrg({ lead: {}, dev: { supervisor: "lead" } }).route("dev", "lead"),
    calls,
  }),
);
