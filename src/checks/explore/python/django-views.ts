import { callsIn, itemsOf, lastName, literalOf } from "../syntax/read.js";
import { nameOf } from "../syntax/syntax.js";
import { type Closure, force, is, type Value } from "../trace/values.js";
import { classOf, type PyClass } from "./classes.js";
import { bodyMethods } from "./function-views.js";
import { argOf, outsideOf, stringsOf, wordOf } from "./outside.js";
import type { Program } from "./program.js";
import { VERBS } from "./routing.js";

/** Which methods a Django view serves. */

/** The views of Django, REST framework and their usual companions, by the methods that they are written for. */
const VIEWS: [name: RegExp, methods: string[]][] = [
  [/^(?:Base)?(?:Template|Redirect|List|Detail|DateDetail|ArchiveIndex|\w+Archive|Filter|SingleTable)View$/, ["get"]],
  [/^(?:Base|Process)?(?:Form|Create|Update|Delete)View$/, ["get", "post"]],
  [/^Password(?:ChangeDone|ResetDone|ResetComplete)View$|^password_\w+_(?:done|complete)$/, ["get"]],
  [/^(?:Login|PasswordChange|PasswordReset|PasswordResetConfirm)View$|^(?:login|password_\w+)$/, ["get", "post"]],
  [/^(?:Logout|Token\w+|SocialLogin|Register)View$|^ObtainAuthToken$|^(?:obtain|refresh|verify)_\w+_token$/, ["post"]],
  [
    /^Spectacular\w+View$|^(?:Feed|JavaScriptCatalog|serve|sitemap|logout|with_ui|without_ui|get_schema_view)$/,
    ["get"],
  ],
  [/^(?:\w*GraphQLView)$/, ["get", "post"]],
  [/^set_language$/, ["post"]],
];
const GENERIC = { List: ["get"], Retrieve: ["get"], Create: ["post"], Update: ["put", "patch"], Destroy: ["delete"] };
const REQUIRED: Record<string, string[]> = { require_GET: ["get"], require_safe: ["get"], require_POST: ["post"] };
const MAX_WRAPPERS = 8;

/** `undefined` if the view is not known. */
export function viewMethods(program: Program, value: Value, depth = 0): string[] | undefined {
  const view = force(value);
  if (depth > MAX_WRAPPERS) return undefined;
  if (is(view, "closure")) return closureMethods(program, view, depth);
  const made = program.madeOf(view);
  if (!made) return ofPackage(outsideOf(view)?.path ?? "");
  if (made.word === "as_view") {
    const actions = argOf(made, "actions", 0);
    if (is(actions, "bag")) return [...actions.props.keys()];
    const type = classOf(made.of);
    const methods = type ? classMethods(program, type) : ofPackage(made.path.slice(0, -".as_view".length));
    const only = stringsOf(argOf(made, "http_method_names"));
    return methods?.filter((method) => only?.includes(method) ?? true);
  }
  const required = Object.hasOwn(REQUIRED, made.word) ? REQUIRED[made.word] : undefined;
  return required ?? ofPackage(made.path) ?? viewMethods(program, made.args[0], depth + 1);
}

function ofPackage(path: string): string[] | undefined {
  const word = wordOf(path);
  if (/^(?:dj_)?rest_auth\.|^knox\./.test(path)) return word === "UserDetailsView" ? ["get", "put", "patch"] : ["post"];
  if (path.startsWith("django.views.defaults.")) return ["get"];
  const parts = /^((?:List|Retrieve|Create|Update|Destroy){1,3})APIView$/.exec(word)?.[1];
  if (parts) return Object.entries(GENERIC).flatMap(([part, methods]) => (parts.includes(part) ? methods : []));
  return VIEWS.find(([name]) => name.test(word))?.[1];
}

function classMethods(program: Program, type: PyClass): string[] | undefined {
  const inherited = type.outsiders.flatMap(({ path }) => ofPackage(path) ?? []);
  const methods = VERBS.filter((verb) => type.find(verb) || inherited.includes(verb));
  if (methods.length > 0) return allowedBy(type, methods);
  const dispatch = type.get("dispatch");
  return (
    stringsOf(type.attribute("http_method_names")) ??
    (is(dispatch, "closure") ? bodyMethods(program, dispatch) : undefined)
  );
}

export function allowedBy(type: PyClass, methods: string[]): string[] {
  const only = stringsOf(type.attribute("http_method_names"));
  return methods.filter((method) => only?.includes(method.toLowerCase()) ?? true);
}

function closureMethods(program: Program, { code, scope }: Closure, depth: number): string[] | undefined {
  for (const call of code.decorators ?? []) {
    const name = lastName(call);
    if (Object.hasOwn(REQUIRED, name)) return REQUIRED[name];
    const named = call.args.flatMap(itemsOf).map((arg) => literalOf(arg) ?? "");
    // A project's own guard, such as `@allow("GET", "POST")`.
    if (named.length > 0 && named.every((one) => /^(?:GET|POST|PUT|PATCH|DELETE)$/.test(one))) return named;
    if (name !== "api_view" && name !== "require_http_methods") continue;
    const list = call.args[0] ?? call.named?.[0]?.value;
    return list ? stringsOf(program.tracer.valueIn(list, scope)) : ["get"];
  }
  // The wrapper that a decorator of the project returns: the view is the decorator's argument.
  const called = new Set(callsIn([code.body]).map(({ callee }) => nameOf(callee)));
  const wrapped = scope.outer && [...scope.names].find(([name]) => called.has(name));
  return wrapped ? viewMethods(program, wrapped[1], depth + 1) : bodyMethods(program, { code, scope });
}
