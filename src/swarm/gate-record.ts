import type { Review } from "../reduce/settle.js";
import type { Reviewed } from "./phases.js";
import type { Job } from "./scene.js";

/** A finding on its way to the log holds several copies of itself, so only this many go at a time. */
const BATCH = 2000;

/** Logs each finding under the steps that made it, and the gate under the findings. Gives the gate's event. */
export async function recordGate(job: Job, { result, handoffs, event }: Reviewed): Promise<string> {
  const byPart = new Map(handoffs.map((it) => [JSON.stringify([it.envelope.agent_id, it.envelope.anima]), it]));
  const record = (finding: Review["findings"][number]) => {
    const steps = finding.sources.flatMap(
      ({ agent_id, anima, original_id }) =>
        byPart.get(JSON.stringify([agent_id, anima]))?.stepOf.get(original_id) ?? [],
    );
    const cause = { actor: "system", parents: [...new Set(steps), event] };
    return job.run.note(`finding/${finding.id}`, "finding.recorded", { finding_id: finding.id, finding }, cause);
  };
  const findings: string[] = [];
  for (let at = 0; at < result.findings.length; at += BATCH) {
    findings.push(...(await Promise.all(result.findings.slice(at, at + BATCH).map(record))));
  }
  const payload = { ...result.gate, gaps: result.gaps };
  return job.run.note("gate", "gate.decided", payload, { actor: "system", parents: [event, ...findings] });
}
