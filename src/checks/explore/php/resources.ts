import { type Options, optionsOf, textsOf } from "../conventions/constants.js";
import { singular } from "../conventions/inflect.js";
import { literalOf } from "../syntax/read.js";

/** The routes that Laravel's shorthands stand for. */
export interface Route {
  readonly method: string;
  readonly path: string | undefined;
}

const ACTIONS: [action: string, method: string, isMember: boolean, suffix?: string][] = [
  ["index", "get", false],
  ["create", "get", false, "create"],
  ["store", "post", false],
  ["show", "get", true],
  ["edit", "get", true, "edit"],
  ["update", "put", true],
  ["update", "patch", true],
  ["destroy", "delete", true],
];

/** `kind` is the method in lower case, such as `apiresource`. A call such as `->shallow()` counts as an option. */
export function resourceRoutes(kind: string, name: string | undefined, options: Options): Route[] {
  const [only, except] = [options.get("only"), options.get("except")];
  const isKnown = [only, except].every((list) => !list || list.type === "array" || list.type === "text");
  if (name === undefined || !isKnown) return [{ method: "get", path: undefined }];
  const isOn = (option: string) => options.has(option) && literalOf(options.get(option)) !== "false";
  const isSingle = kind.includes("singleton");
  const isOffered = (action: string) => {
    if (only ? !textsOf(only).includes(action) : kind.startsWith("api") && /create|edit/.test(action)) return false;
    if (!isSingle || /show|edit|update/.test(action)) return true;
    return action !== "index" && (isOn("creatable") || (action === "destroy" && isOn("destroyable")));
  };

  const prefix = name.slice(0, name.lastIndexOf("/") + 1);
  const parents = name.slice(prefix.length).split(".");
  const last = parents.pop() ?? "";
  const renamed = optionsOf(options.get("parameters"));
  const member = (word: string) =>
    `${word}/{${(literalOf(renamed.get(word)) ?? singular(word)).replaceAll("-", "_") || "id"}}`;
  const above = parents.map(member).join("/");
  return ACTIONS.filter(([action]) => isOffered(action) && !textsOf(except).includes(action)).map(
    ([, method, isMember, suffix = ""]) => ({
      method,
      path: [
        prefix,
        isMember && isOn("shallow") ? "" : above,
        isMember && !isSingle ? member(last) : last,
        suffix,
      ].join("/"),
    }),
  );
}

const AUTH: [option: string, isDefault: boolean, routes: string][] = [
  ["login", true, "get login, post login"],
  ["logout", true, "post logout"],
  ["register", true, "get register, post register"],
  ["reset", true, "get password/reset, post password/email, get password/reset/{token}, post password/reset"],
  ["confirm", true, "get password/confirm, post password/confirm"],
  ["verify", false, "get email/verify, get email/verify/{id}/{hash}, post email/resend"],
];

/** `Auth::routes()`. Confirming a password came with laravel/ui, which is where the call has lived since. */
export function authRoutes(options: Options, hasConfirm: boolean): Route[] {
  return AUTH.filter(([option, isDefault]) =>
    options.has(option)
      ? literalOf(options.get(option)) !== "false"
      : isDefault && (option !== "confirm" || hasConfirm),
  ).flatMap(([, , routes]) =>
    routes.split(", ").map((route) => {
      const [method = "", path] = route.split(" ");
      return { method, path };
    }),
  );
}
