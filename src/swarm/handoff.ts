import { serial } from "../reduce/envelope.js";
import type { Evidence, Origin } from "../reduce/shapes.js";
import type { SourceFile } from "../repo/cite.js";
import { checkCitation } from "../repo/evidence.js";
import type { Contribution } from "../report/context.js";
import type { Say } from "../text/locale.js";
import { clip } from "../text/strings.js";
import type { Part } from "./team.js";
import type { Turn } from "./turn.js";

/** An anima's envelope, with what the log and its own page need to know about it. */
export interface Handoff extends Contribution {
  readonly part: Part;
  readonly outOfBudget: boolean;
  /** The events that its supervisor's merge follows from. */
  readonly events: readonly string[];
  /** The step that made each claim, by the claim's id. */
  readonly stepOf: ReadonlyMap<string, string>;
}

/** Where a claim came from, and whether it stands. */
interface Provenance {
  readonly origin: Origin;
  readonly verified: boolean;
}

interface Drafts<Draft> {
  readonly drafts: readonly (Draft & Provenance)[];
  readonly questions: readonly string[];
}

/** Numbers the claims of both passes, and gives the rest of the handoff. Both passes yield the same envelope. */
export function handOver<Draft>(
  turn: Turn<unknown, unknown, unknown>,
  byRules: Drafts<Draft>,
  byModel: readonly Drafts<Draft>[],
) {
  const { part, model, blockers, outOfBudget, answers, events } = turn;
  const stepOf = new Map<string, string>();
  const claims = [byRules, ...byModel].flatMap(({ drafts }, i) =>
    drafts.map((draft) => {
      const original_id = serial(part.role.idPrefix, stepOf.size);
      stepOf.set(original_id, answers[i - 1]?.event ?? events.rules);
      return { original_id, ...draft };
    }),
  );
  return {
    claims,
    header: {
      agent_id: part.role.name,
      anima: part.anima.name,
      status: blockers.length > 0 ? ("blocked" as const) : ("ok" as const),
      blockers,
      open_questions: [byRules, ...byModel].flatMap((it) => it.questions).filter((it) => it.trim() !== ""),
    },
    handoff: {
      part,
      model,
      outOfBudget,
      stepOf,
      supervisor: part.anima.supervisor?.name,
      extras: answers.flatMap(({ value: { extra } }) => (extra ? [extra] : [])),
      events: [events.rules, ...answers.map((answer) => answer.event), events.closed],
    },
  };
}

/** A model's claim stands only if it cites something, and every citation checks out. */
export function checkEvidence(cited: readonly Evidence[], read: (path: string) => SourceFile | undefined, say: Say) {
  const faults: string[] = [];
  const evidence = cited.map((citation) => {
    const checked = checkCitation(citation, read);
    if (typeof checked !== "string") return checked;
    const [path, quote] = [clip(citation.path, 300), clip(citation.quote, 300)];
    faults.push(
      checked === "no_file"
        ? say(`${path} is not a file that it could read.`, `${path} は参照できるファイルではありません。`)
        : say(`${path} does not hold "${quote}".`, `${path} に「${quote}」はありません。`),
    );
    return { path, line: citation.line, quote };
  });
  if (cited.length === 0) faults.push(say("It cites nothing.", "根拠の引用がありません。"));
  const verified = faults.length === 0;
  return { origin: "model" as const, evidence, verified, ...(!verified && { note: faults.join(" ") }) };
}
