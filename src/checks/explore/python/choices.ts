import { force, is, member, type Native, UNKNOWN, type Value } from "../trace/values.js";
import { classOf } from "./classes.js";

const MAX_CHOICES = 10;

/** One of a few classes or objects, picked at start-up as settings are by environment. Only a string that all share is known. */
export function anyOf(values: readonly Value[]): Value {
  const choices = values.length <= MAX_CHOICES ? values.map(force) : [];
  if (choices.length === 0 || !choices.every((one) => classOf(one) || is(one, "bag"))) return UNKNOWN;
  const self: Native = {
    kind: "native",
    get(key) {
      const [first, ...others] = choices.map((one) => force(member(one, key)));
      return typeof first === "string" && others.every((one) => one === first) ? first : UNKNOWN;
    },
    call: (args, site) => anyOf(choices.map((one) => classOf(one)?.call(args, site))),
  };
  return self;
}
