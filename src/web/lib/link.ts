/** The event stream. It says only when to ask again, and what to animate. */
import type { Pulse } from "../../ops/view-shapes.js";
import { authorised, link, token } from "./api.js";
import { Store } from "./store.js";

const BEAT_MS = 250;
const RETRY_MS = 1000;
/** Some changes log nothing, such as a broken config or a driver that was killed. */
const QUIET_BEAT_MS = 10_000;

/** Goes up whenever what is shown may be out of date. */
export const beat = new Store(0);
export const hops = new Store<Pulse | undefined>(undefined);

let due: ReturnType<typeof setTimeout> | undefined;

export function askAgain(): void {
  clearTimeout(due);
  due = undefined;
  beat.set(beat.value + 1);
}

export function keepLinked(): void {
  let stop = new AbortController();
  const restart = () => {
    stop.abort();
    stop = new AbortController();
    // A browser opens only six connections to a server, so a hidden tab gives its own back.
    if (token.value && !document.hidden) void follow(stop.signal);
  };
  token.listen(() => {
    link.set("opening");
    restart();
  });
  document.addEventListener("visibilitychange", restart);
  setInterval(() => link.value === "open" && !document.hidden && askAgain(), QUIET_BEAT_MS);
  restart();
}

async function follow(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      const response = await fetch("/events/pulse", { headers: authorised(), signal });
      if (response.status === 401) return link.set("refused");
      if (response.ok && response.body) {
        link.set("open");
        askAgain();
        await read(response.body);
      }
    } catch {}
    if (signal.aborted) return;
    link.set("lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function read(body: NonNullable<Response["body"]>): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.filter((it) => it.startsWith("data: "))) {
      const pulse: Pulse = JSON.parse(line.slice("data: ".length));
      if (pulse.hop) hops.set(pulse);
      due ??= setTimeout(askAgain, BEAT_MS);
    }
  }
}
