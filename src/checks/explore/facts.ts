import { posix } from "node:path";
import { Confidence, type Evidence, type FactDraft } from "../../reduce/shapes.js";
import { groupBy, uniqueBy } from "../../text/collections.js";
import { maskSecrets } from "../../text/secrets.js";
import { byText, listSome } from "../../text/strings.js";

/** What one rule found. It may repeat a kind and key: `mergeFacts` joins them. */
export interface Found {
  facts: FactDraft[];
  questions?: string[];
  /**
   * For a rule that holds a document against what the other rules found. These facts are not merged, so one that
   * disputes another reaches the reduce as a conflict.
   */
  against?(others: Readonly<Required<Plain>>): Plain;
}

type Plain = Omit<Found, "against">;

const MAX_EVIDENCE = 10;

export function fact(kind: string, key: string, value: string, ...evidence: Evidence[]): FactDraft {
  return { kind, key, value, confidence: "high", evidence };
}

/** What the rules of one explorer come to. */
export function combine(found: readonly Found[]): Required<Plain> {
  const asked = (all: readonly Plain[]) => [...new Set(all.flatMap(({ questions }) => questions ?? []))];
  const merged = { facts: mergeFacts(found.flatMap(({ facts }) => facts)), questions: asked(found) };
  const all = [merged, ...found.flatMap(({ against }) => against?.(merged) ?? [])];
  return { facts: all.flatMap(({ facts }) => facts), questions: asked(all) };
}

/** One fact for each kind and key, since two would count as a conflict. Values that differ are named with their folder. */
export function mergeFacts(facts: readonly FactDraft[]): FactDraft[] {
  return [...groupBy(facts, ({ kind, key }) => `${kind} ${key}`)]
    .sort(([a], [b]) => byText(a, b))
    .map(([, same]) => {
      const valued = same.filter(({ value }) => value !== "");
      const values = [...groupBy(valued, ({ value }) => value)];
      const places = (group: FactDraft[]) => [...new Set(group.map(citedFolder))];
      const isSpread = values.length > 1 && places(valued).length > 1;
      const value = values
        .map(([text, group]) => (isSpread ? `${text} (${listSome(places(group), 3, (n) => ` +${n}`)})` : text))
        .join("; ");
      // Each value is cited once before any is cited twice.
      const cited = [...values.map(([, [first]]) => first), ...same].flatMap(({ evidence }) => evidence);
      return {
        ...same[0],
        value: maskSecrets(value),
        confidence: Confidence.options.find((level) => same.some((one) => one.confidence === level)) ?? "low",
        evidence: uniqueBy(cited, ({ path, line }) => `${line} ${path}`).slice(
          0,
          Math.max(MAX_EVIDENCE, values.length),
        ),
      };
    });
}

function citedFolder({ evidence }: FactDraft): string {
  return posix.dirname(evidence[0]?.path ?? "");
}
