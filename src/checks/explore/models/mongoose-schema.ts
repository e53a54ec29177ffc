import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import type { Check, Field, Relation } from "../entities.js";
import { bound } from "../entities.js";
import { type Code, isA, part } from "../follow/code.js";
import type { Follower } from "../follow/follower.js";
import { decoratorOf, keyOf, lastName } from "../syntax/read.js";
import { type Class, OTHER } from "../syntax/syntax.js";
import { membersOf, oneOf, targetOf, typeWord } from "./options.js";

const BOUNDS = new Map<string, Check["name"]>([
  ["minlength", "min length"],
  ["maxlength", "max length"],
  ["min", "min"],
  ["max", "max"],
]);
const MAX_NESTING = 3;

/** The fields and relations of one Mongoose schema. */
export class SchemaReader {
  readonly fields: Field[] = [];
  readonly relations: Relation[] = [];

  constructor(readonly follower: Follower) {}

  /** Takes `new Schema({…})` or a plain object. */
  readSchema(of: Code | undefined, prefix = "", from = 1): this {
    const { follower } = this;
    const schema = of && follower.follow(of);
    const definition = isA(schema, "call") ? follower.argument(schema, 0) : schema;
    if (isA(definition, "class")) return this.readClass(definition);
    if (!definition || prefix.split(".").length > MAX_NESTING) return this;
    let line = isA(schema, "call") ? schema.node.line : from;
    for (const [name, value] of follower.entries(definition)) {
      const evidence = follower.cite(value, line);
      if (value.file === definition.file) line = evidence.line;
      this.#field(prefix + name, value, evidence);
    }
    if (
      isA(schema, "call") &&
      !prefix &&
      follower.text(follower.get(follower.argument(schema, 1), "timestamps")) === "true"
    ) {
      const missing = ["createdAt", "updatedAt"].filter((name) => !this.fields.some((field) => field.name === name));
      this.fields.push(...missing.map((name) => ({ name, type: "Date" })));
    }
    return this;
  }

  /** Takes a class of `@nestjs/mongoose`. */
  readClass(type: Code<Class>): this {
    for (const { owner, member } of membersOf(this.follower, type)) {
      const [name, prop] = [keyOf(member), decoratorOf(member, "Prop")];
      if (name && prop)
        this.#field(name, part(owner, prop.args[0] ?? OTHER), cite(owner.file, prop.line), typeWord(member.annotation));
    }
    return this;
  }

  #field(name: string, value: Code, evidence: Evidence, declared?: string): void {
    const { follower } = this;
    const options = new Map<string, Code>();
    let [type, isMany, isObject] = [value, false, false];
    // Opens `[{ type: [X] }]` layer by layer.
    for (let layer = 0; layer < 4; layer++) {
      const code = follower.follow(type);
      const given = isA(code, "object") ? follower.entries(code) : undefined;
      const inner = given?.get("type");
      if (isA(code, "array")) [type, isMany] = [part(code, code.node.parts[0] ?? OTHER), true];
      // `type: { type: String }` is a field that happens to be named type.
      else if (given && (inner ? !follower.get(inner, "type") : declared !== undefined)) {
        for (const [key, option] of given) options.set(key.toLowerCase(), option);
        type = inner ?? part(code, OTHER);
      } else isObject = isA(code, "object") || (isA(code, "call") && lastName(code.node) === "Schema");
    }
    const first = (key: string) => follower.text(follower.items(options.get(key))[0]);
    const isRequired = first("required") === "true";
    const target = targetOf(follower, options.get("ref"));
    if (target)
      this.relations.push({
        name,
        target,
        count: isMany || declared?.endsWith("[]") ? "many" : isRequired ? "one" : "optional",
        evidence,
      });
    const checks = [...options].flatMap(([key, option]): Check[] => {
      const [limit, cited] = [BOUNDS.get(key), () => follower.cite(option, evidence.line)];
      const format = key === "match" && first(key);
      if (format) return [{ name: "format", value: format, evidence: cited() }];
      return limit ? bound(limit, first(key), cited()) : key === "enum" ? oneOf(follower, option, cited()) : [];
    });
    const word = isObject ? "Object" : isA(type, "text") ? type.node.text : lastName(type.node);
    this.fields.push({
      name,
      type: word ? word + (isMany ? "[]" : "") : (declared ?? (isMany ? "Array" : "")),
      isOptional: !isRequired && !isMany && !isObject && !options.has("default") && name !== "_id",
      isId: name === "_id",
      isUnique: first("unique") === "true",
      checks,
    });
    if (!isObject) return;
    // Of a sub-document, only what it refers to and what it checks are worth a place on the map.
    const inner = new SchemaReader(follower).readSchema(type, `${name}.`, evidence.line);
    this.fields.push(...inner.fields.filter((field) => field.checks?.length));
    this.relations.push(...inner.relations.map((one): Relation => (isMany ? { ...one, count: "many" } : one)));
  }
}
