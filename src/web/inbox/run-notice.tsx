import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { goalName, type RunRow } from "../runs/words.js";

/** A run that has all its answers. */
export function RunNotice({ run }: { run: RunRow }) {
  const isAtWork = run.state === "running";
  return (
    <p class={`notice ${isAtWork ? "live" : "warn"}`}>
      {isAtWork
        ? say("At work again with your answers:", "回答をもとに作業を再開しました:")
        : say(
            "Has your answers, but has stopped. Open it to resume:",
            "回答済みですが、止まっています。開いて再開してください:",
          )}{" "}
      <a href={hrefOf("runs", run.run_id)}>{goalName(run.goal)}</a>
    </p>
  );
}
