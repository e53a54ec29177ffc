import type { Found } from "../facts.js";
import { HonoModel } from "../hono/model.js";
import { routingFiles, type Signs } from "../js/roots.js";
import { traceScripts } from "../js/tracing.js";
import type { Survey } from "../survey.js";
import { placeRoutes } from "../trace/routers.js";

const SIGNS: Signs = {
  dependency: "hono",
  imports: (text) =>
    /\bnew (?:OpenAPI)?Hono\b|Hono as |\bcreateFactory\b/.test(text) && /["'][^"'\n]{0,9}hono\b/.test(text),
  routing: /(?:app|router)\s{0,40}\.(?:get|post|put|patch|delete|all|on)\(|\.(?:openapi|route|basePath)\(/i,
};

export function find(survey: Survey): Promise<Found> {
  const { files, starts } = routingFiles(survey, SIGNS);
  return traceScripts(survey, files, (pass) => {
    const model = new HonoModel();
    const unfinished = pass.tracer(model).trace(files, starts);
    return placeRoutes({ framework: "Hono", routes: model.routes, routers: model.routers(), unfinished }, survey);
  });
}
