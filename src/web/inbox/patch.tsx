import { say } from "../lib/prefs.js";
import { Scroller } from "../parts/scroller.js";

function kindOf(line: string, i: number, lines: readonly string[]): string {
  // A removed line may itself begin with "--", so a file's head is known by its two lines together.
  const isHead = (at: number) => lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
  if (isHead(i) || isHead(i - 1) || line.startsWith("@@")) return "head";
  return line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "";
}

export function Patch({ text }: { text: string }) {
  const lines = text.trimEnd().split("\n");
  return (
    <Scroller label={say("The change to the files", "ファイルへの変更")} kind="lines patch">
      {lines.map((line, i) => (
        <div key={i} class={kindOf(line, i, lines)}>
          {line}
        </div>
      ))}
    </Scroller>
  );
}
