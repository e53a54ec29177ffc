import type { SourceFile } from "../../../repo/cite.js";
import { itemsOf, keyOf, lastName } from "../syntax/read.js";
import { type Call, type Entry, nameOf } from "../syntax/syntax.js";
import { annotated, argumentOf, type JavaType, type JavaTypes } from "./types.js";

/** A place in the code that says part of a route. */
export interface Mapping {
  /** `undefined` if they are not constant. */
  readonly paths: string[] | undefined;
  readonly methods: string[];
  readonly file: SourceFile;
  readonly line: number;
}

const MAPPING = /^(Get|Post|Put|Patch|Delete|Request|Http)(?:Mapping|Exchange)$/;
export const CONTROLLERS = ["RestController", "Controller", "RepositoryRestController", "BasePathAwareController"];

/** Whether Spring serves the class's mappings. A Feign client has the same ones, and is only an interface. */
export function isController(type: JavaType, types: JavaTypes): boolean {
  if (annotated(type.code, "abstract", "interface", "@interface")) return false;
  if (annotated(type.code, "Component", "Service") && annotated(type.code, "RequestMapping")) return true;
  return types.lineage(type).some(({ code, file }) => {
    const composed = (code.decorators ?? []).flatMap((one) => types.find(nameOf(one.callee), file)?.code ?? []);
    return [code, ...composed].some((one) => annotated(one, ...CONTROLLERS));
  });
}

/** Each handler's mappings: its own, then its class's. Both may be inherited, and the nearest wins. */
export function handlersOf(type: JavaType, types: JavaTypes): Mapping[][] {
  const lineage = types.lineage(type);
  const shared = lineage.flatMap((one) => mappingOf(one.code, one, types) ?? []).slice(0, 1);
  const mapped = new Set<string>();
  return lineage.flatMap((owner) => {
    const own = owner.code.members.flatMap((member) => {
      const mapping = mapped.has(signatureOf(member)) ? undefined : mappingOf(member, owner, types);
      return mapping ? { member, mapping } : [];
    });
    for (const { member } of own) mapped.add(signatureOf(member));
    return own.map(({ mapping }) => [mapping, ...shared]);
  });
}

/** Types are left out, since an override names what its base leaves generic. */
function signatureOf(member: Entry): string {
  return `${keyOf(member)}/${member.value.type === "function" ? member.value.bindings.length : ""}`;
}

function mappingOf(owner: { decorators?: Call[] }, within: JavaType, types: JavaTypes): Mapping | undefined {
  for (const annotation of owner.decorators ?? []) {
    if (MAPPING.test(lastName(annotation))) return read(annotation, within, types);
    // The project's own annotation may stand for a mapping, and fill in what it leaves open.
    const composed = types.find(nameOf(annotation.callee), within.file);
    const inner = composed?.code.decorators?.find((one) => MAPPING.test(lastName(one)));
    if (!composed || !inner) continue;
    const [own, base] = [read(annotation, within, types), read(inner, composed, types)];
    const paths = own.paths?.join("") === "" ? base.paths : own.paths;
    return { ...own, paths, methods: own.methods.length > 0 ? own.methods : base.methods };
  }
  return undefined;
}

function read(annotation: Call, within: JavaType, types: JavaTypes): Mapping {
  const [path] = ["value", "path", "url"].flatMap((name) => argumentOf(annotation, name) ?? []);
  const paths = path ? types.texts(path, within) : [];
  const verb = MAPPING.exec(lastName(annotation))?.[1] ?? "Request";
  const listed = itemsOf(argumentOf(annotation, "method")).map((one) =>
    one.type === "text" ? one.text : lastName(one),
  );
  return {
    paths: paths?.length === 0 ? [""] : paths,
    methods: verb === "Request" || verb === "Http" ? listed : [verb],
    file: within.file,
    line: annotation.line,
  };
}
