import type { SourceFile } from "../../../repo/cite.js";
import { callsIn, lastName } from "../syntax/read.js";
import { type Class, type Expr, type Fn, walk } from "../syntax/syntax.js";
import { force, is, member, UNKNOWN, type Value } from "../trace/values.js";
import type { PyClass } from "./classes.js";
import { topLevel } from "./modules.js";
import { type Program, sourcesOf } from "./program.js";

/** How many files may stand between the one that has the routers and the one that puts them on the app. */
const MAX_HOPS = 3;

/**
 * Runs the files that wire an app together, those that call into them, and then the code that nothing was seen to call,
 * such as a factory. Code wires if it makes a call that `calls` names, or uses a decorator that `decorators` names.
 */
export function runWiring(program: Program, first: readonly SourceFile[], calls: RegExp, decorators: RegExp): Program {
  const helpers = new Set<string>();
  const wires = (code: Fn | Class) =>
    walk(code.type === "function" ? [code.body] : []).some((node) => {
      if (node.type === "call") return calls.test(lastName(node)) || helpers.has(lastName(node));
      return "decorators" in node && node.decorators?.some((call) => decorators.test(lastName(call)));
    });
  const functionsOf = (file: SourceFile) =>
    topLevel(program.parse(file)).flatMap((node) =>
      node.type === "declare" && node.value?.type === "function" && node.bindings[0] && wires(node.value)
        ? { name: node.bindings[0].name, code: node.value }
        : [],
    );

  const files = new Set(first);
  for (let [hop, next] = [0, first]; hop < MAX_HOPS && next.length > 0; hop++) {
    // Only a function with parameters can depend on its caller.
    const names = new Set(
      next.flatMap(functionsOf).flatMap(({ name, code }) => (code.bindings.length > 0 ? name : [])),
    );
    const isCaller = ({ text }: SourceFile) => [...names].some((name) => text.includes(`${name}(`));
    next = sourcesOf(program.survey).filter((file) => !files.has(file) && isCaller(file));
    for (const name of names) helpers.add(name);
    for (const file of next) files.add(file);
  }
  program.run([...files]);

  const all = [...files].flatMap((file) => functionsOf(file).map((one) => ({ file, ...one })));
  const called = new Set(callsIn(all.map(({ code }) => code.body)).map(lastName));
  // The outermost are called as a server would call them, with their defaults.
  for (const { file, name, code } of all.filter((one) => !called.has(one.name))) {
    program.attempt(file, () => {
      const closure = force(member(program.tracer.load(file), name));
      const args = code.bindings.map(({ fallback }) => (fallback ? undefined : UNKNOWN));
      const makesApp = callsIn([code.body]).some((call) => /^[A-Z]/.test(lastName(call)) && calls.test(lastName(call)));
      if (is(closure, "closure") && makesApp && !hasRun(program, code)) program.tracer.call(closure, args);
    });
  }
  for (const type of program.classes.filter(({ scope }) => files.has(scope.file))) {
    program.attempt(type.scope.file, () => construct(program, type, wires));
  }
  program.runUncalled([...files], wires);
  return program;
}

function hasRun({ made, untraced }: Program, code: Expr): boolean {
  const calls = new Set(callsIn(code.type === "function" ? [code.body] : []));
  return [made, untraced].some((list) => list.some(({ site }) => calls.has(site.call)));
}

function construct(program: Program, type: PyClass, wires: (code: Fn) => boolean): void {
  const methods = [...type.own.values()].filter(({ value }) => value.type === "function" && wires(value));
  const [call] = callsIn(methods.map(({ value }) => value));
  if (type.isConstructed || !call) return;
  const unknown = Array<Value>(10).fill(UNKNOWN);
  const instance = type.call(unknown, { file: type.scope.file, call });
  for (const { name, value } of methods)
    if (!hasRun(program, value)) program.tracer.call(member(instance, name), unknown);
}
