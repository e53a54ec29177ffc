import type { Evidence } from "../../../reduce/shapes.js";
import type { Check } from "../entities.js";
import { type Code, isA, part } from "../follow/code.js";
import type { Follower } from "../follow/follower.js";
import { lastName } from "../syntax/read.js";
import { type Class, type Entry, nameOf } from "../syntax/syntax.js";

/** What the ORMs of JavaScript declare alike. */

const MAX_BASES = 20;

/** The values of a list, an enum or `Object.values(Enum)`; none unless all are known. */
export function choicesOf(follower: Follower, code: Code | undefined): string[] {
  const list = follower.get(code, "values") ?? code;
  const values = follower.items(list).flatMap((item) => {
    if (!isA(item, "object")) return [follower.text(item)];
    return [...follower.entries(item)].map(([key, value]) => follower.text(value) ?? key);
  });
  return values.every((value) => value !== undefined) ? values : [];
}

export function oneOf(follower: Follower, code: Code | undefined, evidence: Evidence): Check[] {
  const values = choicesOf(follower, code);
  return values.length > 0 ? [{ name: "one of", value: values.join(", "), evidence }] : [];
}

/** The class that `() => User`, `User`, `User.name` or `"User"` names. */
export function targetOf(follower: Follower, code: Code | undefined): string | undefined {
  if (!code) return undefined;
  if (isA(code, "function"))
    return targetOf(follower, isA(part(code, code.node.body), "return") ? follower.result(code) : undefined);
  if (isA(code, "member") && lastName(code.node) === "name") return nameOf(code.node.object);
  const end = follower.follow(code);
  return (isA(end, "class") && end.node.name) || follower.text(end) || (isA(code, "name") ? code.node.name : undefined);
}

/** The members of a class and of those that it extends, the base's first. */
export function membersOf(follower: Follower, type: Code<Class>, depth = 0): { owner: Code; member: Entry }[] {
  const { parent, members } = type.node;
  const base = parent && depth < MAX_BASES ? follower.follow(part(type, parent)) : undefined;
  const inherited = isA(base, "class") ? membersOf(follower, base, depth + 1) : [];
  return [...inherited, ...members.map((member) => ({ owner: type, member }))];
}

/** `string` for `string | null`. */
export function typeWord(annotation = ""): string {
  return /^[\w.]{1,100}(?:\[\])?/.exec(annotation)?.[0] ?? "";
}
