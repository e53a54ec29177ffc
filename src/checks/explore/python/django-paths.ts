const MAX_PATTERN = 1000;

/** A URL pattern as `path()` would have it, or `undefined` if it matches more than one shape of path. */
export function fromPattern(pattern: string): string | undefined {
  if (pattern.length > MAX_PATTERN) return undefined;
  const source = pattern.replace(/^\^/, "").replace(/(?:\$|\\Z)$/, "");
  let path = "";
  for (let at = 0; at < source.length; at++) {
    const char = source[at] ?? "";
    if (char === "(") {
      const end = groupEnd(source, at);
      const group = source.slice(at + 1, end);
      const isOptional = source[end + 1] === "?";
      const name = /^\?P<(\w+)>/.exec(group)?.[1] ?? (group.startsWith("?") ? undefined : "param");
      const inner = name ? `<${name}>` : group.startsWith("?:") && (isOptional ? "" : fromPattern(group.slice(2)));
      if (end === source.length || typeof inner !== "string") return undefined;
      path += inner;
      at = isOptional ? end + 1 : end;
    } else if (char === "\\" && /\W/.test(source[at + 1] ?? "")) path += source[++at];
    else if (!/[\\[\]*+?|{}^$)]/.test(char)) path += char;
    else if (char !== "?" || !path.endsWith("/")) return undefined;
  }
  return path;
}

function groupEnd(source: string, start: number): number {
  let [depth, isInSet] = [0, false];
  for (let at = start; at < source.length; at++) {
    const char = source[at];
    if (char === "\\") at++;
    else if (isInSet || char === "[") isInSet = char !== "]";
    else if (char === "(") depth++;
    else if (char === ")" && --depth === 0) return at;
  }
  return source.length;
}
