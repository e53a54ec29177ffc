import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import type { ReviewRule } from "../rule.js";
import { isKnownLanguage } from "../words.js";
import { AREAS, describesBehaviourOnly, firstNfr, holdsPersonalData } from "./nfr-areas.js";

export const nfrAreaMissing: ReviewRule = {
  name: "nfr-area-missing",
  severity: "P2",
  whenLong: "off",
  why: [
    "An area that is never mentioned was more likely forgotten than ruled out.",
    "一度も触れられていない観点は、対象外なのではなく忘れられている可能性が高いものです。",
  ],
  fix: [
    "State a requirement for each area, or say that it does not apply.",
    "観点ごとに要件を書くか、該当しない旨を明記してください。",
  ],
  example: {
    bad: "- NFR-1: A customer's page loads within 2 seconds.",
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
    // Elsewhere only a list of them that is labelled so is meant to be complete.
    if (!isStrict && !(place.nfr.nonFunctional && holdsPersonalData(documents))) return;
    const missing = AREAS.filter(({ mention, guardsPeople }) => (isStrict || guardsPeople) && !isSaid(mention));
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
      placeless: true,
      subject: missing.map((area) => area.name[0]).join(", "),
    };
  },
};
