import type { FactDraft } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { finishes } from "../budget.js";
import type { Found } from "../facts.js";
import { routingFiles, type Signs } from "../js/roots.js";
import { traceScripts } from "../js/tracing.js";
import { type App, configure, NestModel } from "../nest/model.js";
import { place } from "../nest/paths.js";
import { askPaths, askPrefixes, type Place } from "../routes.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";
import { askUnfinished } from "../trace/routers.js";
import { placeOf } from "../trace/sites.js";
import { type ClassValue, force, is, type Value } from "../trace/values.js";

const SIGNS: Signs = {
  dependency: "@nestjs/core",
  imports: /\bNestFactory\s{0,40}\.create\b/,
  routing: /\.(?:setGlobalPrefix|enableVersioning)\(/,
};

export function find(survey: Survey): Promise<Found> {
  const controllers = survey.files(SCRIPT, /@\w{0,40}Controller\(/).filter(({ text }) => text.includes("@nestjs/"));
  const { files, starts } = routingFiles(survey, SIGNS);
  return traceScripts(survey, [...files, ...controllers], (pass) => {
    const model = new NestModel(pass);
    const unfinished = model.tracer.trace(files, starts);
    const apps = servingApps(model);
    const facts: FactDraft[] = [];
    const doubts: Record<"global" | "path" | "unplaced", Place[]> = { global: [], path: [], unplaced: [] };

    function serve(app: App | undefined, type: ClassValue, modules: Iterable<Value>, isSure: boolean): void {
      const mark = model.decorators.markOf(type, "Controller");
      if (!mark) return;
      for (const handler of model.decorators.handlersOf(type)) {
        if (!app) doubts.unplaced.push(placeOf(mark.site));
        for (const module of modules) {
          const placed = app && place(app, module, mark, handler);
          if (!placed) continue;
          if ("unknown" in placed) doubts[placed.isGlobal ? "global" : "path"].push(placeOf(placed.unknown));
          else facts.push(...placed.facts.map((one): FactDraft => (isSure ? one : { ...one, confidence: "medium" })));
        }
      }
    }

    const attempt = (file: SourceFile, work: () => void) => finishes(work) || unfinished.push(file);
    for (const app of apps)
      for (const [type, modules] of app.controllers) attempt(type.scope.file, () => serve(app, type, modules, true));
    const listed = new Set(model.apps.flatMap((app) => [...app.controllers.keys()]));
    const inherited = new Set<ClassValue>();
    for (const type of listed)
      attempt(type.scope.file, () => {
        for (const base of model.decorators.lineageOf(type)) inherited.add(base);
      });
    for (const file of controllers) {
      attempt(file, () => {
        // No module was seen to list it. It can only be served by an app whose modules were not all traced.
        const app = nearest(apps, file);
        for (const type of classesOf(model.tracer.load(file)))
          if (!inherited.has(type))
            serve(app && !app.isWhole && app.mounts.size === 0 ? app : undefined, type, [undefined], false);
      });
    }
    const { say } = survey;
    const prefixes = [...new Set(doubts.global.map(({ path, line }) => `${path}:${line}`))].map((where) =>
      say(
        `Which prefix or version is set at ${where}? It is worked out at run time, so the NestJS routes under it are not on the map.`,
        `${where} で設定されるプレフィックスやバージョンは何ですか。実行時に決まる値のため、その下の NestJS のルートは一覧に含めていません。`,
      ),
    );
    return {
      facts,
      questions: [
        ...prefixes,
        ...askPaths(doubts.path, say),
        ...askPrefixes(doubts.unplaced, "NestJS", say),
        ...askUnfinished(unfinished, survey),
      ],
    };
  });
}

/** A script that seeds data or writes API docs makes an app too, but does not listen. */
function servingApps({ apps, strays }: NestModel): App[] {
  const serving = apps.filter((app) => app.listens || !apps.some((other) => other.listens && other.root === app.root));
  for (const { method, args, site } of strays) {
    const app = nearest(serving, site.file);
    if (app && !(method === "setGlobalPrefix" ? app.prefix : app.versioning)) configure(app, method, args, site);
  }
  return serving;
}

/** The app whose file shares the most folders with this one. */
function nearest(apps: readonly App[], { path }: SourceFile): App | undefined {
  const folders = path.split("/");
  const shared = ({ site }: App) => [...site.file.path.split("/"), ""].findIndex((part, at) => part !== folders[at]);
  return [...apps].sort((a, b) => shared(b) - shared(a))[0];
}

function classesOf(module: Value): ClassValue[] {
  return is(module, "bag") ? [...module.props.values()].map(force).filter((one) => is(one, "class")) : [];
}
