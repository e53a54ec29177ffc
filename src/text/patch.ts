/** The lines of a unified diff, each with what it is: a file's or a hunk's head, a change, or else context. */
export function patchLines(patch: string): { text: string; kind: "head" | "added" | "removed" | "" }[] {
  const lines = patch.trimEnd().split("\n");
  // A removed line may itself begin with "--", so a file's head is known by its two lines together.
  const isHead = (at: number) => lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
  return lines.map((text, i) => {
    if (isHead(i) || isHead(i - 1) || text.startsWith("@@")) return { text, kind: "head" };
    return { text, kind: text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "" };
  });
}
