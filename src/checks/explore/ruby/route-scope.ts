import type { Evidence } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { type Constants, type Options, optionsOf, segmentOf, textsOf } from "../conventions/constants.js";
import { singular } from "../conventions/inflect.js";
import { literalOf } from "../syntax/read.js";
import type { Entry } from "../syntax/syntax.js";

/** Where in a Rails route file a statement stands, and how each kind of block changes that. */
export interface Scope {
  readonly file: SourceFile;
  readonly known: Constants;
  /** A part that is not known is undefined. */
  readonly path: Path;
  readonly shallowPath: Path;
  readonly isShallow?: boolean;
  readonly level?: "resources" | "resource" | "nested" | Place;
  readonly resource?: Resource;
  readonly pathNames: Options;
  /** What an enclosing `scope` says of `only`, `except` and `via`. */
  readonly defaults: Options;
  /** From `with_options`. */
  readonly inherited?: readonly Entry[];
  readonly evidence: readonly Evidence[];
}

export type Path = readonly (string | undefined)[];
export type Place = "member" | "collection" | "new";

interface Resource {
  readonly path?: string;
  readonly param: string;
  readonly nestedParam: string;
  readonly isSingle: boolean;
}

export function pathName({ pathNames }: Pick<Scope, "pathNames">, name: string, fallback = name): string {
  return segmentOf(pathNames.get(name)) ?? fallback;
}

/** `scope` and `namespace`, and the options of a resource that are really those of a scope around it. */
export function scoped(scope: Scope, path: Path, options: Options): Scope {
  const own = options.has("shallow_path") ? [segmentOf(options.get("shallow_path"))] : undefined;
  const kept = [...options].filter(([key]) => key === "only" || key === "except" || key === "via");
  return {
    ...scope,
    path: [...scope.path, ...path],
    shallowPath: [...scope.shallowPath, ...(own ?? (scope.level === "nested" ? [] : path))],
    isShallow: options.has("shallow") ? literalOf(options.get("shallow")) === "true" : scope.isShallow,
    pathNames: new Map([...scope.pathNames, ...optionsOf(options.get("path_names"))]),
    defaults: new Map([...scope.defaults, ...kept]),
  };
}

export function withinResource(outer: Scope, name: string | undefined, isSingle: boolean, options: Options): Scope {
  const around = new Map([...options].filter(([key]) => key !== "only" && key !== "except"));
  const scope = scoped(nested(outer), [], around);
  const param = literalOf(options.get("param")) ?? "id";
  const nestedParam = `${singular(literalOf(options.get("as")) ?? name ?? "")}_${param}`.replace(/\W/g, "_");
  const path = options.has("path") && literalOf(options.get("path")) !== "null" ? literalOf(options.get("path")) : name;
  return { ...scope, level: isSingle ? "resource" : "resources", resource: { path, param, nestedParam, isSingle } };
}

/** Directly inside a resource, anything else stands below one of its members. */
export function nested(scope: Scope): Scope {
  const { resource, level } = scope;
  if (!resource || (level !== "resources" && level !== "resource")) return scope;
  return { ...scope, level: "nested", path: memberPath(scope, resource, resource.nestedParam) };
}

export function placed(scope: Scope, place: Place): Scope {
  const { resource } = scope;
  if (!resource) return scope;
  const collection = [...scope.path, resource.path, ...(place === "new" ? [pathName(scope, "new")] : [])];
  return {
    ...scope,
    level: place,
    path: place === "member" ? memberPath(scope, resource, resource.param) : collection,
  };
}

function memberPath(scope: Scope, { path, isSingle }: Resource, param: string): Path {
  return isSingle ? [...scope.path, path] : [...(scope.isShallow ? scope.shallowPath : scope.path), path, `:${param}`];
}

const ACTIONS: [action: string, method: string, place: Place][] = [
  ["index", "get", "collection"],
  ["create", "post", "collection"],
  ["new", "get", "new"],
  ["edit", "get", "member"],
  ["show", "get", "member"],
  ["update", "patch", "member"],
  ["update", "put", "member"],
  ["destroy", "delete", "member"],
];

/** The routes that the resource of this scope stands for. */
export function resourceRoutes(scope: Scope, own: Options, isApi: boolean): { method: string; path: Path }[] {
  const options = own.has("only") || own.has("except") ? own : scope.defaults;
  const [only, except] = [options.get("only"), options.get("except")];
  const isKnown = [only, except].every((list) => !list || list.type === "array" || list.type === "text");
  if (!isKnown) return [{ method: "get", path: [undefined] }];
  return ACTIONS.filter(([action]) => (only ? textsOf(only).includes(action) : !isApi || !/new|edit/.test(action)))
    .filter(([action]) => !textsOf(except).includes(action) && !(action === "index" && scope.resource?.isSingle))
    .map(([action, method, place]) => ({
      method,
      path: [...placed(scope, place).path, action === "edit" ? pathName(scope, "edit") : ""],
    }));
}

const MAX_FORMS = 16;

/** `photos(/:id)` is served with and without its optional part. The format suffix is no part of a path. */
export function formsOf(path: string): string[] {
  let forms = [path.replaceAll("(.:format)", "")];
  for (let round = 0; round < MAX_FORMS; round++) {
    const next = forms.flatMap((form) => {
      const match = /\(([^()]*)\)/.exec(form);
      if (!match) return form;
      const [before, after] = [form.slice(0, match.index), form.slice(match.index + match[0].length)];
      return [before + after, before + match[1] + after];
    });
    forms = [...new Set(next)].slice(0, MAX_FORMS);
  }
  return forms;
}
