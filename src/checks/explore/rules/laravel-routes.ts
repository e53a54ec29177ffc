import { groupBy } from "../../../text/collections.js";
import { RouteList } from "../conventions/route-list.js";
import type { Found } from "../facts.js";
import { LaravelApp, rootFinder } from "../php/app.js";
import { Router } from "../php/router.js";
import type { Survey } from "../survey.js";
import { callsIn } from "../syntax/read.js";
import { nameOf } from "../syntax/syntax.js";

const LOADER = /(?:^|\/)bootstrap\/app\.php$|Provider\.php$/;
const ROUTE_FILE = /(?:^|\/)routes(?:\/.{1,500})?\.php$/i;
const USUAL = { "routes/web.php": "", "routes/api.php": "api", "app/Http/routes.php": "", "app/routes.php": "" };
/** Where Fortify and Filament are switched on. They add routes that no route file shows. */
const PACKAGES = [
  [/(?:^|\/)config\/fortify\.php$/, /['"]features['"] ?=>/],
  [/PanelProvider\.php$/, /->path\(/],
] as const;

export async function find(survey: Survey): Promise<Found> {
  const loaders = survey.files(LOADER).filter(({ text }) => /Route::|router->|withRouting|loadRoutesFrom/.test(text));
  const routeFiles = survey.files(ROUTE_FILE).filter(({ text }) => /Route::|\$router->|Volt::|require/i.test(text));
  const files = [...loaders.filter(({ text }) => /Illuminate|Laravel/.test(text)), ...routeFiles];
  const isLaravel = files.some(({ text }) => /Route::|Illuminate|Laravel/.test(text));
  if (!isLaravel) return { facts: [] };
  const parse = await survey.parser(files);
  const list = new RouteList();

  for (const [root, own] of groupBy(files, rootFinder(survey))) {
    const router = new Router(new LaravelApp(root, survey, parse), list);
    for (const file of own.filter(({ path }) => LOADER.test(path))) list.attempt(file, () => router.read(file));
    // An app that is not seen to load any of the usual files is taken to load them as a new app does.
    const usual = Object.entries(USUAL).flatMap(([path, prefix]) =>
      own.filter((file) => file.path === root + path).map((file) => ({ file, prefix })),
    );
    if (!usual.some(({ file }) => router.reached.has(file))) {
      for (const { file, prefix } of usual)
        if (!router.reached.has(file)) list.attempt(file, () => router.read(file, [prefix]));
    }
    for (const file of own.filter((one) => !router.reached.has(one))) {
      const route = callsIn(parse(file)).find(({ callee }) => /(?:^|\\)Route\.\w+$/.test(nameOf(callee)));
      if (route) list.prefixes.push({ path: file.path, line: route.line });
    }
  }
  for (const [pattern, mark] of PACKAGES) {
    for (const { path, lines } of survey.files(pattern)) {
      const line = lines.findIndex((text) => mark.test(text)) + 1;
      if (line > 0) list.foreign.push({ path, line });
    }
  }
  return list.found("Laravel", survey.say);
}
