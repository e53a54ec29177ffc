import { flatten, property, settled, standIn, textsOf } from "../js/values.js";
import { keyOf } from "../syntax/read.js";
import type { Call, Class, Expr } from "../syntax/syntax.js";
import type { Paths } from "../trace/routers.js";
import type { Tracer } from "../trace/tracer.js";
import { type ClassValue, FOREIGN, force, is, type Native, native, type Site, type Value } from "../trace/values.js";

const VERBS = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Search"];

/** One of Nest's own decorators, as it was applied. `site` is where it stands on the class or method. */
export interface Mark {
  name: string;
  argument: Value;
  site: Site;
}

export interface Handler {
  method: string;
  paths: Paths;
  version: Value;
  site: Site;
}

/** Reads decorators by their value, so an alias or a wrapper made with `applyDecorators` counts like the original. */
export class Decorators {
  readonly #marks = new Map<Value, Omit<Mark, "site">>();
  readonly #read = new Map<ClassValue, Mark[]>();
  readonly #handlers = new Map<ClassValue, Handler[]>();

  readonly common = standIn(
    {
      ...Object.fromEntries(
        [...VERBS, "Sse", "Controller", "Module", "Version"].map((name) => [name, this.#mark(name)]),
      ),
      applyDecorators: native((all) => all),
      forwardRef: native(([get], site) => this.tracer().call(get, [], site)),
      RequestMethod: { kind: "native", get: (key) => key },
      VersioningType: { kind: "native", get: (key) => key },
      // No segment is added to the path.
      VERSION_NEUTRAL: "",
    },
    FOREIGN,
  );

  readonly crud = standIn({ Crud: this.#mark("Crud") }, FOREIGN);

  constructor(readonly tracer: () => Tracer) {}

  evaluate(code: Expr, { scope }: ClassValue): Value {
    return force(this.tracer().valueIn(code, scope));
  }

  /** A class's own mark of this name, or else the one that it inherits. */
  markOf(type: ClassValue, name: string): Mark | undefined {
    for (const owner of this.lineageOf(type)) {
      const marks = this.#read.get(owner) ?? this.#marksOf(owner.code.decorators, owner);
      this.#read.set(owner, marks);
      const mark = marks.find((one) => one.name === name);
      if (mark) return mark;
    }
    return undefined;
  }

  /** A method that overrides another hides its route, even if it has none of its own. */
  handlersOf(type: ClassValue): Handler[] {
    const seen = new Set<string | undefined>();
    const read = (owner: ClassValue) =>
      owner.code.members.flatMap((member): Handler[] => {
        if (member.value.type !== "function" || seen.has(keyOf(member) ?? "")) return [];
        seen.add(keyOf(member));
        const marks = this.#marksOf(member.decorators, owner);
        // Decorators are applied from the bottom up, so of two the upper one stays.
        const route = marks.find(({ name }) => name === "Sse" || VERBS.includes(name));
        if (!route) return [];
        const version = marks.find(({ name }) => name === "Version")?.argument;
        const method = route.name === "Sse" ? "GET" : route.name.toUpperCase();
        return [{ method, paths: pathsOf(route.argument), version, site: route.site }];
      });
    const handlers = this.#handlers.get(type) ?? [
      ...this.lineageOf(type).flatMap(read),
      ...crudHandlers(this.markOf(type, "Crud")),
    ];
    this.#handlers.set(type, handlers);
    return handlers;
  }

  /** The class, then those that it extends. */
  lineageOf(type: ClassValue): ClassValue[] {
    const found = new Map<Class, ClassValue>();
    for (let next: Value = type; is(next, "class") && !found.has(next.code); ) {
      found.set(next.code, next);
      next = next.code.parent && this.evaluate(next.code.parent, next);
    }
    return [...found.values()];
  }

  #mark(name: string): Native {
    return native(([argument]) => {
      const decorator = native(() => FOREIGN);
      this.#marks.set(decorator, { name, argument: settled(argument) });
      return decorator;
    });
  }

  #marksOf(decorators: readonly Call[] = [], owner: ClassValue): Mark[] {
    return decorators.flatMap((call) => {
      // Most decorators come from other packages, and their arguments lead into all the rest of the code.
      if (is(this.evaluate(call.callee, owner), "foreign")) return [];
      return flatten([this.evaluate(call, owner)]).flatMap((value) => {
        const mark = this.#marks.get(value);
        return mark ? { ...mark, site: { file: owner.scope.file, call } } : [];
      });
    });
  }
}

/** What `@Controller` or `@Get` was given: nothing, paths, or options that hold them. */
export function pathsOf(argument: Value): Paths {
  return textsOf((is(argument, "bag") ? property(argument, "path") : argument) ?? "");
}

const CRUD = [
  ["getManyBase", "GET", ""],
  ["getOneBase", "GET", ":id"],
  ["createOneBase", "POST", ""],
  ["createManyBase", "POST", "bulk"],
  ["updateOneBase", "PATCH", ":id"],
  ["replaceOneBase", "PUT", ":id"],
  ["deleteOneBase", "DELETE", ":id"],
] as const;

/** The routes that `@Crud` adds. */
function crudHandlers(mark: Mark | undefined): Handler[] {
  if (!mark) return [];
  const names = (key: string) => textsOf(property(property(mark.argument, "routes"), key) ?? []);
  const [only, exclude] = [names("only"), names("exclude")];
  return CRUD.filter(([name]) => (only?.length ? only.includes(name) : !exclude?.includes(name))).map(
    ([, method, path]) => ({ method, paths: only && exclude && [path], version: undefined, site: mark.site }),
  );
}
