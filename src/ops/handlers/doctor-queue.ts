import type { Fleet } from "../../queue/fleet.js";
import { JOB_VERSION } from "../../queue/protocol.js";
import { offersFor, rateText, whyUnserved } from "../../queue/roster.js";
import { count } from "../../text/locale.js";
import type { Check } from "../setup-table.js";

/** Opens the queue, lists who serves what, and gives those of the models that have a worker. */
export async function checkQueue(
  fleet: Fleet,
  models: readonly string[],
  add: (name: string, status: Check["status"], detail: string) => void,
): Promise<string[]> {
  const notice = (message: string) => add("queue", "warning", message);
  const { roster } = await fleet.connect({ signal: new AbortController().signal, notice });
  const { shown } = fleet.address;
  const workers = new Set(roster.map((offer) => offer.worker));
  add("queue", "ok", `${shown} answers, and has ${count(workers.size, "worker")}.`);
  const inOrder = roster.toSorted((a, b) => `${a.model} ${a.worker}`.localeCompare(`${b.model} ${b.worker}`));
  for (const { worker, model, version, endpoint, concurrency, rate, state } of inOrder) {
    const fault =
      version === JOB_VERSION
        ? { serving: "", resting: " Its server is failing. See what it prints.", draining: " It is stopping." }[state]
        : ` It takes jobs of version ${version}, not ${JOB_VERSION}. Run the same AnimaWorks on every machine.`;
    const limits = `${count(concurrency, "call")} at once${rateText(rate)}`;
    add("worker", fault ? "warning" : "ok", `${worker} serves ${model} at ${endpoint} (${limits}).${fault}`);
  }
  const served = models.filter((model) => offersFor(roster, model).length > 0);
  for (const model of models) if (!served.includes(model)) add("worker", "failed", whyUnserved(roster, model, shown));
  return served;
}
