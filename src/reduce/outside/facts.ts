import { isRecord } from "../../text/values.js";
import { type FactClaim, serial } from "../envelope.js";
import { ASPECT_KINDS, type Confidence, type Evidence, type FactDraft, Origin, VERSIONED_KINDS } from "../shapes.js";
import { propertiesText } from "./properties.js";
import { cleanPath, confidenceOf, evidenceOf, type Fields, fieldsOf, listOf, snakeCase, textOf } from "./values.js";

/** The kind of fact that each section of an explorer's `findings` holds. Any other section is a kind of its own. */
const SECTION_KINDS = new Map(
  Object.entries({
    language: "language languages",
    framework: "framework frameworks",
    runtime: "runtime",
    package_manager: "package_manager",
    dependency: "dependencies",
    architecture: "tech_stack architecture",
    constraint: "constraints",
    entity: "entities",
    rule: "business_rules",
    state: "state_transitions",
    role: "authorization",
    term: "glossary",
    component: "components",
    page: "pages",
    ui: "state_management forms routing responsive accessibility",
    endpoint: "internal_apis endpoints api_endpoints",
    service: "external_apis external_dependencies",
    auth: "authentication",
    queue: "async_processing",
  }).flatMap(([kind, sections]) => sections.split(" ").map((section) => [section, kind] as const)),
);
const KINDS = new Set(Object.values(ASPECT_KINDS).flat());
const NAME_FIELDS = "key endpoint name entity_name term entity root service path description".split(" ");
/** The integration and NFR explorers have different words for the same two things. */
const SAME_PATHS = new Map([
  ["authentication.primary", "authentication.method"],
  ["authentication.token_storage", "authentication.storage"],
]);
/** Kinds whose listed words are names in their own right, however deep the list lies. */
const NAMED = new Set(["entity", "component", "page", "endpoint", "service", "queue"]);
const ABOUT_FIELDS = ["confidence", "evidence", "origin", "verified", "aspect", "sources", "id"];

type Draft = FactDraft & Partial<Pick<FactClaim, "origin" | "verified">>;

/** What an outer level says about everything inside it. */
interface Scope {
  readonly kind: string;
  readonly path: readonly string[];
  readonly confidence: Confidence;
  readonly evidence: Evidence[];
}

/** Flattens an explorer's nested `findings`, or its list of `facts`, into claims. */
export function outsideFacts(envelope: Fields): FactClaim[] {
  return Array.from(draftsIn(envelope), (draft, i) => ({
    origin: "model",
    verified: true,
    ...draft(),
    original_id: serial("F", i),
  }));
}

/** Each fact is made only when it is called for, so that counting them is quick. */
export function* draftsIn(envelope: Fields): Generator<() => Draft> {
  const scope = within({ kind: "note", path: [], confidence: "medium", evidence: [] }, envelope);
  yield* flatten(envelope.facts, scope);
  yield* flatten(envelope.findings, scope);
}

function within(scope: Scope, fields: Fields): Scope {
  const cited = listOf(fields.evidence).flatMap((item) => {
    const [exact] = evidenceOf(item);
    // A file named without a line is still a reference to code, which outranks a guess.
    const path = isRecord(item) ? textOf(fieldsOf(item).path) : /^[\w./\\-]{1,300}\.\w{1,10}\b/.exec(textOf(item))?.[0];
    return exact ?? (path ? { path: cleanPath(path), line: 1, quote: "" } : []);
  });
  return {
    ...scope,
    confidence: confidenceOf(fields.confidence) ?? scope.confidence,
    evidence: cited.length > 0 ? cited : scope.evidence,
  };
}

function* flatten(value: unknown, outer: Scope, listed = false): Generator<() => Draft> {
  if (Array.isArray(value)) for (const inner of value) yield* flatten(inner, outer, true);
  else if (isRecord(value)) yield* flattenRecord(value, outer, listed);
  else if (textOf(value) !== "") yield () => leaf(textOf(value), outer, listed);
}

function* flattenRecord(record: Fields, outer: Scope, listed: boolean): Generator<() => Draft> {
  const fields = fieldsOf(record);
  const scope = () => within(outer, fields);
  const named = NAME_FIELDS.some((name) => name in fields);
  if ("kind" in fields || (named && (listed || VERSIONED_KINDS.has(outer.kind)))) yield () => item(fields, scope());
  else if ("value" in fields) yield* flatten(fields.value, scope(), listed);
  else if (listed) yield () => leaf(textOf(without(fields, ABOUT_FIELDS)), scope(), true);
  else yield* flattenSections(record, scope());
}

function* flattenSections(sections: Fields, scope: Scope): Generator<() => Draft> {
  for (const key of Object.keys(sections)) {
    const section = snakeCase(key);
    if (ABOUT_FIELDS.includes(section)) continue;
    const kind = SECTION_KINDS.get(section) ?? (scope.path.length === 0 || KINDS.has(section) ? section : undefined);
    // `components.pages` lists files, and `routing.pages` the routes.
    const keeps = kind === undefined || scope.kind === "component" || scope.kind === "dependency";
    const inner = keeps ? { ...scope, path: [...scope.path, key] } : { ...scope, kind, path: [section] };
    yield* flatten(sections[key], inner);
  }
}

function leaf(text: string, { kind, path, confidence, evidence }: Scope, listed: boolean): Draft {
  const about = { kind, confidence, evidence };
  if (VERSIONED_KINDS.has(kind)) {
    // `dependencies: {react: "18"}` names the package in the key.
    if (!listed && path.length > 1) return { ...about, key: path.at(-1) ?? "", value: text };
    // Often written as one phrase: "Next.js 14".
    const [, name = text, version = ""] = /^(.{1,200}?)[\s@]+([v^~>=]{0,2}\d.*)$/s.exec(text) ?? [];
    return { ...about, key: name, value: version };
  }
  const where = path.join(".");
  if (!listed) return { ...about, key: SAME_PATHS.get(where) ?? where, value: text };
  // "md" means nothing without "responsive.breakpoints".
  const standsAlone = path.length < 2 || NAMED.has(kind) || path.at(-1) === "roles";
  return { ...about, key: standsAlone ? text : `${where}: ${text}`, value: "" };
}

function item(fields: Fields, scope: Scope): Draft {
  const kind = textOf(fields.kind) || scope.kind;
  const nameField = [...(kind === "page" ? ["key", "path"] : []), ...NAME_FIELDS].find((name) => name in fields) ?? "";
  let key = textOf(fields[nameField]);
  if (kind === "endpoint" && key.startsWith("/") && fields.method)
    key = `${textOf(fields.method).toUpperCase()} ${key}`;
  const rest = without(fields, [...ABOUT_FIELDS, "kind", "method", nameField]);
  return {
    kind,
    key,
    value: textOf(fields.value ?? (VERSIONED_KINDS.has(kind) ? fields.version : propertiesText(rest))),
    confidence: scope.confidence,
    evidence: scope.evidence,
    origin: Origin.safeParse(fields.origin).data ?? "model",
    verified: fields.verified !== false,
  };
}

function without(fields: Fields, keys: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}
