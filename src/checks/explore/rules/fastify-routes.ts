import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { finishes } from "../budget.js";
import type { Found } from "../facts.js";
import { FastifyModel } from "../fastify/model.js";
import { createResolver } from "../js/resolve.js";
import { routingFiles, type Signs } from "../js/roots.js";
import { traceScripts } from "../js/tracing.js";
import type { Survey } from "../survey.js";
import { type Call, OTHER } from "../syntax/syntax.js";
import { placeRoutes } from "../trace/routers.js";

const SIGNS: Signs = {
  dependency: "fastify",
  imports: /["'](?:fastify(?:-plugin|-autoload)?|@fastify\/autoload)["']/,
  routing: /(?:fastify|app|server|instance)\s{0,40}\.(?:get|post|put|patch|delete|all|route|register)[(<]/i,
};

export function find(survey: Survey): Promise<Found> {
  const { files, starts } = routingFiles(survey, SIGNS);
  const plugins = startedByCli(survey);
  return traceScripts(survey, [...files, ...plugins], (pass) => {
    const model = new FastifyModel(survey, pass);
    const { tracer, routes, routers } = model;
    const unfinished = new Set(tracer.trace([...files, ...plugins], []));
    for (const file of plugins) {
      const call: Call = { type: "call", callee: OTHER, args: [], isNew: false, line: 1 };
      if (!finishes(() => model.start(tracer.load(file), { file, call }))) unfinished.add(file);
    }
    for (const file of tracer.trace([], starts)) unfinished.add(file);
    return placeRoutes({ framework: "Fastify", routes, routers, unfinished: [...unfinished] }, survey);
  });
}

/** With `fastify start dist/app.js` in a script, no code makes the app: that file's plugin is the root. */
function startedByCli({ repo, manifests }: Survey): SourceFile[] {
  const resolve = createResolver(repo);
  const paths = manifests.flatMap(({ ecosystem, file }) =>
    [...(ecosystem === "npm" ? file.text.matchAll(/\bfastify start ([^"&|;\n]{1,300})/g) : [])].flatMap(
      ([, args = ""]) => {
        const built = posix.normalize(args.split(" ").findLast((word) => /\.[cm]?[jt]s$/.test(word)) ?? "app.js");
        const sources = ["src/", "", "$&"].map((folder) => built.replace(/^(?:dist|build|out)\/(?:src\/)?/, folder));
        return sources.flatMap((source) => resolve(file.path, `./${source}`) ?? []).slice(0, 1);
      },
    ),
  );
  return [...new Set(paths)].flatMap((path) => repo.read(path) ?? []);
}
