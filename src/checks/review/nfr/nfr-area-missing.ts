import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import type { ReviewRule } from "../rule.js";
import { isKnownLanguage } from "../words.js";
import { AREAS, describesBehaviourOnly, firstNfr } from "./nfr-areas.js";

const SHORT_TEXT = 3000;

export const nfrAreaMissing: ReviewRule = {
  name: "nfr-area-missing",
  severity: "P2",
  why: [
    "An area that is never mentioned was more likely forgotten than ruled out.",
    "一度も触れられていない観点は、対象外なのではなく忘れられている可能性が高いものです。",
  ],
  fix: [
    "State a requirement for each area, or say that it does not apply.",
    "観点ごとに要件を書くか、該当しない旨を明記してください。",
  ],
  example: {
    bad: "- NFR-1: A page loads within 2 seconds.",
    good: "- NFR-1: A page loads within 2 seconds.\n- NFR-2: Passwords are hashed.\n- NFR-3: Pages meet WCAG 2.2 AA.\n- NFR-4: Loans are kept for 2 years.",
  },
  *check({ documents, say }) {
    const places = documents.flatMap((document) => {
      const nfr = describesBehaviourOnly(document) ? undefined : firstNfr(document);
      return nfr ? [{ file: document.file, nfr }] : [];
    });
    const place = places.find(({ nfr }) => nfr.nonFunctional) ?? places[0];
    if (!place || !documents.every(({ file, language }) => isKnownLanguage(file.text, language))) return;
    const texts = documents.map(({ file }) => file.text.normalize("NFKC"));
    const isSaid = (words: RegExp) => texts.some((text) => words.test(text));
    const isStrict = documents.some(({ format }) => format === OWN_FORMAT);
    // In a long text, one "page" or "account" in passing does not show that the product has them.
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    const enough = length > SHORT_TEXT ? 3 : 1;
    const isTheme = (words: RegExp) => {
      const found = texts.flatMap((text) => text.match(new RegExp(words, "gi")) ?? []);
      if (found.length * SHORT_TEXT < length * 2) return false;
      return new Set(found.map((word) => word.toLowerCase().replace(/s$/, ""))).size >= enough;
    };
    const missing = AREAS.filter(({ mention, applies }) => !isSaid(mention) && (isStrict || isTheme(applies)));
    if (missing.length === 0) return;
    const names = missing.map((area) => say(...area.name));
    const examples = missing.map((area) => say(...area.example));
    yield {
      severity: "P2",
      category: "nfr",
      description: say(
        `The requirements never mention: ${names.join(", ")}.`,
        `要件に${names.join("、")}についての記述がありません。`,
      ),
      fix: say(
        `State ${examples.join("; ")}. If an area does not apply, say so.`,
        `${examples.join("、")}を書いてください。該当しない場合は、その旨を明記してください。`,
      ),
      evidence: [cite(place.file, place.nfr.line)],
      return_phase: 2,
      subject: missing.map((area) => area.name[0]).join(", "),
    };
  },
};
