import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import { uniqueBy } from "../../../text/collections.js";
import { count, type Say } from "../../../text/locale.js";
import { listSome } from "../../../text/strings.js";
import { type Found, fact, mergeFacts } from "../facts.js";
import { type Document, documents, type Operation } from "../openapi/read.js";
import { endpoint, routePath } from "../routes.js";
import type { Survey } from "../survey.js";

/** OpenAPI documents. The code says what is served; a document stands in for it only where no route was found. */

/** The contract of one planned feature never meant to list the whole API. */
const PARTIAL = /(?:^|\/)(?:contracts|specs\/[^/]+)\//;
/** What serves the document, and what no document lists. */
const UNLISTED =
  /^(?:HEAD|OPTIONS|ALL) |^GET \/(?:favicon\.ico|robots\.txt)?$|\*|\/(?:(?:api-?)?docs?|redoc|swagger[^/]*|openapi[^/]*)(?:\/|$)/;
const MAX_NAMED = 5;

const shapeOf = (path: string) => path.replace(/(?<=\/):[^/]*/g, ":").toLowerCase();
const nameOf = ({ method, path }: Operation) => `${method} ${path}`;
const idOf = ({ method, path }: Operation) => `${method} ${shapeOf(path)}`;

export function find(survey: Survey): Found {
  const { say } = survey;
  const all = documents(survey).filter(({ operations }) => operations.length > 0);
  return {
    facts: all.map(({ operations: { length }, evidence }) =>
      fact(
        "contract",
        evidence.path,
        say(`OpenAPI, ${count(length, "operation")}`, `OpenAPI、操作 ${length} 件`),
        evidence,
      ),
    ),
    against({ facts, questions }) {
      const served = facts.flatMap(({ kind, key, evidence: [evidence] }) => {
        const [method = "", path = ""] = key.split(" ");
        return kind === "endpoint" && evidence ? { method, path, evidence } : [];
      });
      if (served.length > 0) return compare(all, served, questions.length > 0, say);
      const listed = all.flatMap((document) => under(document.bases[0] ?? "", document));
      const endpoints = listed.map(({ method, path, evidence }) => endpoint(method, [path], evidence));
      return { facts: mergeFacts(endpoints.map((one) => ({ ...one, confidence: "medium" }))) };
    },
  };
}

function under(base: string, { operations }: Document): Operation[] {
  return operations.map((one) => ({ ...one, path: routePath([base, one.path.replace(/\{([^{}/]*)\}/g, ":$1")]) }));
}

function compare(all: Document[], served: Operation[], hasUnreadRoutes: boolean, say: Say): Omit<Found, "against"> {
  const isServed = servedBy(served);
  // A proxy may add or strip a prefix, so the usual ones are tried after the document's own.
  const prefixes = new Set(served.map(({ path }) => rootOf(path)));
  const ours = all.flatMap((document) => {
    const best = [...new Set([...document.bases, "", ...prefixes])]
      .map((base) => under(base, document))
      .map((operations) => ({ ...document, operations, hits: operations.filter(isServed).length }))
      .reduce((a, b) => (b.hits > a.hits ? b : a));
    // One that shares little with the code describes another API.
    return best.hits * 3 >= Math.min(best.operations.length, served.length) ? best : [];
  });
  const questions = all
    .filter(({ evidence }) => !PARTIAL.test(evidence.path) && !ours.some((one) => one.evidence === evidence))
    .map(({ evidence: { path } }) =>
      say(
        `Which API does ${path} describe? The code serves few or none of its operations.`,
        `${path} はどの API の定義ですか。その操作のほとんどがコードに見つかりません。`,
      ),
    );
  const listed = uniqueBy(
    ours.flatMap(({ operations }) => operations),
    idOf,
  );
  const unserved = listed.filter((one) => !isServed(one) && !/^(?:HEAD|OPTIONS)$/.test(one.method));
  const whole = ours.filter(({ evidence }) => !PARTIAL.test(evidence.path));
  const roots = new Set(whole.flatMap(({ operations }) => operations.map(({ path }) => rootOf(path))));
  const listedIds = new Set(listed.map(idOf));
  const unlisted = served.filter(
    (one) =>
      !one.evidence.path.includes("[...") &&
      roots.has(rootOf(one.path)) &&
      !listedIds.has(idOf(one)) &&
      !UNLISTED.test(nameOf(one)),
  );
  const named = (list: Operation[]) => listSome(list.map(nameOf), MAX_NAMED);
  const facts: FactDraft[] = [];
  const dispute = (list: Operation[], [inCode, code]: [string, Evidence], [inDocument, document]: [string, Evidence]) =>
    facts.push(fact("contract", named(list), inCode, code), {
      ...fact("contract", named(list), inDocument, document),
      confidence: "medium",
    });
  if (unlisted[0] && whole[0]) {
    dispute(
      unlisted,
      [say("served by the code", "コードに実装あり"), unlisted[0].evidence],
      [say("not in the OpenAPI document", "OpenAPI に記載なし"), whole[0].evidence],
    );
  }
  const [missing] = unserved;
  if (!missing) return { facts, questions };
  if (hasUnreadRoutes) {
    const where = `${missing.evidence.path}:${missing.evidence.line}`;
    const question = say(
      `Does the code serve ${named(unserved)} (${where})? No route was found, but some routes could not be read.`,
      `${named(unserved)}（${where}）はコードに実装されていますか。該当するルートは見つかりませんでしたが、読み取れなかったルートがあります。`,
    );
    return { facts, questions: [...questions, question] };
  }
  dispute(
    unserved,
    [say("not in the code", "コードに実装なし"), nearestTo(missing, served).evidence],
    [say("listed in the OpenAPI document", "OpenAPI に記載あり"), missing.evidence],
  );
  return { facts, questions };
}

/** A catch-all route serves whatever lies below it. */
function servedBy(served: Operation[]): (operation: Operation) => boolean {
  const ids = new Set(served.map(idOf));
  const below = served
    .filter(({ path, evidence }) => path.endsWith("*") || evidence.path.includes("[..."))
    .map(({ method, path }) => `${method} ${path.slice(0, path.lastIndexOf("/") + 1)}`)
    .filter((start) => !start.endsWith(" /"));
  return (operation) =>
    [operation, { ...operation, method: "ALL" }].some(
      (one) => ids.has(idOf(one)) || below.some((start) => nameOf(one).startsWith(start)),
    );
}

/** A document about `/api/v1` says nothing of the pages or the other versions beside it. */
function rootOf(path: string): string {
  return /^(?:\/(?:api|v\d+)(?=\/|$)){0,2}/.exec(path)?.[0] ?? "";
}

/** The route beside which a missing one would stand. */
function nearestTo(missing: Operation, served: Operation[]): Operation {
  const wanted = shapeOf(missing.path).split("/");
  const shared = ({ path }: Operation) => {
    const parts = shapeOf(path).split("/");
    return [...wanted, undefined].findIndex((part, i) => part === undefined || part !== parts[i]);
  };
  return served.reduce((a, b) => (shared(b) > shared(a) ? b : a));
}
