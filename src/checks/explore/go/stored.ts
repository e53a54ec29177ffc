import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import { callsIn, itemsOf, lastName } from "../syntax/read.js";
import { type Call, type Entry, type Expr, nameOf, walk } from "../syntax/syntax.js";
import { type GoPackages, type GoType, packageOf, tagOf } from "./packages.js";

export const GORM_USE =
  /\bgorm:"|\bgorm\.(?:Model|DB)\b|\) TableName\(|AutoMigrate\(|CreateTable\(|\.Model\((?:&|new\()/;

const TRANSFER =
  /(?:Req|Request|Resp|Response|Reply|DTO|Dto|VO|Vo|Input|Output|Payload|Form|Params?|Result|Row|Query|Search|Filter)$/;
const TRANSFER_FOLDER = /(?:^|\/)(?:dtos?|vo|requests?|responses?|req|resp|forms?)\//;
const BASE = /^(?:Base|Common|Abstract)|(?:Base|Mixin|Timestamps?)$|^Model$|_MODEL$/;
const MIGRATION = /(?:^|\/)migrat(?:e|ions?)\//;

/** A field with the struct that declares it, which may be an embedded one. */
export interface Column {
  readonly field: Entry;
  readonly owner: GoType;
}

/** The structs that GORM keeps a table for. `files` are those that may declare or use one. */
export function storedTypes(files: readonly SourceFile[], packages: GoPackages): GoType[] {
  const structs = files
    .flatMap((file) => packages.declarationsIn(file).flatMap((one) => packages.typeOf(one) ?? []))
    .filter(({ code }) => !code.parent);
  const uses = files.flatMap((file) => usesIn(file, packages));
  const migrated = new Set(uses.filter(({ isMigration }) => isMigration).map(({ type }) => type));
  const queried = new Set(uses.map(({ type }) => type));
  const isTransfer = ({ code, file }: GoType) => TRANSFER.test(code.name) || TRANSFER_FOLDER.test(file.path);
  const hasTable = (type: GoType) =>
    packages.declared(packageOf(type.file), `${type.code.name}.TableName`) && !TRANSFER_FOLDER.test(type.file.path);
  const embeddedIn = (type: GoType) =>
    type.code.members.flatMap((field) => (isEmbedded(field) && packages.type(field.annotation ?? "", type.file)) || []);
  const hasKey = (type: GoType) => columnsOf(type, packages).some(({ field }) => isKey(field) || isGormModel(field));

  const certain = new Set([...migrated, ...structs.filter(hasTable)]);
  const embeddings = groupBy(
    structs.flatMap((outer) => embeddedIn(outer).map((inner) => ({ outer, inner }))),
    ({ inner }) => inner,
  );
  const isBase = (type: GoType) => {
    if (certain.has(type)) return false;
    const outers = embeddings.get(type)?.map(({ outer }) => outer);
    if (!outers) return /^(?:Base)?Model$/.test(type.code.name);
    if (BASE.test(type.code.name) || !hasKey(type)) return true;
    const isShared = outers.filter((one) => !isTransfer(one)).length > 1 || outers.some((one) => certain.has(one));
    return isShared && !queried.has(type);
  };
  const isModel = (type: GoType) => {
    // A struct that adds to a whole model is a view of it.
    if (isBase(type) || !embeddedIn(type).every(isBase) || !hasKey(type)) return false;
    const columns = columnsOf(type, packages).map(({ field }) => field);
    if (columns.some(isGormModel) || columns.some((one) => /primary_?key/i.test(tagOf(one, "gorm")))) {
      return (
        !TRANSFER_FOLDER.test(type.file.path) &&
        (!/(?:Resp|Response|DTO|Dto|VO)$/.test(type.code.name) || queried.has(type))
      );
    }
    return !isTransfer(type) && (queried.has(type) || columns.some((one) => tagOf(one, "gorm") !== ""));
  };
  const all = new Set([...certain, ...[...structs, ...queried].filter(isModel)]);
  // GORM also keeps whatever a model has a relation to.
  for (const type of all) {
    for (const column of columnsOf(type, packages)) {
      const target = targetOf(column, packages);
      if (target && hasKey(target) && !isTransfer(target) && !isBase(target)) all.add(target);
    }
  }
  // A migration's copy of a model is how it once was.
  return [...all].filter(({ file }) => !MIGRATION.test(file.path));
}

/** The fields that are stored, with those of embedded structs in their place. */
export function columnsOf(owner: GoType, packages: GoPackages, seen = new Set<GoType>()): Column[] {
  if (seen.has(owner)) return [];
  seen.add(owner);
  return owner.code.members.flatMap((field) => {
    if (/^-(?::all)?(?:;|$)/.test(tagOf(field, "gorm") || tagOf(field, "sql"))) return [];
    if (field.key?.type === "text" && !/^\p{Lu}/u.test(field.key.text)) return [];
    const inner = isEmbedded(field) ? packages.type(field.annotation ?? "", owner.file) : undefined;
    return inner ? columnsOf(inner, packages, seen) : { field, owner };
  });
}

/** The struct that a field refers to, unless it is kept in the row itself. */
export function targetOf({ field, owner }: Column, packages: GoPackages): GoType | undefined {
  const type = packages.type(field.annotation?.replace(/^\*?\[\]/, "") ?? "", owner.file);
  if (!type || type.code.parent || /(?:^|;)\s?(?:serializer|type):/i.test(tagOf(field, "gorm"))) return undefined;
  return packages.declared(packageOf(type.file), `${type.code.name}.Scan`) ? undefined : type;
}

export function isGormModel({ key, annotation }: Entry): boolean {
  return !key && annotation === "gorm.Model";
}

export function isKey(field: Entry): boolean {
  return (field.key?.type === "text" && /^I[Dd]$/.test(field.key.text)) || /primary_?key/i.test(tagOf(field, "gorm"));
}

function isEmbedded(field: Entry): boolean {
  return !field.key || /(?:^|;)\s?embedded\b/i.test(tagOf(field, "gorm"));
}

/** The types that a file migrates or queries. */
function usesIn(file: SourceFile, packages: GoPackages): { type: GoType; isMigration: boolean }[] {
  return packages.declarationsIn(file).flatMap(({ value }) => {
    const nodes = walk(itemsOf(value));
    return callsIn(itemsOf(value)).flatMap((call) => {
      const isMigration = /^(?:AutoMigrate|CreateTable)$/.test(lastName(call));
      if (!isMigration && !isQuery(call)) return [];
      const args = isMigration ? call.args : call.args.slice(0, 1);
      return args
        .flatMap((arg) => typesOf(arg, nodes, file, packages, new Set()))
        .map((type) => ({ type, isMigration }));
    });
  });
}

function isQuery(call: Call): boolean {
  const name = lastName(call);
  return (
    name === "Model" ||
    (/^(?:Create|Save|First)$/.test(name) && /(?:db|tx|orm)(?:\(\))?\.\w+$/i.test(nameOf(call.callee)))
  );
}

/** Follows a value back through the variables, lists and loops of its function, and the lists of its package. */
function typesOf(
  node: Expr,
  local: readonly Expr[],
  file: SourceFile,
  packages: GoPackages,
  seen: Set<Expr>,
): GoType[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const follow = (inner: Expr | undefined) => (inner ? typesOf(inner, local, file, packages, seen) : []);
  const written = (type: string) => ifStruct(packages.type(type, file));
  if (node.type === "spread" || node.type === "return") return follow(node.value);
  if (node.type === "array") return node.parts.flatMap(follow);
  if (node.type === "call" && node.isNew) return written(nameOf(node.callee));
  if (node.type === "call" && /^(?:new|range|append)$/.test(nameOf(node.callee))) return node.args.flatMap(follow);
  const name = nameOf(node.type === "call" ? node.callee : node);
  const sources = local.filter((one) => "bindings" in one && one.bindings.some((binding) => binding.name === name));
  if (sources.length > 0) {
    return sources.flatMap((one) => {
      const annotation = "bindings" in one ? one.bindings.find((binding) => binding.name === name)?.annotation : "";
      const value = one.type === "loop" ? one.over : one.type === "declare" ? one.value : undefined;
      return [...written(annotation ?? ""), ...follow(value)];
    });
  }
  const declaration = name.split(".").length > 2 ? undefined : packages.find(name, file);
  if (!declaration?.value || declaration.value.type === "class") return ifStruct(packages.typeOf(declaration));
  const inner = walk([declaration.value]);
  const values =
    declaration.value.type === "function" ? inner.filter(({ type }) => type === "return") : [declaration.value];
  return values.flatMap((one) => typesOf(one, inner, declaration.file, packages, seen));
}

function ifStruct(type: GoType | undefined): GoType[] {
  return type && !type.code.parent ? [type] : [];
}
