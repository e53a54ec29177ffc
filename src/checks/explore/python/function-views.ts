import { callsIn, lastName } from "../syntax/read.js";
import { type Call, type Expr, nameOf, walk } from "../syntax/syntax.js";
import { type Closure, force, is } from "../trace/values.js";
import type { Program } from "./program.js";

const REQUEST = /^(?:this\.)?req\w*$/;

/** Django hands a function every method, so these are the ones that its body is written for. */
export function bodyMethods(program: Program, view: Pick<Closure, "code" | "scope">): string[] {
  const { body } = view.code;
  const last = body.type === "other" ? body.parts.at(-1) : body;
  const handedOn =
    last?.type === "return" && last.value.type === "call" ? helperOf(program, view, last.value) : undefined;
  const own = readBody(walk([body]));
  const helpers = callsIn([body]).flatMap((call) => helperOf(program, view, call)?.code.body ?? []);
  const all = readBody(walk([body, ...helpers]));
  // Helpers speak for a view only where it says nothing itself, as they may serve other views too.
  const { tested, readsForm, refuses } = own.tested.length > 0 || own.readsForm || own.showsPage ? own : all;
  const methods = tested.length > 0 ? tested : [readsForm ? "post" : "get"];
  const servesRest = all.showsPage || (own.tested.length > 0 && handedOn !== undefined);
  return servesRest && !refuses ? ["get", ...methods] : methods;
}

/** A function of the project that the request is passed to. */
function helperOf(program: Program, { scope }: Pick<Closure, "scope">, { callee, args }: Call): Closure | undefined {
  if (callee.type !== "name" || !args.some((arg) => REQUEST.test(nameOf(arg)))) return undefined;
  const helper = force(program.tracer.valueIn(callee, scope));
  return is(helper, "closure") ? helper : undefined;
}

function readBody(nodes: Expr[]) {
  const called = nodes.flatMap((node) => (node.type === "call" ? lastName(node) : []));
  const isMethod = (subject: Expr) => /\.method(?:\.\w+\(\))?$/.test(nameOf(subject));
  return {
    tested: nodes.flatMap((node) => (node.type === "compare" && isMethod(node.subject) ? node.text.toLowerCase() : [])),
    readsForm: nodes.some(
      (node) =>
        node.type === "member" && /^(?:POST|FILES|body)$/.test(lastName(node)) && REQUEST.test(nameOf(node.object)),
    ),
    refuses:
      called.includes("HttpResponseNotAllowed") || nodes.some((node) => node.type === "literal" && node.text === "405"),
    showsPage: called.some((name) => /^(?:render|render_to_response|TemplateResponse)$/.test(name)),
  };
}
