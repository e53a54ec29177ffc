import { say } from "../lib/prefs.js";
import { stateName } from "./words.js";

export function Legend() {
  return (
    <ul class="legend" aria-label={say("Legend", "凡例")}>
      {["idle", "working", "waiting", "blocked"].map((state) => (
        <li key={state}>
          <span class={`dot ${state}`} /> {stateName(state)}
        </li>
      ))}
    </ul>
  );
}
