import type { SourceFile } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import type { Class, Fn } from "../syntax/syntax.js";
import { type Host, Tracer } from "../trace/tracer.js";
import { bag, FOREIGN, UNKNOWN, type Value } from "../trace/values.js";
import { schemaPackage } from "./defaults.js";
import { nodeGlobal, nodePackage } from "./platform.js";
import { createResolver } from "./resolve.js";
import { FALSE, TRUE } from "./values.js";

/** Stands in for a framework's packages, and records what traced code does with them. */
export interface Model {
  packageNamed(specifier: string): Value;
  untraced?: Host["onUntraced"];
}

export interface Pass {
  readonly parse: Parse;
  /** Whether no environment variable is set, so that defaults apply. Otherwise each one is unknown. */
  readonly usesDefaults: boolean;
  tracer(model: Model): Tracer;
}

/**
 * Runs `work` with the environment unknown. If that leaves questions, it runs again with the defaults that the code
 * gives, and what only that pass finds is of medium confidence.
 */
export async function traceScripts(
  survey: Survey,
  files: readonly SourceFile[],
  work: (pass: Pass) => Found,
): Promise<Found> {
  if (files.length === 0) return { facts: [] };
  const parse = await survey.parser(files);
  let readsEnvironment = false;
  const run = (usesDefaults: boolean) =>
    work({
      parse,
      usesDefaults,
      tracer: (model) =>
        new Tracer({
          ...hostFor(survey, model, usesDefaults),
          parse(file) {
            readsEnvironment ||= /\benv\b|ConfigService/.test(file.text);
            return parse(file);
          },
        }),
    });
  const sure = run(false);
  if (!sure.questions?.length || !readsEnvironment) return sure;
  const { facts, questions } = run(true);
  const known = new Set(sure.facts.map(({ key }) => key));
  const value = survey.say("the default path; the environment may change it", "既定のパス。環境変数で変わることがある");
  const assumed = facts.filter(({ key }) => !known.has(key));
  return {
    facts: [...sure.facts, ...assumed.map((one) => ({ ...one, value, confidence: "medium" as const }))],
    questions,
  };
}

/** For a rule's own calls into the tracer, which throws when it reaches its limit. */
export function finishes(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

function hostFor(survey: Survey, model: Model, usesDefaults: boolean): Omit<Host, "parse"> {
  const { repo } = survey;
  const resolve = createResolver(repo);
  const product = new Set(survey.paths);
  const env = usesDefaults ? bag() : UNKNOWN;
  const workspaces = new Map<SourceFile, string>();
  function workspaceOf(file: SourceFile): string {
    const parts = file.path.split("/");
    const folders = () =>
      parts.map((_, end) =>
        parts
          .slice(0, end)
          .join("/")
          .concat(end ? "/" : ""),
      );
    const workspace = workspaces.get(file) ?? folders().findLast((one) => product.has(`${one}package.json`)) ?? "";
    workspaces.set(file, workspace);
    return workspace;
  }
  return {
    resolve(importer, specifier) {
      const value =
        // Deno names a package with its registry and version.
        model.packageNamed(specifier.replace(/^(?:npm:|jsr:@hono\/(?=hono))(@?[^@]{1,100})(?:@[^/]{0,50})?/, "$1")) ??
        nodePackage(specifier, workspaceOf(importer)) ??
        (usesDefaults ? schemaPackage(specifier) : undefined);
      if (value) return { value };
      if (/^(?:node:)?process$/.test(specifier))
        return { value: nodeGlobal("process", importer, workspaceOf(importer), env) };
      const path = resolve(importer.path, specifier);
      const file = path && product.has(path) ? repo.read(path) : undefined;
      return file ? { file } : { value: path || /^(?:[.~#]|@\/)/.test(specifier) ? UNKNOWN : FOREIGN };
    },
    undeclared: (file, name) => nodeGlobal(name, file, workspaceOf(file), env),
    literal: (text) => (text === "true" ? TRUE : text === "false" ? FALSE : undefined),
    isBeside: isHandler,
    onUntraced: (method, args, site) => model.untraced?.(method, args, site),
  };
}

/** A handler runs long after the wiring, and leads into all the rest of the code. */
function isHandler(code: Fn | Class): boolean {
  const names = /^_?(?:req|request|res|response|reply|c)$/;
  return code.type === "function" && code.bindings.some(({ name }) => names.test(name));
}
