import type { DefinitionNode } from "graphql/language/ast.js";
import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { clip } from "../../../text/strings.js";
import { type Found, fact } from "../facts.js";
import { blank, lineFinder } from "../lines.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";

/** The fields of a schema's root types. A client's queries define nothing, and are not listed. */

interface Schema {
  readonly file: SourceFile;
  readonly text: string;
  readonly offset: number;
}

const DEFINES = /\btype\s{1,9}\w{0,40}(?:Query|Mutation|Subscription)\w{0,9}\s{0,9}[{@]|\bschema\s{0,9}\{/;
/** Comments and strings come first, so that a tag inside one is passed over. */
const IN_SCRIPT =
  /\/\/.*|(\b(?:gql|graphql)\s?\(?|\b(?:buildSchema\(|typeDefs(?::| ?=))\s{0,20}|[sS]chema ?= ?|\/\* ?GraphQL ?\*\/ ?)?`((?:[^`\\]|\\[\s\S])*)(?:`|$)|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"|'[^'\n]*'/g;
const IN_PYTHON = /#.*|(\bgql\(\s{0,20}|\btype_defs ?= ?)?"""([\s\S]*?)"""/g;

export async function find(survey: Survey): Promise<Found> {
  const defining = (path: RegExp) => survey.files(path, DEFINES);
  const schemas: Schema[] = [
    ...survey.files(/\.(?:graphqls?|gql)$/).map((file) => ({ file, text: file.text, offset: 0 })),
    ...defining(SCRIPT).flatMap((file) => embedded(file, IN_SCRIPT, 1)),
    ...defining(/\.py$/).flatMap((file) => embedded(file, IN_PYTHON, 3)),
  ].filter(({ text }) => /\b(?:type|schema)\s/.test(text));
  if (schemas.length === 0) return { facts: [] };
  const [{ parse }, { print }] = await Promise.all([
    import("graphql/language/parser.js"),
    import("graphql/language/printer.js"),
  ]);
  const parsed = schemas.flatMap((schema) => {
    try {
      return { ...schema, definitions: parse(schema.text).definitions };
    } catch (error) {
      survey.repo.skip(
        schema.file.path,
        `broken GraphQL schema: ${error instanceof RangeError ? "nested too deeply" : "a syntax error"}`,
      );
      return [];
    }
  });
  const roots = rootsOf(parsed.flatMap(({ definitions }) => definitions));
  const facts = parsed.flatMap(({ file, offset, definitions }) => {
    const lineAt = lineFinder(file.text);
    return definitions.flatMap((type): FactDraft[] => {
      if (type.kind !== "ObjectTypeDefinition" && type.kind !== "ObjectTypeExtension") return [];
      const root = roots.get(type.name.value);
      // `_empty` only keeps a type legal until others extend it.
      const fields = root ? (type.fields ?? []).filter(({ name }) => !/^_(?:empty)?$/.test(name.value)) : [];
      return fields.map(({ name, type: result, arguments: given = [] }) => {
        const takes = given.map((one) => `${one.name.value}: ${print(one.type)}`).join(", ");
        const evidence = cite(file, lineAt(offset + (name.loc?.start ?? 0)), name.value);
        return fact(
          "operation",
          `${root} ${name.value}`,
          `${takes && `(${clip(takes, 200)}) → `}${print(result)}`,
          evidence,
        );
      });
    });
  });
  return { facts };
}

function embedded(file: SourceFile, pattern: RegExp, quote: number): Schema[] {
  return [...file.text.matchAll(pattern)].flatMap(({ 0: whole, 1: tag, 2: body = "", index }) =>
    tag && DEFINES.test(body)
      ? { file, text: blank(body, /\$\{[^{}]{0,200}\}|\\`/g), offset: index + whole.length - quote - body.length }
      : [],
  );
}

/** The operation that each root type serves. A `schema` block may give them other names. */
function rootsOf(definitions: readonly DefinitionNode[]): Map<string, string> {
  const named = definitions
    .flatMap((one) => ("operationTypes" in one && one.operationTypes) || [])
    .map(({ type, operation }) => [type.name.value, operation] as const);
  const usual =
    named.length > 0 && !named.some(([name]) => name === "Query") ? [] : ["Query", "Mutation", "Subscription"];
  return new Map<string, string>([...usual.map((name) => [name, name.toLowerCase()] as const), ...named]);
}
