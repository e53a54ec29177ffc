import { pipeline, type Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { getProxyForUrl } from "proxy-from-env";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { ModelError } from "./model.js";

/** HTTP on undici's `request`. Node's `fetch` under the `openai` client takes three times the CPU. */

type Fields = Record<string, string>;

export interface Received {
  readonly status: number;
  readonly headers: Dispatcher.ResponseData["headers"];
  /** Decompressed. */
  readonly body: Readable;
}

const MAX_REDIRECTS = 5;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;
export const JSON_HEADERS = { "content-type": "application/json", "accept-encoding": "gzip, deflate, br" };
const DECODERS = new Map([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Keeps connections open between calls. */
export class Transport {
  readonly #dispatchers = new Map<string, Dispatcher>();

  /** The signal is the only time limit. */
  async post(first: URL, given: Fields, body: string, signal: AbortSignal): Promise<Received> {
    let [url, headers] = [first, given];
    for (let redirects = 0; ; redirects++) {
      const path = url.pathname + url.search;
      const reply = await this.#dispatcherFor(url).request({
        origin: url.origin,
        path,
        method: "POST",
        headers,
        body,
        signal,
        headersTimeout: 0,
        bodyTimeout: 0,
      });
      const { location } = reply.headers;
      // The other redirects would turn the request into a GET.
      const isMoved = [307, 308].includes(reply.statusCode) && typeof location === "string";
      if (!isMoved || redirects === MAX_REDIRECTS) {
        return { status: reply.statusCode, headers: reply.headers, body: decoded(reply) };
      }
      await reply.body.dump();
      const next = new URL(location, url);
      // Any header may hold a key, which is for the server that the user named.
      if (next.origin !== url.origin) headers = { ...JSON_HEADERS };
      url = next;
    }
  }

  #dispatcherFor(url: URL): Dispatcher {
    const dispatcher = this.#dispatchers.get(url.origin) ?? connect(url);
    this.#dispatchers.set(url.origin, dispatcher);
    return dispatcher;
  }
}

function connect({ hostname, origin }: URL): Dispatcher {
  // A proxy's loopback is not this machine's.
  const uri = LOOPBACK.test(hostname) ? "" : getProxyForUrl(origin);
  if (!uri) return new Agent();
  if (/^https?:/i.test(uri) && URL.canParse(uri)) return new ProxyAgent({ uri, proxyTunnel: false });
  throw new ModelError(
    "permanent",
    `the proxy for ${origin} is no http:// or https:// address (Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY, or add the host to NO_PROXY)`,
  );
}

function decoded({ headers, body }: Dispatcher.ResponseData): Readable {
  const decoder = DECODERS.get(String(headers["content-encoding"]).toLowerCase());
  // A fault on either side reaches whoever reads the result.
  return decoder ? pipeline(body, decoder(), () => {}) : body;
}
