import { ExpressModel, isHandler } from "../express/model.js";
import { ROUTER_PACKAGE, routingFiles } from "../express/roots.js";
import type { Found } from "../facts.js";
import { createResolver } from "../js/resolve.js";
import type { Survey } from "../survey.js";
import { placeRoutes } from "../trace/routers.js";
import { Tracer } from "../trace/tracer.js";
import { FOREIGN, UNKNOWN } from "../trace/values.js";

export async function find(survey: Survey): Promise<Found> {
  const { repo } = survey;
  const resolve = createResolver(repo);
  const { files, starts } = routingFiles(survey, resolve);
  if (files.length === 0) return { facts: [] };

  const model = new ExpressModel();
  const product = new Set(survey.paths);
  const unfinished = new Tracer({
    parse: await survey.parser(files),
    resolve(importer, specifier) {
      if (specifier === "express") return { value: model.express };
      if (specifier === ROUTER_PACKAGE) return { value: model.createRouter };
      const path = resolve(importer.path, specifier);
      const file = path && product.has(path) ? repo.read(path) : undefined;
      return file ? { file } : { value: path || /^(?:[.~#]|@\/)/.test(specifier) ? UNKNOWN : FOREIGN };
    },
    isBeside: isHandler,
    onUntraced: (method, args, site) => model.untraced(method, args, site),
  }).trace(files, starts);
  return placeRoutes(
    { framework: "Express", routes: model.routes, routers: model.routers.values(), unfinished },
    survey,
  );
}
