import { featureOf } from "../reduce/feature.js";
import type { FeatureVerdict, GateDecision } from "../reduce/gate.js";
import type { Finding, ReturnPhase } from "../reduce/shapes.js";
import type { Say } from "../text/locale.js";
import { byText } from "../text/strings.js";

const PHASE_NAMES = { 2: "Interviewer", 3: "Planner", 4: "Writer" };

export function phaseName(phase: ReturnPhase): string {
  return `Phase ${phase} (${PHASE_NAMES[phase]})`;
}

/** What going back to a phase means for the person who reads it. */
export function phaseTask(phase: ReturnPhase, say: Say): string {
  return {
    2: say("someone has to say what is needed", "必要なことを関係者に確認する必要があります"),
    3: say("stories have to be split or reordered", "ストーリーの分割や順序の見直しが必要です"),
    4: say("rewriting is enough", "記述の修正で足ります"),
  }[phase];
}

/** By severity; within one, those of a rejected feature first, and then the new. */
export function urgentFirst(
  findings: readonly Finding[],
  { features = [], gate_decision }: { features?: readonly FeatureVerdict[]; gate_decision?: GateDecision },
) {
  const verdicts = new Map(features.map(({ feature, result }) => [feature, result]));
  const verdictOn = ({ evidence: [place] }: Finding) =>
    verdicts.get(featureOf(place?.path ?? "")) ?? verdicts.get(null) ?? gate_decision?.result;
  return findings
    .map((finding) => ({ finding, isRejected: verdictOn(finding) === "reject" }))
    .sort(
      (a, b) =>
        byText(a.finding.severity, b.finding.severity) ||
        Number(b.isRejected) - Number(a.isRejected) ||
        Number(b.finding.change === "new") - Number(a.finding.change === "new"),
    );
}

export function decisionOf({ result, return_phase: phase }: GateDecision, say: Say): string {
  if (phase === null) return result.toUpperCase();
  return say(`REJECT → back to ${phaseName(phase)}`, `REJECT → Phase ${phase} へ差し戻し`);
}
