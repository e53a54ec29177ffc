import type { ReviewRule } from "../rule.js";
import { absenceRemarks } from "./absent.js";
import { allOf, claimsOf, factsOf } from "./claims.js";
import { isCaughtBy, isPrefix, isRoute, segmentsOf } from "./names.js";
import { endpointsIn } from "./routes.js";

/** Calls that the product makes and does not serve, and sockets, which the explorers do not list. */
const OUTSIDE =
  /\b(?:external|third[- ]party|upstream|remote|provider|websockets?|ws)\b|https?:\/\/(?!localhost)|外部|サードパーティ/i;
const NAMED_API = /(?<=[a-z,] )(?!REST|HTTP|JSON|Admin|Public|Backend|Web\b)[A-Z][A-Za-z]{2,20}(?:['’]s| API)\b/;
const BRAND = /\b[A-Z][A-Za-z]{1,20}\.(?:com|ai|io|dev)\b/;

/** Frameworks serve these with no route in the code. */
const BUILT_IN = /\/(?:docs|api-docs|redoc|swagger[\w-]{0,10}|openapi|graphi?ql|actuator(?:\/\w{1,20})?)$/i;

export const unknownEndpoint: ReviewRule = {
  name: "unknown-endpoint",
  severity: "P1",
  whenLong: "lowered",
  why: [
    "A requirement that names an endpoint which the code lacks is either out of date or not yet met.",
    "コードにないエンドポイントを挙げる要件は、古くなっているか、まだ満たされていません。",
  ],
  fix: ["Correct the method or the path, or build it.", "メソッドかパスを直すか、実装してください。"],
  example: {
    bad: "- FR-1: `POST /api/loan` shall record a loan.",
    good: "- FR-1: `POST /api/loans` shall record a loan.",
    code: { kind: "endpoint", key: "POST /api/loans", value: "" },
  },
  *check({ documents, facts, say }) {
    const known = allOf(facts, "endpoint");
    // A contract alone may describe a service that the product only calls.
    if (known.every(({ evidence }) => evidence.every(({ path }) => /\.(?:ya?ml|json)$/i.test(path)))) return;
    const pages = factsOf(facts, "page").map((fact) => ({ ...fact, key: `GET ${fact.key}` }));
    const routes = [...known, ...pages].map((fact) => ({
      fact,
      method: fact.key.split(" ", 1)[0],
      path: segmentsOf(fact.key.replace(/^\S+ /, "")),
    }));
    const isServed = (method: string | undefined, path: readonly string[]) =>
      routes.some(
        (route) =>
          (method === undefined || route.method === method || /^(?:ALL|ANY)$/.test(route.method ?? "")) &&
          (isRoute(path, route.path) || isUnder(path, route.path, method) || isCaughtBy(path, route.fact)),
      );
    for (const claims of claimsOf(documents)) {
      const absences = claims.flatMap((claim) =>
        endpointsIn(claim.text)
          .filter(({ method, path }) => !BUILT_IN.test(path) && !isServed(method, segmentsOf(path)))
          .filter(() => !OUTSIDE.test(claim.text) && !NAMED_API.test(claim.text) && !BRAND.test(claim.text))
          .map(({ method, path }) => ({ claim, name: method ? `${method} ${path}` : path, written: path })),
      );
      yield* absenceRemarks(absences, known, ["endpoint", "エンドポイント"], say);
    }
  },
};

/** Without a method, `/api/loans` and `/api/loans/*` may stand for all that is below. */
function isUnder(path: readonly string[], route: readonly string[], method: string | undefined): boolean {
  if (method !== undefined) return false;
  const names = route.filter((segment) => !isPrefix(segment));
  return path.filter((segment) => !isPrefix(segment)).every((segment, i) => segment === names[i] || segment === "*");
}
