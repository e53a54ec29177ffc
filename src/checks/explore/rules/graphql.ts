import type { SourceFile } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import type { Schema } from "../graphql/operations.js";
import { blank } from "../lines.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";

/** The fields of a schema's root types. A client's queries define nothing, and are not listed. */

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
  const { operationsIn } = await import("../graphql/operations.js");
  return { facts: operationsIn(schemas, survey.repo) };
}

function embedded(file: SourceFile, pattern: RegExp, quote: number): Schema[] {
  return [...file.text.matchAll(pattern)].flatMap(({ 0: whole, 1: tag, 2: body = "", index }) =>
    tag && DEFINES.test(body)
      ? { file, text: withoutHoles(body), offset: index + whole.length - quote - body.length }
      : [],
  );
}

/** Blanks what a template fills in, and then the brackets that held nothing else, which would be a syntax error. */
function withoutHoles(body: string): string {
  return blank(blank(body, /\$\{[^{}]{0,200}\}|\\`/g), /(?<![=:]\s?)\{\s*\}|\(\s*\)/g);
}
