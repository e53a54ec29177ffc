import { messageOf } from "../errors.js";
import { MAX_NESTING, parseJson } from "../text/json.js";
import { parseOrUndefined } from "../text/values.js";

export type Parsed<T> = { readonly value: T } | { readonly errors: readonly string[] };

/**
 * The one JSON object in a reply, whatever fence, prose or thinking surrounds it. Nothing is ever added to close it:
 * a cut-off `{"findings":[` mended into an empty list would be a false pass.
 */
export function jsonIn(reply: string): Parsed<unknown> {
  // Whole first, since a string inside it may hold a fence or a think tag.
  const whole = parse(reply);
  if ("value" in whole) return whole;
  if (/^\s*<think(?:ing)?>/.test(reply) && !/<\/think(?:ing)?>/.test(reply)) {
    return { errors: ["The reply ends inside its thinking, with no answer."] };
  }
  const found = onlyObject(reply);
  const thought = /<\/think(?:ing)?>/.exec(reply);
  if (!thought) return found;
  // Only a reply that did not open with thinking may hold the closing tag as mere text.
  const isText = !/^\s*<think/.test(reply) && "value" in found && JSON.stringify(found.value).includes(thought[0]);
  return isText ? found : onlyObject(reply.slice(thought.index + thought[0].length));
}

function onlyObject(text: string): Parsed<unknown> {
  const objects: string[] = [];
  const opening = /\{\s*["'}]/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = closeOf(text, match.index);
    if (end === undefined) return { errors: ["The JSON object is not closed."] };
    objects.push(text.slice(match.index, end));
    opening.lastIndex = end;
  }
  const [only, ...others] = new Set(objects.filter((object) => !/^\{\s*\}$/.test(object)));
  if (only === undefined) return { errors: ["The reply holds no JSON object."] };
  return others.length > 0 ? { errors: ["The reply holds several JSON objects. Give exactly one."] } : parse(only);
}

function closeOf(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (inString && char === "\\") i++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === "{") depth++;
    else if (!inString && char === "}" && --depth === 0) return i + 1;
  }
  return undefined;
}

function parse(text: string): Parsed<unknown> {
  try {
    return { value: plainly(text) ?? parseJson(text, "reply") };
  } catch (error) {
    return { errors: [messageOf(error)] };
  }
}

/** The built-in parser is ten times as quick, and is enough where the text can hold nothing that the other refuses. */
function plainly(text: string): unknown {
  if (text.includes("__proto__") || text.split(/[[{]/, MAX_NESTING + 1).length > MAX_NESTING) return undefined;
  const value = parseOrUndefined(text);
  // A repeated key would not come back.
  return JSON.stringify(value) === text ? value : undefined;
}
