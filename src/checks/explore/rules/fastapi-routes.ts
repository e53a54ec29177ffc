import type { Found } from "../facts.js";
import { argOf, type Made, stringsOf } from "../python/outside.js";
import { Program, pythonFiles } from "../python/program.js";
import { listedMethods, pathsOf, Routing, VERBS } from "../python/routing.js";
import { runWiring } from "../python/wiring.js";
import type { Survey } from "../survey.js";
import { UNKNOWN } from "../trace/values.js";

const ROUTE = `${VERBS.join("|")}|(?:add_)?(?:api_)?route`;
const WIRING = "FastAPI|APIRouter|include_router|add_api_route";
const MATTERS = new RegExp(`\\b(?:${WIRING})\\b|@[\\w.]{1,100}\\.(?:${VERBS.join("|")}|api_route)\\(`);

export async function find(survey: Survey): Promise<Found> {
  const files = pythonFiles(survey, "fastapi", MATTERS).filter(({ text }) => !/^from flask import/m.test(text));
  if (files.length === 0) return { facts: [] };
  const program = new Program(survey, await survey.parser(files));
  const wiring = new RegExp(`^(?:${WIRING}|mount)$`);
  const routing = new Routing(runWiring(program, files, wiring, new RegExp(`^(?:${ROUTE})$`)), isApp);

  routing.each(/^(?:include_router|mount)$/, (call, parent, owner) => {
    const isMount = call.word === "mount";
    const child = routing.routerOf(program.madeOf(isMount ? argOf(call, "app", 1) : argOf(call, "router", 0)));
    const paths = pathsOf(prefixOf(owner), isMount ? argOf(call, "path", 0) : argOf(call, "prefix"));
    child?.mounts.push({ parent, paths, site: call.site });
  });
  routing.each(new RegExp(`^(?:${ROUTE})$`), (call, router, owner) => {
    const methods = VERBS.includes(call.word) ? [call.word] : stringsOf(argOf(call, "methods") ?? ["get"]);
    const paths = methods && pathsOf(prefixOf(owner), argOf(call, "path", 0) ?? UNKNOWN);
    const chain = prefixOf(owner) ? owner?.site : undefined;
    for (const method of listedMethods(methods ?? ["get"])) {
      routing.routes.push({ router, method, paths, site: call.site, chain });
    }
  });
  return routing.place("FastAPI");
}

function isApp({ word, path }: Made): boolean | undefined {
  if (word === "FastAPI") return true;
  return /^(?:APIRouter|InferringRouter)$/.test(word) && !path.includes("(") ? false : undefined;
}

function prefixOf(router: Made | undefined) {
  return router && argOf(router, "prefix");
}
