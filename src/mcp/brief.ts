/** Results cut to what an agent's context can afford. Each says what it left out, and names the whole report. */
import type { StoredDiff } from "../plan/shapes.js";
import { withChanges } from "../reduce/changes.js";
import { isCounted } from "../reduce/gate.js";
import type { Evidence } from "../reduce/shapes.js";
import { urgentFirst } from "../report/verdict.js";
import type { Result } from "../swarm/result.js";
import { groupBy } from "../text/collections.js";
import { clip } from "../text/strings.js";
import { reportUri } from "./reports.js";

/** Characters of JSON for a result's main list: about 4,000 tokens of English. */
const LIST_SIZE = 16_000;
const MAX_ANSWER = 8000;
const MAX_TEXT = 500;
const MAX_NOTES = 10;

/** The first items that fit, and the number of the others. */
export function fitting<T>(items: readonly T[], size = LIST_SIZE): { shown: T[]; omitted: number } {
  let used = 0;
  const end = items.findIndex((item) => {
    used += JSON.stringify(item).length;
    return used > size;
  });
  const shown = items.slice(0, end < 0 ? undefined : Math.max(1, end));
  return { shown, omitted: items.length - shown.length };
}

const short = (text: string) => clip(text, MAX_TEXT);

function notes(texts: readonly string[]): string[] {
  const more = texts.length - MAX_NOTES;
  return [...texts.slice(0, MAX_NOTES).map(short), ...(more > 0 ? [`and ${more} more`] : [])];
}

function cited(evidence: readonly Evidence[], max: number): Evidence[] {
  return evidence.slice(0, max).map(({ path, line, quote }) => ({ path, line, quote: clip(quote, 200) }));
}

function closing({ run_id, blockers, warnings, models, usage, artifacts }: Result) {
  return {
    blockers: notes(blockers),
    warnings: notes(warnings.filter((warning) => !blockers.includes(warning))),
    rules_only: models.length === 0,
    usage,
    reports: artifacts.flatMap(({ path }) => reportUri(path) ?? []),
    run_id,
  };
}

export function reviewBrief(result: Result) {
  const { changes } = result;
  const counted = urgentFirst(withChanges(result).findings.filter(isCounted), result).map(({ finding }) => finding);
  const { shown, omitted } = fitting(
    counted.map(({ id, fingerprint, severity, rule, description, fix, evidence, origin, change }) => ({
      id,
      fingerprint,
      change,
      severity,
      rule,
      description: short(description),
      fix: short(fix),
      evidence: cited(evidence, 5),
      origin,
    })),
  );
  return {
    verdict: result.status === "blocked" ? "blocked" : (result.gate_decision?.result ?? "blocked"),
    gate_decision: result.gate_decision,
    findings: shown,
    findings_omitted: omitted,
    rejected_features: notes(result.features?.flatMap((it) => (it.result === "reject" && it.feature) || []) ?? []),
    changes: changes && { new: changes.new, fixed: changes.fixed, unchanged: changes.unchanged },
    findings_not_counted: result.findings.length - counted.length,
    ...closing(result),
  };
}

/** Kinds take turns, so that a thousand dependencies cannot crowd out the endpoints. */
export function exploreBrief(result: Result, kinds: readonly string[] | undefined) {
  const byKind = groupBy(
    result.facts.filter((fact) => fact.verified),
    (fact) => fact.kind,
  );
  const wanted = [...byKind]
    .filter(([kind]) => !kinds?.length || kinds.includes(kind))
    .flatMap(([, facts]) => facts.map((fact, turn) => ({ fact, turn })))
    .sort((a, b) => a.turn - b.turn);
  const { shown, omitted } = fitting(
    wanted.map(({ fact: { kind, key, value, evidence, origin } }) => ({
      kind,
      key: short(key),
      value: short(value),
      at: evidence[0] && `${evidence[0].path}:${evidence[0].line}`,
      origin,
    })),
  );
  return {
    status: result.status,
    facts: [...groupBy(shown, (fact) => fact.kind).values()].flat(),
    facts_omitted: omitted,
    facts_unverified: result.facts.filter((fact) => !fact.verified).length,
    kinds: Object.fromEntries([...byKind].slice(0, 100).map(([kind, facts]) => [kind, facts.length])),
    open_questions: notes(result.open_questions),
    ...closing(result),
  };
}

export function askBrief(result: Result) {
  const { status, answer = "", evidence = [], tasks = [] } = result;
  const { shown, omitted } = fitting(
    tasks.map(({ from, to, title, state }) => ({ from, to, title: clip(title, 100), state })),
    LIST_SIZE / 4,
  );
  return {
    status,
    answer: clip(answer, MAX_ANSWER),
    answer_cut: answer.length > MAX_ANSWER,
    evidence: cited(evidence, 20),
    evidence_omitted: Math.max(0, evidence.length - 20),
    citations_unverified: tasks[0]?.unverified.length ?? 0,
    disagreements: notes(tasks.flatMap((task) => task.disagreements)),
    not_done: notes(tasks.flatMap(({ error, not_done }) => [...(error ? [error] : []), ...not_done])),
    tasks: shown,
    tasks_omitted: omitted,
    ...closing(result),
  };
}

export function diffsBrief(diffs: readonly StoredDiff[]) {
  const { shown, omitted } = fitting(diffs.map(({ generated_from: _from, created_at: _at, ...diff }) => diff));
  return { diffs: shown, diffs_omitted: omitted };
}
