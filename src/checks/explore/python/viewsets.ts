import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { lastName, literalOf, optionOf } from "../syntax/read.js";
import { nameOf } from "../syntax/syntax.js";
import { force } from "../trace/values.js";
import type { PyClass } from "./classes.js";
import { fromPattern } from "./django-paths.js";
import { allowedBy } from "./django-views.js";
import { stringsOf, wordOf } from "./outside.js";
import type { Program } from "./program.js";

/** One of the routes that REST framework's router makes for a viewset. */
interface Action {
  /** Below the viewset's prefix; `undefined` if it is not known. */
  path: string | undefined;
  methods: string[];
  evidence: Evidence[];
}

const STANDARD = [
  { name: "list", method: "get", isDetail: false, mixin: /^List|^(?:ReadOnly)?ModelViewSet$/ },
  { name: "create", method: "post", isDetail: false, mixin: /^(?:List)?Create|^ModelViewSet$/ },
  { name: "retrieve", method: "get", isDetail: true, mixin: /^Retrieve|^(?:ReadOnly)?ModelViewSet$/ },
  { name: "update", method: "put", isDetail: true, mixin: /^(?:Retrieve)?Update|^ModelViewSet$/ },
  { name: "partial_update", method: "patch", isDetail: true, mixin: /^(?:Retrieve)?Update|^ModelViewSet$/ },
  { name: "destroy", method: "delete", isDetail: true, mixin: /^(?:Retrieve)?(?:Update)?Destroy|^ModelViewSet$/ },
];

export function lookupOf(type: PyClass | undefined): string {
  return (
    ["lookup_url_kwarg", "lookup_field"].map((name) => type?.attribute(name)).find((one) => typeof one === "string") ??
    "pk"
  );
}

export function actionsOf(program: Program, type: PyClass): Action[] {
  const detail = `/<${lookupOf(type)}>`;
  const bases = type.outsiders.map(({ path }) => wordOf(path));
  const standard = STANDARD.flatMap(({ name, method, isDetail, mixin }): Action[] => {
    const own = type.find(name);
    if (own ? literalOf(own.value) === "null" : !bases.some((base) => mixin.test(base))) return [];
    const evidence = own?.line ? [cite(own.owner.scope.file, own.line)] : [];
    return [{ path: isDetail ? detail : "", methods: [method], evidence }];
  });
  const decorated = type.members.flatMap(({ name, value, owner }) =>
    value.type === "function" ? (value.decorators ?? []).map((call) => ({ name, owner, call })) : [],
  );
  const extra = decorated.flatMap(({ name, owner, call }): Action[] => {
    if (!/^(?:action|detail_route|list_route)$/.test(lastName(call))) return [];
    const setting = (option: string, code = optionOf(call, option)) =>
      code && force(program.tracer.valueIn(code, owner.inner));
    const isDetail =
      lastName(call) === "detail_route" || literalOf(optionOf(call, "detail") ?? call.args[1]) === "true";
    const given = setting("url_path") ?? name;
    const own = stringsOf(setting("methods", optionOf(call, "methods") ?? call.args[0]) ?? ["get"]);
    const mapped = decorated.flatMap((one) =>
      nameOf(one.call.callee).startsWith(`${name}.mapping.`) ? lastName(one.call) : [],
    );
    const rest = own && typeof given === "string" ? fromPattern(given) : undefined;
    const path = rest === undefined ? undefined : `${isDetail ? detail : ""}/${rest}`;
    return [{ path, methods: [...(own ?? []), ...mapped], evidence: [cite(owner.scope.file, call.line)] }];
  });
  return [...standard, ...extra].map((action) => ({ ...action, methods: allowedBy(type, action.methods) }));
}
