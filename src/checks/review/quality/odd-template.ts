import { wishOf } from "../../../spec/clauses.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { groupBy } from "../../../text/collections.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { citeTelling, isHeldToForm, type Told, tellingsOf } from "./told.js";

const FEWEST_STORIES = 4;
const USUAL_SHARE = 0.75;
const backlog = (lastWish: string) =>
  ["I want to borrow a tool", "I want to renew a loan", "I want to return a tool", `${lastWish} pay a fine`]
    .map((wish, i) => `## US-00${i + 1}\nAs a P-001, ${wish}.`)
    .join("\n");

export const oddTemplate: ReviewRule = {
  name: "odd-template",
  severity: "P2",
  why: [
    'Among stories that say "I want", one that says "I can" or "I am able to" reads as done.',
    "ほかと違う型で書かれたストーリーは、優先度や状態まで違うように読めてしまいます。",
  ],
  fix: ["Tell it as the others are told.", "ほかのストーリーと同じ型で書いてください。"],
  example: { bad: backlog("I am able to"), good: backlog("I want to") },
  *check({ documents, say }) {
    for (const document of documents) {
      // A story that lacks a part is malformed, which says more.
      const whole = tellingsOf(document).filter(
        ({ story, role, means }) => role && means && isHeldToForm(story, document),
      );
      const groups = groupBy(whole, (told) => templateOf(told, document.format === OWN_FORMAT));
      const [usual] = [...groups].find(([, group]) => group.length >= whole.length * USUAL_SHARE) ?? [];
      if (!usual || whole.length < FEWEST_STORIES) continue;
      for (const [template, group] of groups) {
        for (const { story } of template === usual ? [] : group) {
          yield {
            severity: "P2",
            category: "not-uniform",
            description: say(
              `${nameOf(story, say)} is told as "${template}", and most others as "${usual}".`,
              `${nameOf(story, say)}は「${template}」の型ですが、ほかの多くは「${usual}」です。`,
            ),
            fix: say(`Rewrite it as "${usual}".`, `「${usual}」の型に書き直してください。`),
            evidence: citeTelling(document, story),
            return_phase: 4,
            subject: subjectOf(story),
          };
        }
      }
    }
  },
};

/** "I want to", "I only want" and "I don't want" are one template. Outside our format, so is any verb of wishing. */
function templateOf({ text }: Told, isStrict: boolean): string {
  const written = wishOf(text)?.toLowerCase();
  const wish = !isStrict && /need|like|love|expect|wish/.test(written ?? "") ? "i want" : written;
  if (!wish && text.includes("として")) return "…として、…したい";
  if (!wish || wish === "i") return "As a …, I …";
  const verb = /like|love/.test(wish)
    ? "would like"
    : /able/.test(wish)
      ? "am able to"
      : wish.replace(/ to$/, "").split(" ").at(-1);
  return `${/^(?:in order to|so that)\b/i.test(text) ? "In order to …, as" : "As"} a …, I ${verb} …`;
}
