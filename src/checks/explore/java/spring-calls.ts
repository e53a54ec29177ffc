import { callsIn, lastName } from "../syntax/read.js";
import { type Call, type Expr, nameOf, walk } from "../syntax/syntax.js";
import { isController, type Mapping } from "./spring-mappings.js";
import { annotated, type JavaType, type JavaTypes, packageOf } from "./types.js";

/** Routes and prefixes that Spring is given by calls instead of annotations. */

const VERB = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;

/** View controllers and router functions, each as its own mapping and then those of the nests around it. */
export function calledRoutes(type: JavaType, types: JavaTypes): Mapping[][] {
  return type.code.members.flatMap(({ value, annotation }) => {
    const calls = callsIn([value]);
    const views = calls.filter((call) => /^add(?:Redirect)?ViewController$/.test(lastName(call)));
    const viewRoutes = views.map((call) => [mappingAt(call, call.args[0], ["GET"], type, types)]);
    if (!annotation?.startsWith("RouterFunction")) return viewRoutes;
    const nests = calls.flatMap((call) => {
      if (!/^(?:path|nest|andNest)$/.test(lastName(call)) || call.args.length < 2) return [];
      const first = call.args.slice(0, 1);
      const path =
        lastName(call) === "path" ? first[0] : callsIn(first).find((one) => lastName(one) === "path")?.args[0];
      return path ? { inside: new Set(walk(call.args.slice(1))), mapping: mappingAt(call, path, [], type, types) } : [];
    });
    return calls
      .filter((call) => VERB.test(lastName(call)))
      .map((call) => {
        const [first] = call.args;
        // On a builder, `GET(handler)` and `GET(predicate, handler)` leave the path to the nest.
        const hasPath = first && (types.texts(first, type) || (call.args.length > 1 && first.type !== "call"));
        const own = mappingAt(call, hasPath ? first : { type: "text", text: "" }, [lastName(call)], type, types);
        const around = nests.filter(({ inside }) => inside.has(call)).map(({ mapping }) => mapping);
        return [own, ...around.reverse()];
      });
  });
}

/** Each `addPathPrefix`, with the controllers that it is for. `applies` is missing if its test is not one of Spring's. */
export function pathPrefixes(
  type: JavaType,
  types: JavaTypes,
): { mapping: Mapping; applies?: (controller: JavaType) => boolean }[] {
  const calls = callsIn(type.code.members.map(({ value }) => value));
  return calls
    .filter((call) => lastName(call) === "addPathPrefix")
    .map((call) => ({ mapping: mappingAt(call, call.args[0], [], type, types), applies: testOf(call.args[1], types) }));
}

function testOf(node: Expr | undefined, types: JavaTypes): ((controller: JavaType) => boolean) | undefined {
  const test = node?.type === "function" ? node.body : node;
  if (test?.type === "literal" && test.text === "true") return () => true;
  if (test?.type !== "call") return undefined;
  const names = test.args.map((one) => (one.type === "text" ? one.text : nameOf(one)));
  switch (lastName(test)) {
    case "forAnyHandlerType":
      return () => true;
    case "forAnnotation":
    case "isAnnotationPresent":
      return (one) =>
        annotated(one.code, ...names) !== undefined || (names.includes("Controller") && isController(one, types));
    case "forBasePackage":
      return ({ file }) => names.some((name) => packageOf(file).startsWith(`${name}.`));
    default:
      return undefined;
  }
}

function mappingAt(call: Call, path: Expr | undefined, methods: string[], within: JavaType, types: JavaTypes): Mapping {
  return { paths: path && types.texts(path, within), methods, file: within.file, line: call.line };
}
