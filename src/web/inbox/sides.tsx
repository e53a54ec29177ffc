import { say } from "../lib/prefs.js";

const ADDED = /^(?:[├└]── )?\+ /;

export function Sides({ before, after }: { before: readonly string[]; after: readonly string[] }) {
  const side = (name: string, lines: readonly string[]) => (
    <figure>
      <figcaption>{name}</figcaption>
      <div class="lines">
        {lines.map((line, i) => (
          <div key={i} class={lines === after && ADDED.test(line) ? "added" : ""}>
            {line}
          </div>
        ))}
      </div>
    </figure>
  );
  return (
    <div class="sides">
      {side(say("Before", "変更前"), before)}
      {side(say("After", "変更後"), after)}
    </div>
  );
}
