import type { FactDraft } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import type { Say } from "../../../text/locale.js";
import { listSome } from "../../../text/strings.js";
import type { Found } from "../facts.js";
import { calledRoutes, pathPrefixes } from "../java/spring-calls.js";
import { springConfigs } from "../java/spring-config.js";
import { CONTROLLERS, handlersOf, isController, type Mapping } from "../java/spring-mappings.js";
import { annotated, type JavaType, JavaTypes } from "../java/types.js";
import { askPaths, endpoint, type Place } from "../routes.js";
import type { Survey } from "../survey.js";
import { lastName, literalOf, optionOf } from "../syntax/read.js";
import type { Expr } from "../syntax/syntax.js";

const ANNOTATED = new RegExp(
  `@(?:[\\w.]{1,100}\\.)?(?:${CONTROLLERS.join("|")}|[A-Z]\\w{2,6}Mapping|RepositoryRestResource)\\b`,
);
const CALLED = /RouterFunction|ViewController\(|addPathPrefix/;
const MAX_PATHS = 100;

export async function find(survey: Survey): Promise<Found> {
  const all = survey.files(/\.java$/);
  if (!all.some(({ text }) => text.includes("org.springframework"))) return { facts: [] };
  const files = all.filter(({ text }) => ANNOTATED.test(text) || CALLED.test(text));
  const types = new JavaTypes(survey, await survey.parser(files));
  const classes = files.flatMap((file) => types.in(file));
  const wiring = classes.filter(({ file }) => CALLED.test(file.text));
  const configOf = springConfigs(survey);
  const prefixes = wiring.flatMap((type) => pathPrefixes(type, types));
  const facts: FactDraft[] = [];
  const unnamed: Place[] = [];
  const unprefixed: Place[] = [];
  const elsewhere: JavaType[] = classes.filter(({ code }) => isExportedRepository(code.decorators));

  function serve(mappings: readonly Mapping[], { file }: JavaType): void {
    const config = configOf(file);
    const settings = config.prefixes.flatMap(({ value, file, line }) => {
      if (config.expand(value) !== undefined) return { paths: [value], methods: [], file, line };
      unprefixed.push({ path: file.path, line });
      return [];
    });
    const parts: Mapping[] = [...mappings, ...settings.reverse()];
    let paths = [""];
    for (const part of parts) {
      const own = part.paths?.map((path) => config.expand(path));
      if (!own?.every((path) => path !== undefined) || own.length * paths.length > MAX_PATHS) {
        unnamed.push({ path: part.file.path, line: part.line });
        return;
      }
      paths = own.flatMap((outer) => paths.map((inner) => `${outer}/${inner}`));
    }
    const evidence = parts
      .filter((part, index) => index === 0 || part.paths?.some((path) => path.length > 1))
      .map((part) => cite(part.file, part.line));
    const methods = mappings.flatMap((one) => one.methods);
    for (const method of methods.length > 0 ? methods : ["all"]) {
      facts.push(...paths.map((path) => endpoint(method, [path], ...evidence)));
    }
  }

  for (const type of classes.filter((one) => isController(one, types))) {
    const handlers = handlersOf(type, types);
    const near = prefixes.filter(({ mapping }) => configOf(mapping.file) === configOf(type.file));
    const added = near.filter(({ mapping, applies }) => mapping.paths && applies?.(type)).slice(0, 1);
    for (const mappings of handlers) serve([...mappings, ...added.map(({ mapping }) => mapping)], type);
    const isOutside = (base: Expr) => !types.find(lastName(base), type.file);
    if (handlers.length === 0 && type.code.mixins?.some(isOutside)) elsewhere.push(type);
  }
  for (const type of wiring) for (const mappings of calledRoutes(type, types)) serve(mappings, type);
  for (const { mapping, applies } of prefixes) {
    if (!applies || !mapping.paths) unprefixed.push({ path: mapping.file.path, line: mapping.line });
  }
  const { say } = survey;
  return {
    facts,
    questions: [...askPaths(unnamed, say), ...askPrefix(unprefixed, say), ...askElsewhere(elsewhere, say)],
  };
}

function isExportedRepository(decorators: JavaType["code"]["decorators"]): boolean {
  const annotation = annotated({ decorators }, "RepositoryRestResource");
  return annotation !== undefined && literalOf(optionOf(annotation, "exported")) !== "false";
}

function askPrefix(places: readonly Place[], say: Say): string[] {
  return [...new Set(places.map(({ path, line }) => `${path}:${line}`))].map((where) =>
    say(
      `Which prefix does ${where} add, and to which routes? It is worked out at run time, so the Spring routes are listed without it.`,
      `${where} は、どのルートにどのプレフィックスを付けますか。実行時に決まるため、Spring のルートはこれを付けずに載せています。`,
    ),
  );
}

function askElsewhere(types: readonly JavaType[], say: Say): string[] {
  if (types.length === 0) return [];
  const places = types.map(({ file, code }) => `${file.path}:${code.line}`);
  const where = listSome(places, 3, () => ", …");
  return [
    say(
      `Which routes are served by ${where}? Their mappings come from generated code or a library, so they were not read here.`,
      `${where} はどのルートを公開しますか。マッピングが生成コードかライブラリの中にあるため、ここでは読み取っていません。`,
    ),
  ];
}
