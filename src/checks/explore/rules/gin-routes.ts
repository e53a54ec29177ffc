import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import { finishes } from "../budget.js";
import type { Found } from "../facts.js";
import { GIN, GinModel, isHandler } from "../go/gin.js";
import { GoPackages, packageOf } from "../go/packages.js";
import { GoProgram } from "../go/program.js";
import { readSettings, settingKey } from "../settings.js";
import type { Survey } from "../survey.js";
import { placeRoutes } from "../trace/routers.js";
import { force, native, UNKNOWN, type Value } from "../trace/values.js";

const ROUTING =
  /\bgin\.(?:New|Default|Engine|RouterGroup|IRouter|IRoutes)\b|\.(?:GET|POST|PUT|PATCH|DELETE|Any|Group)\(/;

export async function find(survey: Survey): Promise<Found> {
  const all = survey.files(/\.go$/);
  if (!all.some(({ text }) => text.includes(`"${GIN}"`))) return { facts: [] };
  const roots = all.filter(({ text }) => ROUTING.test(text));
  const packages = new GoPackages(survey, await survey.parser(roots));
  const files = wiringFiles(all, roots, packages);
  const model = new GinModel();
  const setting = settingsOf(survey);
  const getString = native(([key]) => (typeof key === "string" ? (setting(key) ?? UNKNOWN) : UNKNOWN));
  const viper: Value = { kind: "native", get: (name) => (name === "GetString" ? getString : UNKNOWN) };
  const program = new GoProgram(packages, {
    imported: (path) => (path === GIN ? model.gin : path === "github.com/spf13/viper" ? viper : undefined),
    ofType: (path, name, site) => (path === GIN ? model.ofType(name, site) : undefined),
    setting,
    isBeside: isHandler,
    onUntraced: (method, args, site) => model.untraced(method, args, site),
  });
  const unfinished = program.tracer.trace(files, files);
  if (!finishes(() => dispatch(model, program, roots))) unfinished.push(...model.handed.map(({ site }) => site.file));
  for (const file of roots) if (file.text.includes(GIN)) model.addMissed(file, packages.parse(file));
  return placeRoutes({ framework: "Gin", routes: model.routes, routers: model.routers.values(), unfinished }, survey);
}

/** The files that route, and those that may hand them a router. Programs come last, as Go runs `init` before `main`. */
function wiringFiles(all: readonly SourceFile[], roots: readonly SourceFile[], packages: GoPackages): SourceFile[] {
  const folders = new Set(roots.map(packageOf));
  const routing = new Set(roots);
  const leads = (file: SourceFile) =>
    folders.has(packageOf(file)) ||
    [...file.text.matchAll(/^(?:import)?[ \t]{1,20}(?:[\w.]{1,100} )?"([^"\n]{1,300})"\s{0,20}?$/gm)].some(
      ([, path = ""]) => folders.has(packages.resolve(path, file) ?? ""),
    );
  const isMain = ({ text }: SourceFile) => Number(/^func main\(/m.test(text));
  const wires = (file: SourceFile) => isMain(file) || /^func init\(|Rout|Regist|Engine/m.test(file.text);
  return all.filter((file) => routing.has(file) || (wires(file) && leads(file))).sort((a, b) => isMain(a) - isMain(b));
}

/**
 * A router that is handed to an interface reaches the methods of that name that got none otherwise. If the name is used
 * with several routers, which goes where is not known.
 */
function dispatch(model: GinModel, program: GoProgram, roots: readonly SourceFile[]): void {
  const methods = roots.flatMap((file) => program.packages.declarationsIn(file));
  for (const [name, calls] of groupBy(model.handed, ({ method }) => method)) {
    const routerOf = (arg: Value) => model.routers.get(force(arg)) ?? [];
    const sites = calls.map(({ args }) =>
      args.flatMap(routerOf).map(({ site }) => `${site.file.path}:${site.call.line}`),
    );
    if (new Set(sites.map(String)).size > 1) continue;
    for (const method of methods.filter(({ binding }) => binding.name.endsWith(`.${name}`))) {
      if (program.isCalled(method)) continue;
      for (const { args, site } of calls) program.call(method, [UNKNOWN, ...args], site);
    }
  }
}

/** A setting counts only if each configuration file that has it agrees. */
function settingsOf(survey: Survey): (key: string) => string | undefined {
  let documents: ReturnType<typeof readSettings> | undefined;
  return (key) => {
    documents ??= survey
      .files(/(?:^|\/)(?:conf|setting)[^\n]{0,100}\.ya?ml$/)
      .flatMap((file) => readSettings(file, survey.repo));
    const values = new Set(documents.flatMap((one) => one.get(settingKey(key))?.value ?? []));
    const [value] = values;
    return values.size === 1 && !value?.includes("$") ? value : undefined;
  };
}
