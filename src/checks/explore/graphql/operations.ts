import type { DefinitionNode } from "graphql/language/ast.js";
import { parse } from "graphql/language/parser.js";
import { print } from "graphql/language/printer.js";
import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { clip } from "../../../text/strings.js";
import { fact } from "../facts.js";
import { lineFinder } from "../lines.js";

/** Type definitions, and where in their file they start. */
export interface Schema {
  readonly file: SourceFile;
  readonly text: string;
  readonly offset: number;
}

export function operationsIn(schemas: readonly Schema[], repo: Repo): FactDraft[] {
  const parsed = schemas.flatMap((schema) => {
    try {
      return { ...schema, definitions: parse(schema.text).definitions };
    } catch (error) {
      repo.skip(
        schema.file.path,
        `broken GraphQL schema: ${error instanceof RangeError ? "nested too deeply" : "a syntax error"}`,
      );
      return [];
    }
  });
  const roots = rootsOf(parsed.flatMap(({ definitions }) => definitions));
  return parsed.flatMap(({ file, offset, definitions }) => {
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
