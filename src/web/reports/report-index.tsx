import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { titleOf } from "./words.js";

const FOLDERS = ["", "06_reviewer/", "01_explorer/", "tasks/"];
/** A folder with more pages than this starts closed. */
const MANY = 12;

export function ReportIndex({ names, current }: { names: readonly string[]; current: string }) {
  return (
    <nav class="index" aria-label={say("Reports", "レポートの一覧")}>
      {FOLDERS.map((folder) => {
        const own = names.filter((name) => name.slice(0, name.indexOf("/") + 1) === folder);
        return (
          own.length > 0 && (
            <details key={folder} open={own.length <= MANY || own.includes(current)}>
              <summary>{titleOf(folder)}</summary>
              {own.map((name) => (
                <a key={name} href={hrefOf("reports", name)} aria-current={name === current ? "true" : undefined}>
                  {titleOf(name.slice(folder.length, -".md".length))}
                </a>
              ))}
            </details>
          )
        );
      })}
    </nav>
  );
}
