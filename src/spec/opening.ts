export type Opening = Pick<RegExp, "exec" | "test">;

/** What may stand before an id or a label: an emoji, a bracket. */
const SIGNS = /^[^\p{L}\p{N}]{0,8}/u;
/** Before the words of a heading, its number may stand too. */
export const SIGNS_AND_NUMBERS = /^\P{L}{0,12}/u;

/**
 * Matches a line that starts with `pattern`, or with a lead and then that. The match holds the lead.
 * The lead is a pattern of its own, because a Unicode class takes longer to compile than a document takes to read.
 * @param pattern must start with a character that no lead holds
 */
export function opening(pattern: string | RegExp, lead = SIGNS): Opening {
  const rest = new RegExp(pattern, typeof pattern === "string" ? "iuy" : `${pattern.flags}y`);
  const start = (line: string) => {
    rest.lastIndex = /^[a-z]/i.test(line) ? 0 : (lead.exec(line)?.[0].length ?? 0);
    return rest;
  };
  return {
    test: (line) => start(line).test(line),
    exec(line) {
      const match = start(line).exec(line);
      if (match) match[0] = line.slice(0, rest.lastIndex);
      return match;
    },
  };
}
