import { attempt, InputError } from "../../errors.js";
import { withLargeFields } from "../../log/blobs.js";
import { matchId } from "../../log/ids.js";
import { Journal } from "../../log/journal.js";
import { type Standing, standingAfter } from "../../reduce/changes.js";
import { byFingerprint, type Known } from "../../reduce/known.js";
import { inspectRun } from "../../run/inspect.js";
import type { Work } from "../../run/work.js";
import { BASELINE, editBaseline, readBaseline } from "../../swarm/baseline-file.js";
import { readStanding } from "../../swarm/converge.js";
import { type Invocation, openWork } from "../../swarm/project.js";
import { Result } from "../../swarm/result.js";
import { maskSecrets } from "../../text/secrets.js";
import { oneLine } from "../../text/strings.js";
import type { Waived } from "../shapes.js";

const MAX_REASON = 2000;

/** Accepts one finding for good, or with `revoke` takes that back. */
export async function waive(
  invocation: Invocation,
  { fingerprint: name, reason: given = "", revoke = false }: { fingerprint: string; reason?: string; revoke?: boolean },
): Promise<Waived> {
  const reason = maskSecrets(oneLine(given));
  if (!revoke && reason === "") throw new InputError("usage", "Say why the finding is accepted, with --reason TEXT.");
  if (reason.length > MAX_REASON)
    throw new InputError("usage", `The reason is over the limit of ${MAX_REASON} characters. Shorten it.`);
  const work = openWork(invocation);
  const [path, held] = [work.shown(BASELINE), readBaseline(work)];
  const { id: _id, seen: _seen, description, ...known } = findingNamed(work, name, [...held.findings, ...held.waivers]);
  const { fingerprint } = known;
  const others = <Entry extends Known>(entries: readonly Entry[]) =>
    entries.filter((it) => it.fingerprint !== fingerprint);
  if (
    revoke &&
    others(held.waivers).length + others(held.findings).length === held.waivers.length + held.findings.length
  ) {
    throw new InputError(
      "not_waived",
      `${path} does not accept ${fingerprint}. If a comment in ${known.path} silences it, remove the comment.`,
    );
  }
  await editBaseline(work, async (baseline) => {
    // Logged first, so that no waiver stands without its record.
    const log = new Journal(work.waiverLog, { initial: () => null, evolve: () => null }, { warn: invocation.warn });
    const type = revoke ? "waiver.revoked" : "finding.waived";
    await log.commit(() => [{ type, actor: "user", payload: { ...known, reason } }]);
    const waivers = [...others(baseline.waivers), ...(revoke ? [] : [{ ...known, reason }])];
    return { baseline: { ...baseline, findings: others(baseline.findings), waivers } };
  });
  const { severity, rule } = known;
  return { fingerprint, waived: !revoke, severity, rule, path: known.path, description, reason, baseline: path };
}

/** By its id in the last review, or by the start of a fingerprint that a review, a refresh or the baseline shows. */
function findingNamed(work: Work, name: string, accepted: readonly Known[]): Standing["findings"][number] {
  const [standing, refreshed] = [readStanding(work)?.findings, lastRefresh(work)];
  const id = /^(p\d)-?0*(\d+)$/i.exec(name.trim());
  const all = byFingerprint([
    ...accepted.map((it) => ({ ...it, description: it.words })),
    ...refreshed,
    ...(standing ?? []),
  ]);
  const found = id
    ? (standing ?? refreshed).find((it) => it.id === `${id[1]?.toUpperCase()}-${id[2]?.padStart(3, "0")}`)
    : all.get(matchId(name, all.keys(), "finding") ?? "");
  if (found) return found;
  throw new InputError(
    "unknown_finding",
    standing || refreshed.length > 0
      ? `The last review has no finding "${name}" that could count. Take a fingerprint or an id from ${work.shown("07_review_unified.md")}.`
      : `There is no review yet in which to find "${name}". Run \`animaworks review\` first.`,
  );
}

function lastRefresh(work: Work): Standing["findings"] {
  for (const id of work.refreshIds().reverse()) {
    const log = work.runLog(id);
    const event = work.believes(log) && inspectRun(work, id, () => {}).state.result;
    const result = event && attempt(() => Result.parse(withLargeFields(log, event).payload.result));
    if (result) return standingAfter(null, id, result, () => false).findings;
  }
  return [];
}
