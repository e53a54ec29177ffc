// A scripted Chat Completions server on loopback. It has a process of its own, so its work is in nobody's figures.
import { fork } from "node:child_process";
import { once } from "node:events";

export async function startServer() {
  const child = fork(new URL("server-process.mjs", import.meta.url), { execArgv: [] });
  const [port] = await once(child, "message");
  const ask = async (command, options) => {
    child.send({ command, options });
    return (await once(child, "message"))[0];
  };
  return {
    url: `http://127.0.0.1:${port}/v1`,
    /**
     * Starts counting anew. From now on each request gets one of the texts in `replies`, always the same one for the
     * same prompt, after `delayMs`. With `record`, the requests are kept.
     */
    script: ({ replies, delayMs = 0, record = false }) => ask("script", { replies, delayMs, record }),
    /**
     * `calls`, their `bytes`, how many were `distinct`, a digest of those (`prompts`), the most that were open at once
     * (`peak`), and any `bodies`.
     */
    seen: () => ask("seen"),
    /** Resolves when that many calls have come. Ask nothing else meanwhile. */
    reached: (calls) => ask("reached", calls),
    stop: () => child.disconnect(),
  };
}
