import { listSome } from "../../../text/strings.js";
import type { Check } from "../entities.js";
import type { Found } from "../facts.js";
import { classOf, type Member, type PyClass } from "../python/classes.js";
import {
  boundIn,
  citeMember,
  distinct,
  enumOf,
  isSet,
  modelFacts,
  ownLiteral,
  type Parts,
  targetOf,
  valueOfCode,
} from "../python/models.js";
import { outsideOf, stringsOf, wordOf } from "../python/outside.js";
import { Program, pythonFiles } from "../python/program.js";
import { settingOf } from "../python/settings.js";
import type { Survey } from "../survey.js";
import { callsIn, lastName, optionOf } from "../syntax/read.js";
import type { Call } from "../syntax/syntax.js";
import { force } from "../trace/values.js";

const MATTERS = /\bmodels\.(?:Model\b|\w{1,40}(?:Field|Key)\()|\bAbstract(?:Base)?User\b|django\.db\.models import/;
const MODEL = /^django\..*\.(?:Model|Abstract(?:Base)?User|User|Group)$/;
const RELATION = /(?:ForeignKey|OneToOneField|ManyToManyField|ParentalKey)$/;
const VALIDATORS = new Map<string, Check["name"]>([
  ["MinValueValidator", "min"],
  ["MaxValueValidator", "max"],
  ["MinLengthValidator", "min length"],
  ["MaxLengthValidator", "max length"],
]);

export async function find(survey: Survey): Promise<Found> {
  const named = new Set(survey.files(/(?:^|\/)models(?:\.py|\/[^/]+\.py)$/).map(({ path }) => path));
  const files = pythonFiles(survey, "django", /\bclass /).filter(
    ({ path, text }) => named.has(path) || MATTERS.test(text),
  );
  if (files.length === 0) return { facts: [] };
  const program = new Program(survey, await survey.parser(files)).run(files);
  return modelFacts(program, isEntity, (member, type) => read(program, member, type));
}

function isEntity(type: PyClass): boolean {
  const code = type.own.get("Meta")?.value;
  // A proxy has no table of its own.
  if (code?.type === "class" && ["abstract", "proxy"].some((key) => ownLiteral({ code }, key) === "true")) return false;
  if (type.outsiders.some(({ path }) => MODEL.test(path))) return true;
  // A base from another package, such as TimeStampedModel, is known for a model by the fields beside it.
  const isPlain = type.outsiders.length === 0 && type.bases.every((base) => classOf(base) ?? outsideOf(base));
  return !isPlain && type.members.some((member) => /^django\.(?:contrib\.gis\.)?db\.models\./.test(fieldPath(member)));
}

function fieldPath(member: Member): string {
  const { value } = member;
  if (value.type !== "call" || !/(?:Field|Key)$/.test(lastName(value))) return "";
  return outsideOf(valueOfCode(member, value.callee))?.path ?? "";
}

function read(program: Program, member: Member, type: PyClass): Parts {
  const { name, value: call } = member;
  const word = lastName(call);
  if (call.type !== "call" || !/(?:Field|Key)$/.test(word) || word.startsWith("GenericF")) return {};
  const isOptional = isSet(call, "null");
  if (RELATION.test(word)) {
    const count = word.includes("ManyToMany") ? "many" : isOptional ? "optional" : "one";
    return {
      relations: [{ name, target: relatedTo(program, member, call, type), count, evidence: citeMember(member) }],
    };
  }
  const choices = optionOf(call, "choices");
  const field = { name, type: word, isOptional, isId: isSet(call, "primary_key"), isUnique: isSet(call, "unique") };
  const enums = [
    enumOf(member, choices?.type === "member" && lastName(choices) === "choices" ? choices.object : choices),
  ];
  return { fields: [{ ...field, checks: checksOf(member, call) }], enums };
}

function relatedTo(program: Program, member: Member, call: Call, type: PyClass): string {
  const code = call.args[0] ?? optionOf(call, "to");
  const isUser = code && /get_user_model\(\)$/.test(outsideOf(valueOfCode(member, code))?.path ?? "");
  const name = isUser ? "AUTH_USER_MODEL" : targetOf(member, code);
  if (name !== "AUTH_USER_MODEL") return name === "self" ? type.code.name : name;
  return wordOf(settingOf(program, name, type.scope.file) ?? "User");
}

function checksOf(member: Member, call: Call): Check[] {
  const evidence = citeMember(member);
  const validators = callsIn([call]).flatMap((one) => {
    const name = VALIDATORS.get(lastName(one));
    return name ? boundIn(member, name, one.args[0] ?? optionOf(one, "limit_value"), one) : [];
  });
  const format = /^(Email|URL)Field$/.exec(lastName(call))?.[1]?.toLowerCase();
  const code = optionOf(call, "choices");
  const pairs = code && valueOfCode(member, code);
  const values = Array.isArray(pairs)
    ? stringsOf(pairs.map(force).map((pair) => (Array.isArray(pair) ? pair[0] : undefined)))
    : undefined;
  return distinct([
    ...validators,
    ...boundIn(member, "max length", optionOf(call, "max_length"), call, "max_length"),
    ...(format ? [{ name: "format" as const, value: format, evidence }] : []),
    ...(values?.length ? [{ name: "one of" as const, value: listSome(values, 20, () => ", …"), evidence }] : []),
  ]);
}
