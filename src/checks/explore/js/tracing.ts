import type { SourceFile } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import type { Class, Fn } from "../syntax/syntax.js";
import { type Host, Tracer } from "../trace/tracer.js";
import { FOREIGN, force, lazy, native, UNKNOWN, type Value } from "../trace/values.js";
import { add, builtin, literal } from "./builtins.js";
import { schemaPackage, withFallbacks } from "./defaults.js";
import { fileSystem, nodeGlobal, nodePackage, specifierOf } from "./platform.js";
import { createResolver } from "./resolve.js";
import { standIn, UNSET } from "./values.js";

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
 * gives and the scripts of any folder that it lists. What only that pass finds is of medium confidence.
 */
export async function traceScripts(
  survey: Survey,
  files: readonly SourceFile[],
  work: (pass: Pass) => Found,
): Promise<Found> {
  if (files.length === 0) return { facts: [] };
  const parse = await survey.parser(files);
  let mayAssume = false;
  const run = (usesDefaults: boolean) =>
    work({
      parse,
      usesDefaults,
      tracer(model) {
        const tracer: Tracer = new Tracer({
          ...hostFor(survey, model, usesDefaults, () => tracer),
          parse(file) {
            mayAssume ||= /\benv\b|ConfigService|readdirSync/.test(file.text);
            return usesDefaults && file.text.includes(".env[") ? withFallbacks(parse(file)) : parse(file);
          },
        });
        return tracer;
      },
    });
  const sure = run(false);
  if (!sure.questions?.length || !mayAssume) return sure;
  const { facts, questions } = run(true);
  const known = new Set(sure.facts.map(({ key }) => key));
  const value = survey.say("decided at start-up; this is the default", "起動時に決まるため、既定の場合を記載");
  const assumed = facts.filter(({ key }) => !known.has(key));
  return {
    facts: [...sure.facts, ...assumed.map((one) => ({ ...one, value, confidence: "medium" as const }))],
    questions,
  };
}

function hostFor(survey: Survey, model: Model, usesDefaults: boolean, tracer: () => Tracer): Omit<Host, "parse"> {
  const { repo } = survey;
  const resolve = createResolver(repo);
  const product = new Set(survey.paths);
  const env = usesDefaults ? standIn({}, UNSET) : UNKNOWN;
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
  const imported: Host["resolve"] = (importer, specifier) => {
    const workspace = workspaceOf(importer);
    const name = specifier.replace(/^node:/, "");
    const assumed = name === "fs" ? fileSystem(survey.paths, workspace) : schemaPackage(name);
    const value =
      // Deno names a package with its registry and version.
      model.packageNamed(name.replace(/^(?:npm:|jsr:@hono\/(?=hono))(@?[^@]{1,100})(?:@[^/]{0,50})?/, "$1")) ??
      (name === "process" ? nodeGlobal(name, importer, workspace, env) : nodePackage(name, workspace)) ??
      (usesDefaults ? assumed : undefined);
    if (value) return { value };
    const path = resolve(importer.path, specifier);
    const file = path && product.has(path) ? repo.read(path) : undefined;
    return file ? { file } : { value: path || /^(?:[.~#]|@\/)/.test(specifier) ? UNKNOWN : FOREIGN };
  };
  const importComputed = native(([first], { file }) => {
    const name = force(first);
    const target = typeof name === "string" ? imported(file, specifierOf(name, file)) : { value: UNKNOWN };
    return "file" in target ? lazy(() => tracer().load(target.file)) : target.value;
  });
  return {
    resolve: imported,
    undeclared: (file, name) =>
      name === "require" || name === "import" ? importComputed : nodeGlobal(name, file, workspaceOf(file), env),
    literal,
    add,
    builtin(self, key) {
      if (usesDefaults && self === undefined) return native(() => UNSET);
      // Tests are not worked out, so a filter can only be assumed to let everything through.
      return usesDefaults && Array.isArray(self) && key === "filter"
        ? native(() => self)
        : builtin(self, key, tracer());
    },
    isBeside: isHandler,
    onUntraced: (method, args, site) => model.untraced?.(method, args, site),
  };
}

/** A handler runs long after the wiring, and leads into all the rest of the code. */
function isHandler(code: Fn | Class): boolean {
  const names = /^_?(?:req|request|res|response|reply|c)$/;
  return code.type === "function" && code.bindings.some(({ name }) => names.test(name));
}
