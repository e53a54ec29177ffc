import type { FactDraft } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import type { Say } from "../../../text/locale.js";
import { type Found, fact } from "../facts.js";
import { type FileRoute, nextRoutes } from "../next.js";
import type { Survey } from "../survey.js";
import { type Expr, exportsOf, nameOf, walk } from "../syntax/syntax.js";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

export async function find(survey: Survey): Promise<Found> {
  const facts: FactDraft[] = [];
  const questions: string[] = [];
  for (const route of nextRoutes(survey).filter(({ role }) => role !== "page")) {
    const { file, url, role } = route;
    const script = (await survey.parser([file]))(file);
    if (role === "api") {
      facts.push(...apiRoute(route, script, survey.say));
      continue;
    }
    for (const { name, line } of exportsOf(script)) {
      if (METHODS.includes(name)) facts.push(fact("endpoint", `${name} ${url}`, "", cite(file, line, name)));
      if (name !== "*") continue;
      questions.push(
        survey.say(
          `Which methods does ${url} answer? ${file.path}:${line} exports everything from another module.`,
          `${url} はどのメソッドに応答しますか。${file.path}:${line} は別のモジュールの内容をすべて再エクスポートしています。`,
        ),
      );
    }
  }
  return { facts, questions };
}

/** Under `pages/api` one function gets every method, so the methods are those that it tests for. */
function apiRoute({ file, url }: FileRoute, script: Expr[], say: Say): FactDraft[] {
  const handler = exportsOf(script).find(({ name }) => name === "default");
  if (!handler) return [];
  const nodes = walk(script);
  const tested = nodes.flatMap((node) => {
    if (node.type !== "compare" || !/^(?:(?:_?req|request)\.)?method\b/i.test(nameOf(node.subject))) return [];
    return METHODS.includes(node.text.toUpperCase()) ? { method: node.text.toUpperCase(), line: node.line } : [];
  });
  // A test for a preflight alone says nothing of what the handler is for.
  if (tested.some(({ method }) => method !== "OPTIONS" && method !== "HEAD")) {
    return tested.map(({ method, line }) => ({
      ...fact("endpoint", `${method} ${url}`, "", cite(file, line), cite(file, handler.line)),
      confidence: "medium",
    }));
  }
  const evidence = cite(file, handler.line);
  if (callsNextAuth(nodes))
    return ["GET", "POST"].map((method) => fact("endpoint", `${method} ${url}`, "NextAuth", evidence));
  return [
    fact(
      "endpoint",
      `ALL ${url}`,
      say("the handler names no method", "ハンドラーはメソッドを限定していない"),
      evidence,
    ),
  ];
}

function callsNextAuth(nodes: Expr[]): boolean {
  const names = nodes.flatMap((node) =>
    node.type === "declare" && node.value?.type === "import" && /^next-auth(?:\/next)?$/.test(node.value.from)
      ? node.bindings.filter(({ path }) => (path[0] ?? "default") === "default").map(({ name }) => name)
      : [],
  );
  return nodes.some((node) => node.type === "call" && names.includes(nameOf(node.callee)));
}
