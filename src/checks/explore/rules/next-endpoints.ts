import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Say } from "../../../text/locale.js";
import type { Found } from "../facts.js";
import { createResolver } from "../js/resolve.js";
import { type FileRoute, nextRoutes, routeFact } from "../next/routes.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { chainOf, lastName } from "../syntax/read.js";
import { type Expr, exportsOf, nameOf, walk } from "../syntax/syntax.js";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

interface Sources {
  parse: Parse;
  /** The project's file that an import names. */
  open(importer: SourceFile, specifier: string): SourceFile | undefined;
  say: Say;
}

export async function find(survey: Survey): Promise<Found> {
  const { repo, say } = survey;
  const { routes, questions } = await nextRoutes(survey);
  const served = routes.filter(({ role }) => role !== "page");
  const parse = await survey.parser(served.map(({ file }) => file));
  const resolve = createResolver(repo);
  const open: Sources["open"] = (importer, specifier) => {
    const path = resolve(importer.path, specifier);
    return path === undefined ? undefined : repo.read(path);
  };
  const facts = served.flatMap((route) => {
    // Such a file hands every request to a Hono app, whose own routes are the endpoints.
    if (importsOf(parse(route.file)).some(({ from }) => /^(?:hono|@hono\/node-server)\/vercel$/.test(from))) return [];
    const sources = { parse, open, say };
    return route.role === "api" ? apiRoute(route, sources) : handlerRoute(route, sources, questions);
  });
  return { facts, questions };
}

/** A `route` file answers the methods that it exports, also by `export *`. */
function handlerRoute(route: FileRoute, { parse, open, say }: Sources, questions: string[]): FactDraft[] {
  const facts: FactDraft[] = [];
  const files = new Map<SourceFile, Evidence[]>([[route.file, []]]);
  for (const [file, via] of files) {
    const script = parse(file);
    for (const { name, line } of exportsOf(script))
      if (METHODS.includes(name)) facts.push(routeFact(route, name, "", ...via, cite(file, line, name)));
    for (const node of script) {
      if (node.type !== "export" || node.name !== "*" || node.value.type !== "import") continue;
      const source = open(file, node.value.from);
      if (source && !files.has(source)) files.set(source, [...via, cite(file, node.line)]);
      if (source) continue;
      questions.push(
        say(
          `Which methods does ${route.url} answer? ${file.path}:${node.line} exports everything from another module.`,
          `${route.url} はどのメソッドに応答しますか。${file.path}:${node.line} は別のモジュールの内容をすべて再エクスポートしています。`,
        ),
      );
    }
  }
  return facts;
}

/** Under `pages/api` one function gets every method, so the methods are those that it tests for. */
function apiRoute(route: FileRoute, { parse, open, say }: Sources): FactDraft[] {
  const handler = exportsOf(parse(route.file)).find(({ name }) => name === "default");
  if (!handler) return [];
  const exported = cite(route.file, handler.line);
  const files = new Set([route.file]);
  for (const file of files) {
    const script = parse(file);
    const nodes = walk(script);
    const tested = [...comparedMethods(nodes), ...connectedMethods(script, nodes)];
    // A test for a preflight alone says nothing of what the handler is for.
    if (tested.some(({ method }) => method !== "OPTIONS" && method !== "HEAD")) {
      return tested.map(({ method, line }) => ({
        ...routeFact(route, method, "", cite(file, line), exported),
        confidence: "medium",
      }));
    }
    const nextAuth = importsOf(script).filter(
      ({ from, key }) => /^next-auth(?:\/next)?$/.test(from) && key === "default",
    );
    if (nodes.some((node) => node.type === "call" && nextAuth.some(({ name }) => name === nameOf(node.callee))))
      return ["GET", "POST"].map((method) => routeFact(route, method, "NextAuth", exported));
    const from = handlerSource(script);
    const source = from && open(file, from);
    if (source) files.add(source);
  }
  return [
    routeFact(route, "ALL", say("the handler names no method", "ハンドラーはメソッドを限定していない"), exported),
  ];
}

function comparedMethods(nodes: Expr[]): { method: string; line: number }[] {
  return nodes.flatMap((node) => {
    if (node.type !== "compare" || !/^(?:(?:_?req|request)\.)?method\b/i.test(nameOf(node.subject))) return [];
    return METHODS.includes(node.text.toUpperCase()) ? { method: node.text.toUpperCase(), line: node.line } : [];
  });
}

/** The methods that are added to a router of `next-connect`. */
function connectedMethods(script: Expr[], nodes: Expr[]): { method: string; line: number }[] {
  const imported = importsOf(script).filter(({ from }) => from === "next-connect");
  const routers = new Set(imported.map(({ name }) => name));
  const isRouter = (node: Expr) => routers.has(nameOf(chainOf(node)[0]?.callee ?? node).split(".")[0] ?? "");
  for (const node of routers.size > 0 ? script.flatMap((one) => (one.type === "other" ? one.parts : one)) : [])
    if (node.type === "declare" && node.value && isRouter(node.value)) routers.add(node.bindings[0]?.name ?? "");
  return nodes.flatMap((node) => {
    if (node.type !== "call" || routers.size === 0 || !isRouter(node)) return [];
    const method = lastName(node).toUpperCase();
    return METHODS.includes(method) ? { method, line: node.line } : [];
  });
}

/** Where the default export comes from, if it is imported and at most wrapped, as in `withAuth(handler)`. */
function handlerSource(script: Expr[]): string | undefined {
  let value = script.filter((node) => node.type === "export").find(({ name }) => name === "default")?.value;
  while (value?.type === "call") value = value.args[0];
  if (value?.type === "member" && value.object.type === "import") return value.object.from;
  const local = value && nameOf(value);
  return importsOf(script).find(({ name }) => name === local)?.from;
}

function importsOf(script: Expr[]): { name: string; key: string; from: string }[] {
  return script
    .flatMap((node) => (node.type === "other" ? node.parts : node))
    .flatMap((node) => {
      if (node.type !== "declare" || node.value?.type !== "import") return [];
      const { from } = node.value;
      return node.bindings.map(({ name, path }) => ({ name, key: path[0] ?? "default", from }));
    });
}
