import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { bound, type Check, type Entity, entityFacts, type Field, type Relation } from "../entities.js";
import type { Found } from "../facts.js";
import { type Code, isA, part } from "../follow/code.js";
import { Follower } from "../follow/follower.js";
import { allIn } from "../follow/scan.js";
import { scriptsUsing } from "../js/users.js";
import { membersOf, oneOf, targetOf, typeWord } from "../models/options.js";
import type { Survey } from "../survey.js";
import { decoratorOf, keyOf, lastName } from "../syntax/read.js";
import type { Call, Class } from "../syntax/syntax.js";

const BOUNDS = new Map<string, Check["name"][]>([
  ["Length", ["min length", "max length"]],
  ["MinLength", ["min length"]],
  ["MaxLength", ["max length"]],
  ["Min", ["min"]],
  ["Max", ["max"]],
]);
const FORMAT = /^Is(Email|Url|UUID|PhoneNumber|MobilePhone|IP|Alpha|Alphanumeric|HexColor|DateString|JSON)$/;

export async function find(survey: Survey): Promise<Found> {
  const files = scriptsUsing(
    survey,
    ["typeorm", "@nestjs/typeorm"],
    /@(?:\w{1,20}\.)?(?:Child)?Entity\b|new EntitySchema/,
  );
  if (files.length === 0) return { facts: [] };
  const follower = await Follower.of(survey, files);
  const entities: Entity[] = [];
  follower.each(files, (script) => {
    for (const code of allIn(script)) {
      if (isA(code, "call") && lastName(code.node) === "EntitySchema") entities.push(...fromSchema(follower, code));
      if (isA(code, "class") && (decoratorOf(code.node, "Entity") ?? decoratorOf(code.node, "ChildEntity")))
        entities.push(fromClass(follower, code));
    }
  });
  return { facts: entityFacts(entities, survey.say) };
}

function fromClass(follower: Follower, type: Code<Class>): Entity {
  const fields = new Map<string, Field>();
  const relations = new Map<string, Relation>();
  for (const { owner, member } of membersOf(follower, type)) {
    const name = keyOf(member);
    const decorators = (member.decorators ?? []).map((call) => part(owner, call));
    for (const call of decorators) {
      const kind = lastName(call.node);
      const evidence = cite(call.file, call.node.line);
      const options = follower.argument(call, -1);
      const [first] = call.node.args;
      if (name && /^(?:One|Many)To(?:One|Many)$|^Tree(?:Parent|Children)$/.test(kind)) {
        const target = first ? targetOf(follower, part(call, first)) : type.node.name;
        const count = countOf(follower, /(?:Many|Children)$/.test(kind), options);
        if (target) relations.set(name, { name, target, count, evidence });
      } else if (name && /(?<!Join|Virtual)Column$/.test(kind)) {
        const field = columnOf(follower, name, options, evidence);
        const stated = kind === "Column" ? follower.text(follower.argument(call, 0)) : undefined;
        fields.set(name, {
          ...field,
          type: field.type || stated || typeWord(member.annotation),
          isOptional: field.isOptional || kind === "DeleteDateColumn",
          isId: field.isId || /^(?:Primary|ObjectId)/.test(kind),
          checks: strictest([...(field.checks ?? []), ...decorators.flatMap((one) => validationsOf(follower, one))]),
        });
      }
    }
  }
  const { name, line } = type.node;
  return { name, evidence: cite(type.file, line), fields: [...fields.values()], relations: [...relations.values()] };
}

function fromSchema(follower: Follower, call: Code<Call>): Entity[] {
  const options = follower.argument(call, 0);
  const given = options && follower.entries(options);
  const name = targetOf(follower, given?.get("name"));
  const listed = (key: string) => [...follower.entries(given?.get(key) ?? call)];
  const { line } = call.node;
  const fields = listed("columns").map(([key, column]) => columnOf(follower, key, column, follower.cite(column, line)));
  const relations = listed("relations").flatMap(([key, relation]) => {
    const target = targetOf(follower, follower.entries(relation).get("target"));
    const count = countOf(follower, /many$/.test(follower.text(follower.get(relation, "type")) ?? ""), relation);
    return target ? { name: key, target, count, evidence: follower.cite(relation, line) } : [];
  });
  return name ? [{ name, evidence: cite(call.file, line), fields, relations }] : [];
}

/** Unlike a column, a relation may be null unless it says otherwise. */
function countOf(follower: Follower, isMany: boolean, options: Code | undefined): Relation["count"] {
  return isMany ? "many" : follower.text(follower.get(options, "nullable")) === "false" ? "one" : "optional";
}

function columnOf(follower: Follower, name: string, options: Code | undefined, evidence: Evidence): Field {
  const option = (key: string) => follower.text(follower.get(options, key));
  const cited = (key: string) => {
    const code = options && follower.entries(options).get(key);
    return code ? follower.cite(code, evidence.line) : evidence;
  };
  return {
    name,
    type: option("type")?.replaceAll(" ", "_") ?? "",
    isOptional: option("nullable") === "true",
    isId: option("primary") === "true",
    isUnique: option("unique") === "true",
    checks: [
      ...bound("max length", option("length"), cited("length")),
      ...oneOf(follower, follower.get(options, "enum"), cited("enum")),
    ],
  };
}

/** The decorators of class-validator. */
function validationsOf(follower: Follower, call: Code<Call>): Check[] {
  const kind = lastName(call.node);
  const evidence = cite(call.file, call.node.line);
  const text = (index: number) => follower.text(follower.argument(call, index));
  const format = kind === "Matches" ? text(0) : FORMAT.exec(kind)?.[1]?.toLowerCase();
  if (format) return [{ name: "format", value: format, evidence }];
  if (kind === "IsNotEmpty" || kind === "IsDefined") return [{ name: "required", value: "true", evidence }];
  if (kind === "IsIn" || kind === "IsEnum") return oneOf(follower, follower.argument(call, 0), evidence);
  return (BOUNDS.get(kind) ?? []).flatMap((name, index) => bound(name, text(index), evidence));
}

/** Of a column's length and a validator's, the shorter is the one that holds. */
function strictest(checks: Check[]): Check[] {
  const lengths = checks.filter(({ name }) => name === "max length").sort((a, b) => Number(a.value) - Number(b.value));
  return checks.filter((check) => lengths.indexOf(check) < 1);
}
