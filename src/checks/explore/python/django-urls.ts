import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { endpoint, type Place } from "../routes.js";
import { citeSite, placeOf } from "../trace/sites.js";
import { force, is, member, type Site, type Value } from "../trace/values.js";
import { classOf } from "./classes.js";
import { fromPattern } from "./django-paths.js";
import { viewMethods } from "./django-views.js";
import { argOf, type Made, outsideOf } from "./outside.js";
import type { Program } from "./program.js";
import { listedMethods } from "./routing.js";
import { actionsOf, lookupOf } from "./viewsets.js";

/** Lists that include each other many times over are a maze, not an API. */
const MAX_VISITS = 100_000;
const MAX_DEPTH = 60;

interface Prefix {
  /** `undefined` below a prefix that is asked about. */
  path: string | undefined;
  evidence: Evidence[];
  /** The lists that lead here, so that one which includes itself ends. */
  via: Value[];
}

/** Walks Django's tree of URL patterns. */
export class Urls {
  readonly facts: FactDraft[] = [];
  readonly unnamed: Place[] = [];
  readonly unknown: Place[] = [];
  readonly reached = new Set<SourceFile>();
  #visits = 0;

  constructor(readonly program: Program) {}

  /** Takes whatever `include` takes: a module, a list of patterns, a router's `urls`, or a tuple that starts with one. */
  visit(item: Value, outer: Prefix): void {
    const value = force(item);
    if (++this.#visits > MAX_VISITS || outer.via.length > MAX_DEPTH) throw new RangeError("too many patterns");
    if (outer.via.includes(value)) return;
    const prefix = { ...outer, via: [...outer.via, value] };
    const made = this.program.madeOf(value);
    const outside = outsideOf(value);
    if (Array.isArray(value)) for (const one of value) this.visit(one, prefix);
    else if (made && isPattern(made)) this.#pattern(made, prefix);
    else if (made?.keys === "get_urls") this.#router(made.of, prefix);
    else if (made?.word === "include") this.#include(made, prefix);
    // Such as `i18n_patterns` and `format_suffix_patterns`, which pass on what they are given.
    else if (made) this.visit(/patterns$/.test(made.word) ? made.args : undefined, prefix);
    else if (outside) this.#router(outside.keys === "urls" ? outside.of : undefined, prefix);
    else if (is(value, "native")) this.visit(member(value, "urlpatterns"), prefix);
  }

  #include(made: Made, prefix: Prefix): void {
    const given = argOf(made, "arg", 0);
    const isTuple = Array.isArray(given) && typeof force(given[1]) === "string";
    const target = isTuple ? force(given[0]) : given;
    if (is(target, "unknown")) this.unnamed.push(placeOf(made.site));
    this.visit(typeof target === "string" ? this.program.imported(made.site.file, target) : target, prefix);
  }

  #pattern(made: Made, outer: Prefix): void {
    const { site } = made;
    this.reached.add(site.file);
    const route = argOf(made, "route", 0) ?? argOf(made, "regex");
    const view = argOf(made, "view", 1);
    if (outsideOf(view)?.path.startsWith("django.contrib.admin")) return;
    const own = typeof route !== "string" ? undefined : made.word === "path" ? route : fromPattern(route);
    if (own === undefined) this.unnamed.push(placeOf(site));
    const path = outer.path === undefined || own === undefined ? undefined : outer.path + own;
    const line = citeSite(site);
    if (Array.isArray(view) || this.program.madeOf(view)?.word === "include" || outsideOf(view)?.keys === "urls") {
      this.visit(view, { ...outer, path, evidence: own ? [line, ...outer.evidence] : outer.evidence });
      return;
    }
    if (path === undefined) return;
    const methods = viewMethods(this.program, typeof view === "string" ? this.#named(view, site) : view);
    if (!methods) this.unknown.push(placeOf(site));
    this.#add(methods ?? [], path, [line, ...outer.evidence]);
  }

  /** Before Django 1.10 a view could be named by a string. */
  #named(view: string, { file }: Site): Value {
    const dot = view.lastIndexOf(".");
    return member(this.program.imported(file, dot < 0 ? ".views" : view.slice(0, dot)), view.slice(dot + 1));
  }

  #router(router: Value, outer: Prefix): void {
    const { program } = this;
    const made = program.madeOf(router);
    if (outer.path === undefined || !made || !/Router$/.test(made.word) || outer.via.includes(force(router))) return;
    const prefix = { ...outer, via: [...outer.via, force(router)] };
    const above = this.#above(made);
    for (const call of this.#callsOn(made)) {
      if (call.keys === "registry.extend") this.#router(outsideOf(call.args[0])?.of, prefix);
      if (call.keys !== "register") continue;
      const [given, type] = [argOf(call, "prefix", 0), classOf(argOf(call, "viewset", 1))];
      const own = typeof given === "string" ? fromPattern(given) : undefined;
      if (!type) this.unknown.push(placeOf(call.site));
      for (const { path, methods, evidence } of type ? actionsOf(program, type) : []) {
        const cited = [citeSite(call.site), ...evidence, ...prefix.evidence];
        if (above === undefined || own === undefined || path === undefined) this.unnamed.push(placeOf(call.site));
        else this.#add(methods, `${prefix.path}${above}${own}${path}`, cited);
      }
    }
  }

  /** A router of drf-nested-routers lies below one of its parent's viewsets. */
  #above(router: Made, depth = 0): string | undefined {
    if (!router.word.startsWith("Nested")) return "";
    const parent = this.program.madeOf(argOf(router, "parent_router", 0));
    const [prefix, lookup = "nested_1"] = [argOf(router, "parent_prefix", 1), argOf(router, "lookup")];
    const outer = parent && depth < MAX_DEPTH ? this.#above(parent, depth + 1) : undefined;
    if (!parent || outer === undefined || typeof prefix !== "string" || typeof lookup !== "string") return undefined;
    const registered = this.#callsOn(parent).find((call) => argOf(call, "prefix", 0) === prefix);
    return `${outer}${prefix}/<${lookup}_${lookupOf(registered && classOf(argOf(registered, "viewset", 1)))}>/`;
  }

  #callsOn(router: Made): Made[] {
    return this.program.made.filter(({ of }) => of && this.program.madeOf(of) === router);
  }

  #add(methods: string[], path: string, evidence: Evidence[]): void {
    this.facts.push(...listedMethods(methods).map((method) => endpoint(method, [path], ...evidence)));
  }
}

export function isPattern({ path }: Made): boolean {
  return /^django\.(?:conf\.)?urls\.(?:\w+\.)?(?:path|re_path|url)$/.test(path);
}
