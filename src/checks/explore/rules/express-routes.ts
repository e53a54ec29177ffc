import { ExpressModel } from "../express/model.js";
import type { Found } from "../facts.js";
import { routingFiles, type Signs } from "../js/roots.js";
import { traceScripts } from "../js/tracing.js";
import type { Survey } from "../survey.js";
import { placeRoutes } from "../trace/routers.js";

const TYPES_ONLY =
  /\bimport (?:type [^"';]{1,300}|\{(?![^}]{0,300}\b(?:Router|default)\b)[^}]{0,300}\} from )["']express["']/g;

const SIGNS: Signs = {
  dependency: "express",
  imports: /["']express(?:-promise-router)?["']/,
  except: TYPES_ONLY,
  routing: /(?:app|router)\s{0,40}\.(?:get|post|put|patch|delete|all|route|use)\(/i,
};

export function find(survey: Survey): Promise<Found> {
  const { files, starts } = routingFiles(survey, SIGNS);
  return traceScripts(survey, files, (pass) => {
    const model = new ExpressModel();
    const unfinished = pass.tracer(model).trace(files, starts);
    const { routes, routers } = model;
    return placeRoutes({ framework: "Express", routes, routers: routers.values(), unfinished }, survey);
  });
}
