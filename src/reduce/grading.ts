import { uniqueBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { byText } from "../text/strings.js";
import { type Adjudicator, type Case, hear, type Ruling } from "./adjudication.js";
import type { Bundle } from "./bundle.js";
import { byLead, type Claim, type Cluster, caseFinding, clusterFindings } from "./clusters.js";
import { Severity } from "./shapes.js";

export interface FindingPolicy {
  readonly say: Say;
  readonly adjudicate?: Adjudicator;
  /**
   * What a model's own P0 or P1 is worth: it counts `as-given`, only once the adjudicator has failed to `refute` it,
   * or never, being `advisory`.
   */
  readonly modelFindings: "as-given" | "refute" | "advisory";
}

/** A cluster on its way to becoming a finding. */
export interface Grading {
  readonly cluster: Cluster;
  readonly heaviest: Claim;
  /** The next grade down, if anyone gave one. A ruling steps down no further, so it never passes over a rule. */
  readonly lighter: Claim | undefined;
  severity: Severity;
  advisory: boolean;
  readonly notes: string[];
}

interface Unsettled {
  readonly questions: string[];
  unheard: number;
}

/** Settles which claims are one fault and how heavy each is. Only what code cannot settle goes to the adjudicator. */
export async function grade(bundle: Bundle, policy: FindingPolicy): Promise<Unsettled & { gradings: Grading[] }> {
  const open: Unsettled = { questions: [], unheard: 0 };
  const gradings = await mergeSameFaults(bundle, policy, open);
  await weighSeverities(gradings, policy, open);
  await testModelFindings(gradings, policy, open);
  return { gradings, ...open };
}

/** With no adjudicator, code's own answer stands. With one that fails, the result is not what it should have been. */
async function hearAll(cases: readonly Case[], adjudicate: Adjudicator | undefined, open: Unsettled) {
  const rulings = await hear(cases, adjudicate);
  if (adjudicate) open.unheard += rulings.filter((ruling) => !ruling).length;
  return rulings;
}

async function mergeSameFaults(bundle: Bundle, { say, adjudicate }: FindingPolicy, open: Unsettled) {
  const { clusters, doubts } = clusterFindings(bundle);
  const cases = doubts.map((pair): Case => ({ type: "same_fault", findings: pair.map((c) => caseFinding(c.lead)) }));
  const rulings = await hearAll(cases, adjudicate, open);
  const mergedInto = new Map<Cluster, Cluster>();
  const notes = new Map<Cluster, string[]>();
  for (const [i, [earlier, later]] of doubts.entries()) {
    const ruling = rulings[i];
    const [a, b] = [earlier.lead.claim.description, later.lead.claim.description];
    if (ruling?.verdict === "same" && !mergedInto.has(later)) {
      const into = mergedInto.get(earlier) ?? earlier;
      mergedInto.set(later, into);
      for (const claim of later.claims) into.claims.push(claim);
      const note = say(`Merged with "${b}": ${ruling.reason}`, `「${b}」と統合: ${ruling.reason}`);
      notes.set(into, [...(notes.get(into) ?? []), note]);
    } else if (ruling?.verdict === "unsure") {
      const question = say(`Are these one fault or two: "${a}" and "${b}"?`, `「${a}」と「${b}」は同じ指摘ですか？`);
      open.questions.push(`${question} ${ruling.reason}`);
    }
  }
  return clusters
    .filter((cluster) => !mergedInto.has(cluster))
    .map((cluster): Grading => {
      const ranked = cluster.claims.toSorted((a, b) => byText(a.claim.severity, b.claim.severity) || byLead(a, b));
      const [heaviest = cluster.lead, lighter] = uniqueBy(ranked, ({ claim }) => claim.severity);
      const severity = heaviest.claim.severity;
      return { cluster, heaviest, lighter, severity, advisory: false, notes: notes.get(cluster) ?? [] };
    });
}

/** The heavier severity wins, unless the adjudicator finds it a clear misjudgement and says why. */
async function weighSeverities(gradings: Grading[], policy: FindingPolicy, open: Unsettled) {
  const { say, adjudicate, modelFindings } = policy;
  const disputes = gradings.flatMap((grading) => {
    const { heaviest, lighter } = grading;
    // A model that may not block may not unblock either.
    const isFixed = modelFindings === "advisory" && heaviest.claim.origin === "rule";
    return lighter && heaviest.claim.verified && !isFixed ? { grading, heaviest, lighter } : [];
  });
  const cases = disputes.map(
    (it): Case => ({ type: "severity", findings: [it.heaviest, it.lighter].map(caseFinding) }),
  );
  const rulings = await hearAll(cases, adjudicate, open);
  for (const [i, { grading, lighter }] of disputes.entries()) {
    const [ruling, from, to] = [rulings[i], grading.severity, lighter.claim.severity];
    if (ruling?.verdict === "lighter") {
      grading.severity = to;
      grading.notes.push(
        say(
          `Lowered from ${from} as a clear misjudgement: ${ruling.reason}`,
          `${from} は明確な誤判定のため引き下げ: ${ruling.reason}`,
        ),
      );
    } else if (ruling?.verdict === "unsure") {
      const { description } = grading.cluster.lead.claim;
      const question = say(
        `Is this a ${from} or a ${to}: "${description}"?`,
        `「${description}」は ${from} と ${to} のどちらですか？`,
      );
      open.questions.push(`${question} ${ruling.reason}`);
    }
  }
}

/** Deals with each P0 and P1 that only a model vouches for. */
async function testModelFindings(gradings: Grading[], policy: FindingPolicy, open: Unsettled) {
  const { say, adjudicate, modelFindings } = policy;
  if (modelFindings === "as-given") return;
  const tested = gradings.filter((g) => g.heaviest.claim.verified && byText(g.severity, ruleSeverity(g)) < 0);
  const cases = tested.map((g): Case => ({ type: "refute", findings: [caseFinding(prevailing(g))] }));
  const rulings = modelFindings === "advisory" ? [] : await hear(cases, adjudicate);
  open.unheard += rulings.filter((ruling) => !ruling).length;
  for (const [i, grading] of tested.entries()) {
    const ruling = rulings[i];
    const { description } = prevailing(grading).claim;
    grading.notes.push(refutationNote(grading.severity, ruling, policy));
    if (ruling?.verdict === "upheld") continue;
    // What a rule found stands at the rule's own severity, whatever becomes of the model's opinion.
    if (ruling?.verdict === "refuted" || grading.cluster.lead.claim.origin === "rule") {
      grading.severity = ruleSeverity(grading);
    } else grading.advisory = true;
    if (ruling?.verdict !== "unsure") continue;
    const question = say(`Is this a real fault: "${description}"?`, `「${description}」は実際に問題ですか？`);
    open.questions.push(`${question} ${ruling.reason}`);
  }
}

/** The claim whose severity stands so far. */
function prevailing({ heaviest, lighter, severity }: Grading): Claim {
  return lighter?.claim.severity === severity ? lighter : heaviest;
}

function ruleSeverity({ cluster: { lead } }: Grading): Severity {
  return lead.claim.origin === "rule" ? lead.claim.severity : Severity.enum.P2;
}

function refutationNote(
  severity: Severity,
  ruling: Ruling | undefined,
  { say, adjudicate, modelFindings }: FindingPolicy,
): string {
  const head = say(`The model's ${severity}`, `モデルによる ${severity} は`);
  if (modelFindings === "advisory") return head + say(" is advisory, by the settings.", "設定により参考扱いです。");
  if (!adjudicate)
    return (
      head +
      say(
        ' does not count: the aggregator has no model. Name one in "models.strong".',
        'Aggregator にモデルがないため、算入していません。"models.strong" で指定してください。',
      )
    );
  if (!ruling)
    return head + say(" does not count: the aggregator gave no ruling.", "裁定が得られず、算入していません。");
  if (ruling.verdict === "upheld") return head + say(" was upheld: ", "支持されました: ") + ruling.reason;
  if (ruling.verdict === "refuted") return head + say(" was refuted: ", "反証されました: ") + ruling.reason;
  return (
    head + say(" does not count, as the aggregator was unsure: ", "判断がつかず、算入していません: ") + ruling.reason
  );
}
