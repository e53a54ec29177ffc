import type { ReviewRule } from "../rule.js";
import { type Absence, absenceRemarks } from "./absent.js";
import { allOf, claimsOf, factsOf } from "./claims.js";
import { wordsOf } from "./names.js";

/** A name as code spells it, called an entity: "the Refund entity", "the order_items table", 「Refund テーブル」. */
const NAMED =
  /(?<=[a-z,] ["'“]?)(?<!\b[A-Z]\w{0,30} )([A-Z][a-z]\w{1,40})["'”]? (?:entity|record|(?:database|data|Prisma|ORM) (?:model|table))\b|\b([a-z]{2,20}(?:_[a-z]{2,20}){1,4})["'”]? table\b|\b([A-Za-z]\w{2,40})」? ?(?:テーブル|エンティティ)/g;
/** "Model" and "table" also mean a language model and a grid on the screen, so they need a word of storage nearby. */
const LOOSELY_NAMED = /(?<=[a-z,] ["'“]?)(?<!\b[A-Z]\w{0,30} )([A-Z][a-z]\w{1,40})["'”]? (?:model|table)\b/g;
const STORAGE =
  /\b(?:stor(?:e|es|ed|ing)|sav(?:e|es|ed)|persist\w{0,4}|insert\w{0,3}|record(?:s|ed)|database|schema)\b/i;

/** A step's keyword, a kind of database, or what a grid on the screen is like. */
const NO_NAME =
  /^(?:given|when|then|and|if|the|\w{3,20}able|\w{0,12}(?:sql|db)|sqlite|postgres|supabase|prisma|drizzle)$/i;

/** `Billing::InvoiceRow` is the table `invoices`. */
function bareName(name: string): string {
  return wordsOf(name.replace(/^.*::/, ""))
    .join(" ")
    .replace(/ (?:row|model|entity|record|table|schema|orm|db)$/, "")
    .replaceAll(" ", "");
}

export const unknownEntity: ReviewRule = {
  name: "unknown-entity",
  severity: "P1",
  whenLong: "off",
  why: [
    "A requirement that names an entity which the code lacks is either out of date or not yet met.",
    "コードにないエンティティを挙げる要件は、古くなっているか、まだ満たされていません。",
  ],
  fix: ["Use the name that the code has, or build it.", "コードでの名前に合わせるか、実装してください。"],
  example: {
    bad: "- FR-1: A renewal shall update the Rental entity.",
    good: "- FR-1: A renewal shall update the Loan entity.",
    code: { kind: "entity", key: "Loan", value: "" },
  },
  *check({ documents, facts, say }) {
    const known = allOf(facts, "entity");
    if (known.length === 0) return;
    const names = new Set([...known, ...factsOf(facts, "state")].map(({ key }) => bareName(key)));
    const isKnown = ({ name }: Absence) => names.has(bareName(name)) || NO_NAME.test(name);
    for (const claims of claimsOf(documents)) {
      const named = claims.flatMap((claim) =>
        [...claim.text.matchAll(NAMED), ...(STORAGE.test(claim.text) ? claim.text.matchAll(LOOSELY_NAMED) : [])].map(
          ([, ...groups]) => {
            const name = groups.find(Boolean) ?? "";
            return { claim, name, written: name };
          },
        ),
      );
      const absences = named.filter((it) => !isKnown(it));
      yield* absenceRemarks(absences, known, ["entity", "エンティティ"], say);
    }
  },
};
