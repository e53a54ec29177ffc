import { type IncomingMessage, type RequestOptions, request } from "node:http";
import { text } from "node:stream/consumers";
import type * as z from "zod";
import type { Operations, OutputOf } from "../../../src/ops/table.js";
import { isRecord } from "../../../src/text/values.js";

const HOST = "127.0.0.1";
/** Four of the stream's keep-alives. A refresh of a large repository holds up every answer, so it is no shorter. */
const SILENCE_MS = 60_000;

/** The HTTP API of one daemon. It is given a port and no host, and follows no redirect, so it can call only loopback. */
export class Daemon {
  constructor(
    readonly port: number,
    private readonly token: string,
  ) {}

  get url(): string {
    return `http://${HOST}:${this.port}/`;
  }

  get dashboard(): string {
    return `${this.url}#token=${encodeURIComponent(this.token)}`;
  }

  /** Asked without the token, so that a stranger on that port is told nothing. */
  async isHealthy(): Promise<boolean> {
    const answer = await jsonOf(await this.#send("GET", "/health", {}));
    return isRecord(answer) && typeof answer.version === "string" && typeof answer.active_runs === "number";
  }

  async op<Name extends keyof Operations>(
    name: Name,
    input?: z.input<Operations[Name]["input"]>,
  ): Promise<OutputOf<Name>> {
    return (await this.#post(`/ops/${name}`, input ?? {})) as OutputOf<Name>;
  }

  async resolve(run: string, id: string, answer: { approved: boolean; selected_option?: string; comment?: string }) {
    await this.#post(`/runs/${encodeURIComponent(run)}/requirements/${encodeURIComponent(id)}/resolve`, answer);
  }

  /**
   * Calls `onNews` whenever the stream says anything, until it ends. Nothing is parsed, as the views are read afresh.
   * Its keep-alives count too: they bring to light what leaves no event, such as a killed or pruned run.
   */
  async follow(onNews: () => void, signal: AbortSignal): Promise<void> {
    const stream = await this.#send("GET", "/events/stream", { headers: this.#headers, signal });
    if (stream.statusCode !== 200) await jsonOf(stream);
    for await (const _chunk of stream) onNews();
  }

  get #headers() {
    return { authorization: `Bearer ${this.token}` };
  }

  async #post(path: string, input: object): Promise<unknown> {
    return jsonOf(await this.#send("POST", path, { headers: this.#headers }, JSON.stringify(input)));
  }

  #send(method: string, path: string, options: Pick<RequestOptions, "headers" | "signal">, body?: string) {
    return new Promise<IncomingMessage>((resolve, reject) => {
      const to = { host: HOST, port: this.port, method, path, timeout: SILENCE_MS, agent: false };
      const out = request({ ...to, ...options }, resolve);
      out.on("timeout", () => out.destroy(new Error(`${this.url} did not answer in ${SILENCE_MS / 1000} s.`)));
      out.on("error", reject).end(body);
    });
  }
}

async function jsonOf(response: IncomingMessage): Promise<unknown> {
  const body: unknown = JSON.parse(await text(response));
  if (response.statusCode === 200) return body;
  throw new Error(isRecord(body) && typeof body.detail === "string" ? body.detail : `HTTP ${response.statusCode}`);
}
