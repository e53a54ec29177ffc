import type { Found } from "../facts.js";
import { classOf, type PyClass } from "../python/classes.js";
import { argOf, type Made, stringsOf } from "../python/outside.js";
import { Program, pythonFiles } from "../python/program.js";
import { appAt, listedMethods, pathsOf, Routing, VERBS } from "../python/routing.js";
import { runWiring } from "../python/wiring.js";
import type { Survey } from "../survey.js";
import type { Router } from "../trace/routers.js";
import { force, UNKNOWN, type Value } from "../trace/values.js";

const APPS = "Flask|APIFlask|Quart";
const WIRING = `${APPS}|(?:API)?Blueprint|Api|register_blueprint|add_url_rule|add_resource|add_namespace`;
const ROUTE = `${VERBS.join("|")}|route|resource`;
const MATTERS = new RegExp(`\\b(?:${WIRING})\\b|@[\\w.]{1,100}\\.(?:${ROUTE})\\(`);

export async function find(survey: Survey): Promise<Found> {
  const files = pythonFiles(survey, "flask\\w*|apiflask|quart", MATTERS).filter(
    ({ text }) => !/^from fastapi import/m.test(text) || /flask/i.test(text),
  );
  if (files.length === 0) return { facts: [] };
  const program = new Program(survey, await survey.parser(files));
  const routes = new RegExp(`^(?:${ROUTE})$`);
  const routing = new Routing(runWiring(program, files, new RegExp(`^(?:${WIRING}|init_app)$`), routes), isApp);
  mountAll(routing);

  const add = (call: Made, router: Router | undefined, rule: Value, methods: string[] | undefined) => {
    const paths = methods && pathsOf(rule ?? UNKNOWN);
    for (const method of listedMethods(methods ?? ["get"]))
      routing.routes.push({ router, method, paths, site: call.site });
  };
  const addResource = (call: Made, router: Router | undefined, type: PyClass | undefined, urls: Value[]) => {
    const rules = urls.map(force);
    const only = stringsOf(argOf(call, "methods"))?.map((method) => method.toLowerCase());
    for (const rule of rules) {
      const served = type && methodsOf(type).filter((method) => fits(type, method, rule, rules));
      add(call, router, rule, served?.filter((method) => only?.includes(method) ?? true) ?? only);
    }
  };
  routing.each(routes, (call, router) => {
    const [type] = call.targets.flatMap((target) => classOf(target) ?? []);
    if (type) return addResource(call, router, type, call.args);
    const methods = VERBS.includes(call.word) ? [call.word] : stringsOf(argOf(call, "methods") ?? ["get"]);
    add(call, router, argOf(call, "rule", 0), methods);
  });
  routing.each(/^add_resource$/, (call, router) =>
    addResource(call, router, classOf(call.args[0]), call.args.slice(1)),
  );
  routing.each(/^add_url_rule$/, (call, router) => {
    const view = argOf(call, "view_func", 2);
    const type = viewClass(program, view);
    const methods = stringsOf(argOf(call, "methods") ?? (type ? methodsOf(type) : ["get"]));
    // Without a view, the rule only gives another name to a path that is served already.
    if (view !== undefined)
      add(call, router, argOf(call, "rule", 0), type && methods?.length === 0 ? ["get"] : methods);
  });
  return routing.place("Flask");
}

function isApp({ path, word, keys }: Made): boolean | undefined {
  if (new RegExp(`^(?:${APPS})$`).test(word)) return true;
  if (!/^(?:flask|apiflask|quart)/.test(path)) return undefined;
  return /^(?:(?:API)?Blueprint|Api|Namespace)$/.test(word) || keys === "namespace" ? false : undefined;
}

/** A prefix that is given on registering takes the place of the blueprint's or namespace's own. */
function mountAll(routing: Routing): void {
  const { program } = routing;
  const mount = (child: Made | undefined, parent: Router | undefined, call: Made, given?: Value) => {
    const own = child && ownPrefix(child);
    const site = given === undefined && own && child ? child.site : call.site;
    routing.routerOf(child)?.mounts.push({ parent, paths: pathsOf(given ?? own), site });
  };
  const attach = (api: Made | undefined, call: Made) => {
    const app = argOf(call, "app", 0);
    if (api?.word !== "Api" || app === undefined) return;
    // An Api goes on a blueprint or on the app, and one that cannot be traced is an app that was handed in.
    mount(api, routing.routerOf(program.madeOf(app)) ?? appAt(call), call);
  };
  for (const call of program.made) program.attempt(call.site.file, () => attach(call, call));
  routing.each(/^init_app$/, (call, _router, owner) => attach(owner, call));
  routing.each(/^namespace$/, (call, parent) => mount(call, parent, call));
  routing.each(/^(?:register_blueprint|add_namespace)$/, (call, parent) => {
    const given = call.word === "add_namespace" ? argOf(call, "path", 1) : argOf(call, "url_prefix");
    mount(program.madeOf(argOf(call, "blueprint", 0)), parent, call, given);
  });
}

function ownPrefix(made: Made): Value {
  if (made.word === "Api") return argOf(made, "prefix", made.path.startsWith("flask_restful") ? 1 : -1);
  if (/^namespace$/i.test(made.word)) return argOf(made, "path", 2) ?? argOf(made, "name", 0);
  return argOf(made, "url_prefix", 5);
}

/** The class behind `View.as_view()`, also inside a package's decorators. */
function viewClass(program: Program, view: Value, depth = 0): PyClass | undefined {
  const made = program.madeOf(view);
  if (!made || depth > 5) return undefined;
  return made.word === "as_view" ? classOf(made.of) : viewClass(program, made.args[0], depth + 1);
}

function methodsOf(type: PyClass): string[] {
  return (
    stringsOf(type.attribute("methods"))?.map((one) => one.toLowerCase()) ?? VERBS.filter((verb) => type.find(verb))
  );
}

/** A resource with several paths serves a method only at those whose parameters the method can take. */
function fits(type: PyClass, method: string, rule: Value, rules: Value[]): boolean {
  const code = type.find(method)?.value;
  if (rules.length < 2 || code?.type !== "function") return true;
  const namesIn = (one: Value) => (typeof one === "string" && one.match(/\w{1,100}(?=>)/g)) || [];
  const [given, possible]: [string[], string[]] = [namesIn(rule), rules.flatMap(namesIn)];
  return (
    given.every((name) => code.bindings.some((one) => one.name === name || one.isRest)) &&
    code.bindings.every(({ name, fallback }) => fallback || given.includes(name) || !possible.includes(name))
  );
}
