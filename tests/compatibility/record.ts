/** Section → key → what it may be. Each value is one promise. */
export type Surface = Map<string, Map<string, Set<string>>>;

export const RECORD = "tests/compatibility/surface.txt";

const HEADER = `# What AnimaWorks promises to keep. \`npm run record:surface\` adds to this file, and never takes from it.
# docs/compatibility.md says how to read it.`;

export function surfaceOf(sections): Surface {
  const surface: Surface = new Map();
  for (const [name, pairs] of sections) {
    const keys = surface.get(name) ?? new Map();
    surface.set(name, keys);
    for (const [key, value] of pairs) keys.set(key || ".", (keys.get(key || ".") ?? new Set()).add(value));
  }
  return surface;
}

/** Names as the pairs of a section. */
export const listed = (names) => [...new Set(names)].sort().map((name) => [name, ""]);

function sectionsOf(surface: Surface) {
  return [...surface].map(([name, keys]) => [
    name,
    [...keys].flatMap(([key, values]) => [...values].map((value) => [key, value])),
  ]);
}

export function merged(first: Surface, second: Surface): Surface {
  return surfaceOf([...sectionsOf(first), ...sectionsOf(second)]);
}

const lineOf = (key, value) => (value ? `${key}: ${value}` : key);

/** The promises of `surface` that `other` lacks, a line each. */
export function lacking(surface: Surface, other: Surface): string[] {
  return sectionsOf(surface).flatMap(([name, pairs]) =>
    pairs.flatMap(([key, value]) => (other.get(name)?.get(key)?.has(value) ? [] : `[${name}] ${lineOf(key, value)}`)),
  );
}

export function textOf(surface: Surface): string {
  const sections = [...surface].map(([name, keys]) =>
    [`[${name}]`, ...[...keys].map(([key, values]) => `  ${lineOf(key, [...values].join(" | "))}`)].join("\n"),
  );
  return `${[HEADER, ...sections].join("\n\n")}\n`;
}

export function parseSurface(text: string): Surface {
  const sections = [];
  for (const line of text.split(/\r?\n/)) {
    if (line.startsWith("[")) sections.push([line.slice(1, -1), []]);
    if (!line.startsWith("  ")) continue;
    const [key, ...rest] = line.trim().split(": ");
    for (const value of rest.join(": ").split(" | ")) sections.at(-1)[1].push([key, value]);
  }
  return surfaceOf(sections);
}

export function removalMessage(removed: readonly string[]): string {
  return (
    `${RECORD} promises these, and the code no longer offers them:\n${removed.join("\n")}\n` +
    "Users' scripts and files rely on them. Put them back, beside any new form. Recording again will not drop them: " +
    "see docs/compatibility.md."
  );
}
