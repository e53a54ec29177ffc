import type * as z from "zod";
import { aspectOfAgent } from "../../../reduce/envelope.js";
import { isCounted } from "../../../reduce/gate.js";
import type { Finding } from "../../../reduce/shapes.js";
import { phaseTask, urgentFirst } from "../../../report/verdict.js";
import type { Invocation } from "../../../swarm/project.js";
import { type Locale, sayIn } from "../../../text/locale.js";
import { byText, fold } from "../../../text/strings.js";
import type { FindingFilter, FindingList } from "../../view-shapes.js";
import { currentReview } from "./current-review.js";
import { type Paging, pageOf } from "./paging.js";

const FACETS = ["severity", "reviewer", "origin", "change", "standing"] as const;

type Facet = (typeof FACETS)[number];
type Review = NonNullable<ReturnType<typeof currentReview>["review"]>;

interface Entry {
  readonly finding: Finding;
  readonly values: Readonly<Record<Facet, readonly string[]>>;
  readonly words: string;
}

const entries = new WeakMap<Review, readonly Entry[]>();

function entriesOf(review: Review): readonly Entry[] {
  const kept = entries.get(review) ?? urgentFirst(review.findings, review).map(({ finding }) => entryOf(finding));
  entries.set(review, kept);
  return kept;
}

function entryOf(finding: Finding): Entry {
  const { id, fingerprint, rule, description, evidence, severity, origin, change, sources, suppressed } = finding;
  const values = {
    severity: [severity],
    reviewer: [...new Set(sources.map(({ agent_id }) => aspectOfAgent(agent_id)))],
    origin: [origin],
    change: change ? [change] : [],
    standing: [suppressed ? "accepted" : isCounted(finding) ? "counted" : "uncounted"],
  };
  return { finding, values, words: fold([id, fingerprint, rule, description, evidence[0]?.path].join(" ")) };
}

export function findingList(
  invocation: Invocation,
  input: z.infer<typeof FindingFilter> & Paging & { locale?: Locale },
): z.infer<typeof FindingList> {
  const { review } = currentReview(invocation);
  const terms = fold(input.search ?? "").split(" ");
  const found = (review ? entriesOf(review) : []).filter(({ words }) => terms.every((term) => words.includes(term)));
  const fits = ({ values, finding }: Entry, facet: Facet) => {
    const wanted = input[facet];
    return wanted === undefined ? facet !== "standing" || !finding.suppressed : values[facet].includes(wanted);
  };
  const fitting = (but?: Facet) => found.filter((it) => FACETS.every((facet) => facet === but || fits(it, facet)));
  const tally = (facet: Facet) => {
    const counts = new Map<string, number>();
    for (const { values } of fitting(facet)) for (const it of values[facet]) counts.set(it, (counts.get(it) ?? 0) + 1);
    return [...counts].map(([value, count]) => ({ value, count })).sort((a, b) => byText(a.value, b.value));
  };
  return {
    review: review && verdictOf(review, input.locale ?? "en"),
    facets: {
      severity: tally("severity"),
      reviewer: tally("reviewer"),
      origin: tally("origin"),
      change: tally("change"),
      standing: tally("standing"),
    },
    findings: pageOf(fitting(), input, ({ finding, values }) => ({
      ...finding,
      reviewers: [...values.reviewer],
      can_waive: finding.verified && !finding.suppressed,
      can_revoke: Boolean(finding.suppressed && !finding.by_comment),
    })),
  };
}

function verdictOf({ run_id, gate_decision: gate, features = [], blockers, models, changes }: Review, locale: Locale) {
  const documents = features.filter(({ feature }) => feature !== null);
  return gate
    ? {
        run_id,
        gate,
        advice: gate.return_phase && phaseTask(gate.return_phase, sayIn(locale)),
        features: { all: documents.length, rejected: documents.filter(({ result }) => result === "reject").length },
        blockers,
        models,
        changes: changes?.last_run ? { new: changes.new, fixed: changes.fixed } : null,
      }
    : null;
}
