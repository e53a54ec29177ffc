import { uniqueBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { byText, fold } from "../text/strings.js";
import { type Bundle, byRecency, bySource, type Held, sourceOf } from "./bundle.js";
import { aspectOfAgent, type Conflict, type FactClaim, serial } from "./envelope.js";
import { completed, valuesAgree } from "./likeness.js";
import { aspectOfKind, Confidence, type Fact } from "./shapes.js";

type Claim = Held<FactClaim>;

export interface SettledFacts {
  readonly facts: Fact[];
  readonly conflicts: Conflict[];
  readonly questions: string[];
  readonly duplicates: number;
}

interface Ground {
  /** Negative if `a` prevails. */
  compare(a: Claim, b: Claim): number;
  explain(winner: Claim, loser: Claim, say: Say): string;
}

/** The precedence of the specification, strongest first. */
const GROUNDS: readonly Ground[] = [
  {
    compare: (a, b) => Confidence.options.indexOf(a.claim.confidence) - Confidence.options.indexOf(b.claim.confidence),
    explain: ({ claim: a }, { claim: b }, say) =>
      say(
        `Confidence: ${a.confidence}${whereOf(a)} over ${b.confidence}${whereOf(b)}`,
        `確信度: ${a.confidence}${whereOf(a)} は ${b.confidence}${whereOf(b)} に優先`,
      ),
  },
  {
    compare: (a, b) => evidenceRank(b) - evidenceRank(a),
    explain: ({ claim }, loser, say) => {
      const place = claim.evidence.map(({ path, line }) => `${path}:${line}`)[0];
      return loser.claim.evidence.length > 0
        ? say(`Evidence: a rule read it in ${place}`, `エビデンス: ルールが ${place} から読み取った`)
        : say(
            `Evidence: ${place} shows it, and the other cites nothing`,
            `エビデンス: ${place} に記載（他方は根拠なし）`,
          );
    },
  },
  {
    compare: (a, b) => Number(isSpecialist(b)) - Number(isSpecialist(a)),
    explain: ({ from }, _loser, say) =>
      say(`Specialisation: this is the field of ${from.agent_id}`, `特化度: ${from.agent_id} の専門領域`),
  },
  {
    compare: (a, b) => byRecency(b.from, a.from),
    explain: ({ from }, _loser, say) =>
      say(
        `Recency: all else is equal, and ${from.agent_id} comes later`,
        `新しさ: 同等のため後の ${from.agent_id} を優先`,
      ),
  },
];

function whereOf({ evidence: [first] }: FactClaim): string {
  return first ? ` (${first.path}:${first.line})` : "";
}

function evidenceRank({ claim }: Claim): number {
  return claim.evidence.length === 0 ? 0 : claim.origin === "rule" ? 2 : 1;
}

function isSpecialist({ claim, from }: Claim): boolean {
  return aspectOfKind(claim.kind) === aspectOfAgent(from.agent_id);
}

function byPrecedence(a: Claim, b: Claim): number {
  return GROUNDS.reduce((order, ground) => order || ground.compare(a, b), 0) || bySource(a, b);
}

/** Sorts claims by whether they agree with the winner, whose value gains what those that agree add to it. */
function gather(winner: Claim, ranked: readonly Claim[]) {
  let { value } = winner.claim;
  const [agreeing, dissenting]: [Claim[], Claim[]] = [[], []];
  for (const held of ranked) {
    const agreesWith = (other: string) => valuesAgree(winner.claim.kind, other, held.claim.value);
    // Both 18 and 20 fit a winning ">=18", yet two files that pin them disagree.
    const surer = agreeing.filter(({ claim }) => claim.origin === "rule" && claim.confidence !== held.claim.confidence);
    const agrees =
      agreesWith(value) && (held.claim.origin !== "rule" || surer.every(({ claim }) => agreesWith(claim.value)));
    if (agrees) value = completed(value, held.claim.value);
    (agrees ? agreeing : dissenting).push(held);
  }
  return { value, agreeing, dissenting };
}

/** Step 2 for explorers: one fact per kind and key. Values that agree are merged, and the others are conflicts. */
export function settleFacts(bundle: Bundle, say: Say): SettledFacts {
  const facts: Fact[] = [];
  const conflicts: Conflict[] = [];
  const questions: string[] = [];
  let duplicates = 0;
  for (const [, group] of [...bundle.facts].sort(([a], [b]) => byText(a, b))) {
    const ranked = group.toSorted(byPrecedence);
    // A blank value only says that the thing exists, so it cannot prevail over one that says more.
    const winner = ranked.find(({ claim }) => claim.value.trim() !== "") ?? ranked[0];
    if (!winner) continue;
    const { kind, key, confidence, origin, verified } = winner.claim;
    const { value, agreeing, dissenting } = gather(winner, ranked);
    const rivals = uniqueBy(dissenting, ({ claim }) => fold(claim.value));
    duplicates += ranked.length - 1 - rivals.length;
    facts.push({
      aspect: aspectOfKind(kind) ?? aspectOfAgent(winner.from.agent_id),
      ...{ kind, key, value, confidence, origin, verified },
      sources: agreeing.toSorted(bySource).map(sourceOf),
      evidence: uniqueBy(
        [winner, ...agreeing].flatMap(({ claim }) => claim.evidence),
        ({ path, line }) => `${path}:${line}`,
      ),
    });
    for (const rival of rivals) {
      const holder = agreeing.find(({ claim }) => !valuesAgree(kind, claim.value, rival.claim.value)) ?? winner;
      const ground = GROUNDS.find(({ compare }) => compare(holder, rival) !== 0);
      conflicts.push({
        id: serial("C", conflicts.length),
        subject: `${kind} ${key}`,
        source_a: { agent_id: holder.from.agent_id, value: holder.claim.value },
        source_b: { agent_id: rival.from.agent_id, value: rival.claim.value },
        resolution: ground ? value : null,
        reasoning:
          ground?.explain(holder, rival, say) ??
          say("One source gives both, with equal support", "同じ情報源が同等の根拠で両方を報告"),
      });
      if (ground) continue;
      const other = rival.claim.value;
      questions.push(
        say(
          `Which is right for ${kind} ${key}: "${value}" or "${other}"?`,
          `${kind} ${key} は「${value}」と「${other}」のどちらが正しいですか？`,
        ),
      );
    }
  }
  return { facts, conflicts, questions, duplicates };
}
