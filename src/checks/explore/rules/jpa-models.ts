import { cite } from "../../../repo/cite.js";
import { type Check, type Entity, entityFacts, type Field, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { annotated, argumentOf, type JavaType, JavaTypes } from "../java/types.js";
import type { Survey } from "../survey.js";
import { keyOf, lastName, literalOf } from "../syntax/read.js";
import type { Call, Entry } from "../syntax/syntax.js";

/** Which argument of which annotation gives which check. */
const BOUNDS: [annotation: RegExp, argument: string, check: Check["name"]][] = [
  [/^(?:Size|Length)$/, "min", "min length"],
  [/^(?:Size|Length)$/, "max", "max length"],
  [/^Column$/, "length", "max length"],
  [/^(?:Decimal)?Min$/, "value", "min"],
  [/^(?:Decimal)?Max$/, "value", "max"],
  [/^Range$/, "min", "min"],
  [/^Range$/, "max", "max"],
  [/^Pattern$/, "regexp", "format"],
];
const MARKERS: [annotation: RegExp, check: Check["name"], value: string][] = [
  [/^Not(?:Null|Blank|Empty)$/, "required", "true"],
  [/^Email$/, "format", "email"],
  [/^URL$/, "format", "url"],
  [/^PositiveOrZero$/, "min", "0"],
  [/^NegativeOrZero$/, "max", "0"],
];
const RELATIONS = ["OneToMany", "ManyToMany", "ManyToOne", "OneToOne"];

/** A stored field, with the annotations of its getter too. */
interface Property {
  readonly name: string;
  readonly type: string;
  readonly line: number;
  readonly decorators: Call[];
  readonly owner: JavaType;
}

export async function find(survey: Survey): Promise<Found> {
  const files = survey
    .files(/\.java$/)
    .filter(({ text }) => /\b(?:javax|jakarta)\.persistence\b/.test(text) && /(?:@|persistence\.)Entity\b/.test(text));
  if (files.length === 0) return { facts: [] };
  const types = new JavaTypes(survey, await survey.parser(files));
  const enums = new Set<JavaType>();
  const entities = files
    .flatMap((file) => types.in(file))
    .filter(({ code }) => annotated(code, "Entity"))
    .map((type): Entity => {
      const properties = types
        .lineage(type)
        .filter(({ code }) => annotated(code, "Entity", "MappedSuperclass"))
        .reverse()
        .flatMap(propertiesOf);
      const fields = properties.filter((one) => !annotated(one, ...RELATIONS));
      for (const { type: written, owner } of fields) {
        const target = types.find(itemTypeOf(written), owner.file);
        if (target && annotated(target.code, "enum")) enums.add(target);
      }
      return {
        name: type.code.name,
        evidence: cite(type.file, type.code.line),
        fields: fields.map((one) => fieldOf(one, types)),
        relations: properties.flatMap(relationOf),
      };
    });
  const states = [...enums].map(({ code, file }) => {
    const values = code.statics.flatMap((one) => (one.annotation ? [] : (keyOf(one) ?? [])));
    return stateFact(code.name, values, cite(file, code.line), survey.say);
  });
  return { facts: [...entityFacts(entities, survey.say), ...states] };
}

function propertiesOf(owner: JavaType): Property[] {
  const { members } = owner.code;
  const isGetter = (one: Entry, name: string) =>
    one.value.type === "function" &&
    keyOf(one)
      ?.replace(/^(?:get|is)/, "")
      .toLowerCase() === name.toLowerCase();
  return members
    .filter(({ value }) => value.type !== "function")
    .map((member) => {
      const name = keyOf(member) ?? "";
      const decorators = [member, ...members.filter((one) => isGetter(one, name))].flatMap(
        (one) => one.decorators ?? [],
      );
      return { name, type: member.annotation ?? "", line: member.line ?? owner.code.line, decorators, owner };
    })
    .filter((property) => !annotated(property, "Transient", "transient"));
}

/** `Pet` for `Pet`, `List<Pet>` and `Map<String, Pet>`. */
function itemTypeOf(type: string): string {
  return type.match(/[\p{L}\p{N}_.]+/gu)?.at(-1) ?? "";
}

function fieldOf(property: Property, types: JavaTypes): Field {
  const item = itemTypeOf(property.type).replace(/^.*\./, "");
  return {
    name: property.name,
    type: /[<[]/.test(property.type) ? `${item}[]` : item,
    isId: annotated(property, "Id", "EmbeddedId") !== undefined,
    isUnique: says(property, "Column", "unique", "true"),
    checks: checksOf(property, types),
  };
}

function checksOf(property: Property, types: JavaTypes): Check[] {
  const { owner, decorators, type } = property;
  const checks = decorators.flatMap((annotation) => {
    const given = lastName(annotation);
    const evidence = cite(owner.file, annotation.line);
    const bounds = BOUNDS.flatMap(([pattern, argument, name]) => {
      const node = pattern.test(given) ? argumentOf(annotation, argument) : undefined;
      const [value] = (node && types.texts(node, owner)) ?? [];
      // The size of a collection is no length of text.
      return value === undefined || (name.endsWith("length") && type.includes("<")) ? [] : { name, value, evidence };
    });
    const marks = MARKERS.filter(([pattern]) => pattern.test(given));
    return [...bounds, ...marks.map(([, name, value]) => ({ name, value, evidence }))];
  });
  // Of a column's length and a validation's, the shorter is the one that a user meets.
  const shortest = Math.min(...checks.filter(({ name }) => name === "max length").map(({ value }) => Number(value)));
  return checks.filter(({ name, value }) => name !== "max length" || Number(value) === shortest);
}

function relationOf(property: Property): Relation[] {
  const annotation = annotated(property, ...RELATIONS);
  if (!annotation) return [];
  const kind = lastName(annotation);
  const target = argumentOf(annotation, "targetEntity");
  const isRequired =
    says(property, kind, "optional", "false") ||
    says(property, "JoinColumn", "nullable", "false") ||
    annotated(property, "NotNull", "Id", "MapsId");
  return [
    {
      name: property.name,
      target: target ? lastName(target) : itemTypeOf(property.type).replace(/^.*\./, ""),
      count: kind.endsWith("Many") ? "many" : isRequired ? "one" : "optional",
      evidence: cite(property.owner.file, property.line),
    },
  ];
}

function says(property: Property, annotation: string, argument: string, value: string): boolean {
  return literalOf(argumentOf(annotated(property, annotation), argument)) === value;
}
