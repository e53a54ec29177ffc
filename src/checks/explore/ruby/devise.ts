import { type Options, optionsOf, segmentOf, textsOf } from "../conventions/constants.js";
import { literalOf } from "../syntax/read.js";
import { pathName } from "./route-scope.js";

/** By the module that a model names: the controller, and its routes. Each word of a path can be renamed by `path_names`. */
const MODULES = new Map<string, [controller: string, routes: string]>([
  ["database_authenticatable", ["sessions", "get sign_in, post sign_in, delete sign_out"]],
  ["recoverable", ["passwords", "get password new, get password edit, post password, patch password, put password"]],
  [
    "registerable",
    [
      "registrations",
      "get registration cancel, get registration sign_up, get registration edit, post registration, patch registration, put registration, delete registration",
    ],
  ],
  ["confirmable", ["confirmations", "get confirmation new, get confirmation, post confirmation"]],
  ["lockable", ["unlocks", "get unlock new, get unlock, post unlock"]],
]);
const WITHOUT_ROUTES = /^(?:rememberable|trackable|validatable|timeoutable|encryptable|jwt_authenticatable|async)$/;

/** What `devise_for` adds for a model's modules. It is not whole if one of them has routes that are not known here. */
export function deviseRoutes(name: string, modules: readonly string[], options: Options, signOutVia: string[]) {
  const names = { pathNames: optionsOf(options.get("path_names")) };
  const prefix = [
    literalOf(options.get("path_prefix")) ?? "",
    options.has("path") ? segmentOf(options.get("path")) : name,
  ];
  const listed = (key: string) => textsOf(options.get(key)).map((one) => one.replace(/s?$/, "s"));
  const isNone = listed("skip").includes("alls");
  const signOut = options.has("sign_out_via") ? textsOf(options.get("sign_out_via")) : signOutVia;
  const routes = modules.flatMap((module) => {
    const [controller, list] = MODULES.get(module) ?? [];
    if (!controller || !list || isNone || listed("skip").includes(controller)) return [];
    if (options.has("only") && !listed("only").includes(controller)) return [];
    return list.split(", ").flatMap((route) => {
      const [method = "", ...words] = route.split(" ");
      const path = [...prefix, ...words.map((word) => pathName(names, word, word === "registration" ? "" : word))];
      return (words[0] === "sign_out" && signOut.length > 0 ? signOut : [method]).map((method) => ({ method, path }));
    });
  });
  const isWhole = modules.length > 0 && modules.every((one) => MODULES.has(one) || WITHOUT_ROUTES.test(one));
  return { routes, isWhole: isNone || isWhole };
}
