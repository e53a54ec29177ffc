import { distance } from "fastest-levenshtein";
import type { Fact } from "../../../reduce/shapes.js";
import { groupBy, uniqueBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import { andMore } from "../../../text/locale.js";
import { listSome } from "../../../text/strings.js";
import type { Remark, Words } from "../rule.js";
import { type Claim, citeClaim } from "./claims.js";
import { isOpen } from "./open.js";

/** A place where a requirement names something that the explorers did not find. */
export interface Absence {
  readonly claim: Claim;
  /** As a fact's key would have it. */
  readonly name: string;
  /** As the line has it. */
  readonly written: string;
}

/** More than this in one document is a plan for new work, and gets one remark. */
const MAX_SEPARATE = 3;
/** A requirement that something is gone, or fails, agrees with its absence. */
const EXPECTS_ABSENCE =
  /\b(?:404|410|not found|non-?existent|unknown (?:route|path|page|url)|does(?: not|n['’]t) exist|no longer|(?:is|are|be|been) (?:removed|dropped|renamed|replaced|retired)|(?:shall|must|should|will) not (?:expose|provide|serve|have|offer)|instead of|no [^.]{1,200} (?:exists?|remains?)|legacy|deprecated|old)\b|存在しない|廃止|旧/i;

/** One remark for each missing name of a document. Planned work is no fault, so only a claim to be done weighs more. */
export function absenceRemarks(all: readonly Absence[], known: readonly Fact[], kind: Words, say: Say): Remark[] {
  const absences = all.filter(({ claim, written }) => !EXPECTS_ABSENCE.test(claim.text) && !isOpen(claim, written));
  // A path without a method is the same absence as that path with one.
  const fullNames = new Map(absences.flatMap(({ name, written }) => (name === written ? [] : [[written, name]])));
  const names = [...groupBy(absences, ({ name }) => (fullNames.get(name) ?? name).toLowerCase()).values()];
  const planned = names.filter((same) => !same.some(({ claim }) => claim.isDone()));
  const isPlan = planned.length > MAX_SEPARATE;
  const [en, ja] = kind;
  const remarks = (isPlan ? names.filter((same) => !planned.includes(same)) : names).map((same): Remark => {
    const done = same.find(({ claim }) => claim.isDone());
    const { name } = done ?? same[0];
    const near = known.reduce((a, b) => (distance(b.key, name) < distance(a.key, name) ? b : a));
    const isNear = distance(near.key, name) <= name.length / 3;
    return {
      severity: done ? "P1" : "P2",
      category: "drift",
      description: say(
        `The ${en} ${name} was not found in the code${done ? ", though its requirement is marked done" : ""}. ${isNear ? "The nearest is" : "Those found include"} ${near.key}.`,
        `${ja} ${name} がコードに見つかりません${done ? "（要件は完了となっています）" : ""}。${isNear ? `最も近いのは ${near.key} です` : `見つかったのは ${near.key} などです`}。`,
      ),
      fix: done
        ? say(
            "Correct the name, or take back the status until it is built.",
            "名前を直すか、実装されるまで完了の表示を外してください。",
          )
        : say(
            "If it is built under another name, correct the requirement. If it is still to be built, there is nothing to do.",
            "別の名前で実装済みなら要件を直してください。これから実装するものなら対応は不要です。",
          ),
      evidence: [...placesOf(done ? [done, ...same] : same), ...near.evidence.slice(0, 1)],
      return_phase: 4,
      subject: name,
    };
  });
  if (!isPlan) return remarks;
  const listed = listSome(
    planned.map(([{ name }]) => name),
    8,
    andMore(say),
  );
  return [
    ...remarks,
    {
      severity: "P2",
      category: "drift",
      description: say(
        `${planned.length} of the ${en} names in this document were not found in the code: ${listed}.`,
        `この文書にある${ja}のうち ${planned.length} 件がコードに見つかりません: ${listed}。`,
      ),
      fix: say(
        "Correct those that are built under another name. For those still to be built, there is nothing to do.",
        "別の名前で実装済みのものは要件を直してください。これから実装するものは対応不要です。",
      ),
      evidence: [...placesOf(planned.map(([first]) => first)), ...(known[0]?.evidence.slice(0, 1) ?? [])],
      return_phase: 4,
      subject: `${en} names that are not in the code`,
    },
  ];
}

function placesOf(absences: readonly Absence[]) {
  return uniqueBy(
    absences.map(({ claim, written }) => citeClaim(claim, written)),
    ({ line }) => line,
  );
}
