import { callsIn, lastName, literalOf } from "../syntax/read.js";
import { type Call, type Expr, nameOf, walk } from "../syntax/syntax.js";
import { type Closure, force, is } from "../trace/values.js";
import type { Program } from "./program.js";

const REQUEST = /^(?:this\.)?req\w*$/;
const REFUSAL = /^(?:4\d\d|false)$|error|invalid|fail|allowed|only|must/i;

/** Django hands a function every method, so these are the ones that its body is written for. */
export function bodyMethods(program: Program, view: Pick<Closure, "code" | "scope">): string[] {
  const { body } = view.code;
  const own = readBody(walk([body]));
  const helpers = callsIn([body]).flatMap((call) => helperOf(program, view, call)?.code.body ?? []);
  const all = readBody(walk([body, ...helpers]));
  // Helpers speak for a view only where it says nothing itself, as they may serve other views too.
  const { tested, readsForm, refuses } = own.tested.length > 0 || own.readsForm || own.showsPage ? own : all;
  const methods = tested.length > 0 ? tested : [readsForm ? "post" : "get"];
  const servesRest = all.showsPage || answersOthers(view);
  return servesRest && !refuses ? ["get", ...methods] : methods;
}

/** Whether a test for one method is followed by a real answer for the others, in an `else` or at the end. */
function answersOthers({ code: { body }, scope }: Pick<Closure, "code" | "scope">): boolean {
  const statements = body.type === "other" ? body.parts : [];
  const isTest = (node: Expr | undefined) => node?.type === "compare" && isMethod(node.subject);
  const isBranch = (node: Expr) => node.type === "other" && isTest(node.parts[0]);
  const branch = [body, ...statements].find(isBranch);
  const [test, , ...clauses] = branch?.type === "other" ? branch.parts : [];
  if (!branch || test?.type !== "compare" || scope.file.lines[test.line - 1]?.includes("!=")) return false;
  const after = branch === body ? [] : statements.slice(statements.indexOf(branch) + 1);
  const rest = walk([...clauses, ...after].filter((node) => !isBranch(node)));
  const isRefusal = (node: Expr) =>
    node.type === "call"
      ? /redirect|error|forbidden|badrequest|404/i.test(lastName(node))
      : REFUSAL.test(literalOf(node) ?? "");
  return rest.some(({ type }) => type === "return") && !rest.some(isRefusal);
}

function isMethod(subject: Expr): boolean {
  return /\.method(?:\.\w+\(\))?$/.test(nameOf(subject));
}

/** A function of the project that the request is passed to. */
function helperOf(program: Program, { scope }: Pick<Closure, "scope">, { callee, args }: Call): Closure | undefined {
  if (callee.type !== "name" || !args.some((arg) => REQUEST.test(nameOf(arg)))) return undefined;
  const helper = force(program.tracer.valueIn(callee, scope));
  return is(helper, "closure") ? helper : undefined;
}

function readBody(nodes: Expr[]) {
  const called = nodes.flatMap((node) => (node.type === "call" ? lastName(node) : []));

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
