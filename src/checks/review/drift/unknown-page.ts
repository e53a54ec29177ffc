import type { ReviewRule } from "../rule.js";
import { absenceRemarks } from "./absent.js";
import { allOf, claimsOf, factsOf } from "./claims.js";
import { isCaughtBy, isRoute, routeOf, segmentsOf } from "./names.js";
import { pagesIn } from "./routes.js";

export const unknownPage: ReviewRule = {
  name: "unknown-page",
  severity: "P1",
  whenLong: "off",
  why: [
    "A requirement that names a page which the code lacks is either out of date or not yet met.",
    "コードにないページを挙げる要件は、古くなっているか、まだ満たされていません。",
  ],
  fix: ["Correct the path, or build the page.", "パスを直すか、ページを実装してください。"],
  example: {
    bad: "- FR-1: After a renewal the system shall redirect to /my-loans.",
    good: "- FR-1: After a renewal the system shall redirect to /loans.",
    code: { kind: "page", key: "/loans", value: "" },
  },
  *check({ documents, facts, say }) {
    const known = allOf(facts, "page");
    if (known.length === 0) return;
    // A server may render a page of its own.
    const rendered = factsOf(facts, "endpoint").filter(({ key }) => /^(?:GET|ALL) (?!\/api\/)/.test(key));
    const routes = [...known, ...rendered].map(routeOf);
    for (const claims of claimsOf(documents)) {
      const absences = claims.flatMap((claim) =>
        pagesIn(claim.text)
          .filter((path) => !routes.some((route) => isRoute(segmentsOf(path), route)))
          .filter((path) => !known.some((page) => isCaughtBy(segmentsOf(path), page)))
          .map((path) => ({ claim, name: path, written: path })),
      );
      yield* absenceRemarks(absences, known, ["page", "ページ"], say);
    }
  },
};
