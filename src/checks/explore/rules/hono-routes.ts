import type { Found } from "../facts.js";
import { HonoModel } from "../hono/model.js";
import { routingFiles, type Signs } from "../js/roots.js";
import { traceScripts } from "../js/tracing.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { callsIn, classesIn } from "../syntax/read.js";
import { placeRoutes } from "../trace/routers.js";
import type { Site } from "../trace/values.js";

const SIGNS: Signs = {
  dependency: "hono",
  imports: /\bnew (?:OpenAPI)?Hono\b|Hono as |["']hono\/factory["']/,
  routing: /(?:app|router)\s{0,40}\.(?:get|post|put|patch|delete|all|on)\(|\.(?:openapi|route|basePath)\(/i,
};

export function find(survey: Survey): Promise<Found> {
  const { files, starts } = routingFiles(survey, SIGNS);
  return traceScripts(survey, files, (pass) => {
    const model = new HonoModel();
    const unfinished = pass.tracer(model).trace(files, starts);
    const routes = model.routes.map((one) =>
      isInDurableObject(one.site, pass.parse) ? { ...one, router: undefined } : one,
    );
    return placeRoutes({ framework: "Hono", routes, routers: model.routers(), unfinished }, survey);
  });
}

/** A Durable Object's own app is reached only from the worker, under whatever path that forwards to it. */
function isInDurableObject({ file, call }: Site, parse: Parse): boolean {
  return /\bDurableObject(?:State)?\b/.test(file.text) && callsIn(classesIn(parse(file))).includes(call);
}
