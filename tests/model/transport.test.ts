import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from "node:zlib";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { postTo } from "../../src/model/client.js";
import { readStream } from "../../src/model/stream.js";
import { CLEAN, cliIn, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";
import { completion, latch, send } from "../support/server.js";
import { isolate, KEY, REVIEWER } from "./support.js";

const BODY = { messages: [{ role: "user", content: "Hi" }] };
const REPLY = JSON.stringify(completion({ content: '{"findings":[]}' }));
/** On loopback too, yet not one of the names that never go through a proxy. Only Linux has it unasked. */
const ELSEWHERE = "127.0.0.2";
const hasElsewhere = process.platform === "linux";

async function listening(server, host = "127.0.0.1") {
  const seen = [];
  server.on("request", (request) => seen.push(request));
  await once(server.listen(0, host), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const origin = `${server instanceof https.Server ? "https" : "http"}://${host}:${server.address().port}`;
  return { server, seen, origin, url: `${origin}/v1` };
}

const answering = (_request, response) => send(response, 200, REPLY);
const serving = (handler = answering, host = undefined) => listening(http.createServer(handler), host);
const post = ({ url }, signal = new AbortController().signal, onText = undefined) =>
  postTo({ url, key: KEY, fromEnvironment: true })(BODY, signal, onText);
const piece = (content, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\n\n`;

beforeEach(() => {
  const names = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];
  isolate(Object.fromEntries(names.flatMap((name) => [name, name.toUpperCase()]).map((name) => [name, undefined])));
});

test("calls share their connections", async () => {
  const { url, seen } = await serving();
  const again = postTo({ url });
  for (let i = 0; i < 6; i++) await again(BODY, new AbortController().signal);
  expect(new Set(seen.map(({ socket }) => socket)).size).toBeLessThanOrEqual(2);
});

describe("a compressed reply", () => {
  const sending = (encoding, bytes) =>
    serving((_, response) => response.setHeader("content-encoding", encoding).end(bytes));

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("in %s is read", async (encoding, compress) => {
    const server = await sending(encoding, compress(REPLY));
    expect(await post(server)).toBe(REPLY);
    expect(server.seen[0].headers["accept-encoding"]).toContain(encoding);
  });

  test("is held to the limit by its real size", async () => {
    await expect(post(await sending("gzip", gzipSync(Buffer.alloc(2 ** 25))))).rejects.toThrow(/over the limit/);
  });

  test("that is cut short is lost", async () => {
    await expect(post(await sending("gzip", gzipSync(REPLY).subarray(0, 30)))).rejects.toMatchObject({ kind: "lost" });
  });
});

test.each(["identity", "gzip"])("a stream in %s is heard before it ends", async (encoding) => {
  const heard = latch();
  const server = await serving(async (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream", "content-encoding": encoding });
    const out = encoding === "gzip" ? createGzip() : response;
    if (out !== response) out.pipe(response);
    out.write(piece("Hel"));
    out.flush?.();
    await heard;
    out.end(piece("lo", "stop"));
  });
  expect(JSON.parse(await post(server, undefined, heard.open)).choices[0].message.content).toBe("Hello");
});

describe("a stream", () => {
  const streamed = async (text) => {
    const server = await serving((_, response) => response.setHeader("content-type", "text/event-stream").end(text));
    return JSON.parse(await post(server, undefined, () => {})).choices[0].message.content;
  };
  const whole = piece("こん") + piece("にちは", "stop");

  test.each([
    ["with CRLF", whole.replaceAll("\n", "\r\n")],
    ["with a BOM", `\uFEFF${whole}`],
    ["with comments and empty events", `: waiting\n\ndata:\n\n${whole}`],
    ["without its last blank line", whole.trimEnd()],
    ["with more after its end", `${whole}data: [DONE]\n\n${piece("!")}`],
  ])("%s is read", async (_name, text) => {
    expect(await streamed(text)).toBe("こんにちは");
  });

  test("is read wherever its bytes are cut", async () => {
    const bytes = Readable.from([...Buffer.from(whole)].map((byte) => Buffer.of(byte)));
    expect(JSON.parse(await readStream(bytes, () => {})).choices[0].message.content).toBe("こんにちは");
  });

  test.each([
    ["broken JSON", `{"key": "${KEY}`, "an event of the stream is broken JSON"],
    ["JSON nested too deep", `${"[".repeat(5000)}${"]".repeat(5000)}`, "an event of the stream is broken JSON"],
    ["an error", '{"error": {"message": "Overloaded"}}', "the server failed mid-reply: Overloaded"],
  ])("with %s in it is lost, and none of it is printed", async (_name, data, message) => {
    const printed = vi.spyOn(console, "error");
    onTestFinished(() => printed.mockRestore());
    await expect(streamed(`data: ${data}\n\n${whole}`)).rejects.toMatchObject({ kind: "lost", message });
    expect(printed).not.toHaveBeenCalled();
  });
});

test.each([
  ["before the headers", () => {}],
  ["in the body", (response) => response.write("{")],
  ["in a stream", (response) => response.setHeader("content-type", "text/event-stream").write(piece("a")), true],
])("a call stopped %s closes its connection", async (_name, begin, streams) => {
  const [stop, closed, reason] = [new AbortController(), latch(), new Error("Stopped")];
  const server = await serving((_, response) => {
    begin(response.on("close", closed.open));
    if (!streams) setImmediate(() => setImmediate(() => stop.abort(reason)));
  });
  await expect(post(server, stop.signal, streams && (() => stop.abort(reason)))).rejects.toBe(reason);
  await closed;
});

describe("a redirect", () => {
  const moved = (response, status, location) => response.writeHead(status, { location }).end();

  test("within the server is followed with the key", async () => {
    const server = await serving((request, response) =>
      request.url === "/new" ? answering(request, response) : moved(response, 308, "/new"),
    );
    expect(await post(server)).toBe(REPLY);
    expect(server.seen[1].headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test("to another server takes the request, but no key or custom header", async () => {
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "api-key: custom");
    const other = await serving(async (request, response) => response.end(Buffer.concat(await request.toArray())));
    const named = await serving((_, response) => moved(response, 307, other.url));
    expect(JSON.parse(await post(named))).toEqual(BODY);
    expect(named.seen[0].headers["api-key"]).toBe("custom");
    expect(Object.keys(other.seen[0].headers).sort()).toEqual([
      "accept-encoding",
      "connection",
      "content-length",
      "content-type",
      "host",
    ]);
  });

  test.each([
    [307, 6],
    [301, 1],
  ])("of %i that leads nowhere fails after %i requests", async (status, requests) => {
    const server = await serving((_, response) => moved(response, status, "/v1/chat/completions"));
    await expect(post(server)).rejects.toMatchObject({ kind: "permanent", message: expect.stringMatching(/base URL/) });
    expect(server.seen).toHaveLength(requests);
  });
});

describe("a proxy", () => {
  test.runIf(hasElsewhere)("gets the call, with its own password, unless NO_PROXY names the host", async () => {
    const [server, proxy] = [await serving(answering, ELSEWHERE), await serving()];
    vi.stubEnv("HTTP_PROXY", proxy.origin.replace("//", "//me:pass@"));
    expect(await post(server)).toBe(REPLY);
    expect(proxy.seen.map(({ url, headers }) => [url, headers["proxy-authorization"]])).toEqual([
      [`${server.url}/chat/completions`, `Basic ${btoa("me:pass")}`],
    ]);
    vi.stubEnv("NO_PROXY", ELSEWHERE);
    await post(server);
    expect([proxy.seen.length, server.seen.length]).toEqual([1, 1]);
  });

  test("is not used for this machine", async () => {
    const [server, proxy] = [await serving(), await serving()];
    vi.stubEnv("HTTP_PROXY", proxy.origin);
    await post(server);
    expect([proxy.seen.length, server.seen.length]).toEqual([0, 1]);
  });

  test.runIf(hasElsewhere)("of another kind is refused, not passed by", async () => {
    const [server, proxy] = [await serving(answering, ELSEWHERE), await serving()];
    vi.stubEnv("ALL_PROXY", proxy.origin.replace("http", "socks5"));
    await expect(post(server)).rejects.toMatchObject({ kind: "permanent", message: expect.stringMatching(/NO_PROXY/) });
    expect(server.seen).toEqual([]);
  });
});

describe.runIf(hasElsewhere && spawnSync("openssl", ["version"]).status === 0)(
  "a server with its own certificate",
  () => {
    async function secure() {
      const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(project(), name));
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:${ELSEWHERE}`;
      execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
      const server = https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, answering);
      return { ...(await listening(server, ELSEWHERE)), cert };
    }

    test("is sent nothing while that is not trusted", async () => {
      const server = await secure();
      await expect(post(server)).rejects.toThrow(/cannot reach .*SELF_SIGNED/);
      expect(server.seen).toEqual([]);
    });

    test.each([[0], [1]])("is trusted through NODE_EXTRA_CA_CERTS, with %i proxies between", async (proxies) => {
      const [server, proxy, tunnels] = [await secure(), await serving(), []];
      proxy.server.on("connect", (request, socket) => {
        tunnels.push(request.url);
        const onward = connect(server.server.address().port, ELSEWHERE, () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
        for (const [from, to] of [
          [socket, onward],
          [onward, socket],
        ])
          from.on("error", () => to.destroy()).pipe(to);
      });
      const env = {
        OPENAI_BASE_URL: server.url,
        NODE_EXTRA_CA_CERTS: server.cert,
        HTTPS_PROXY: proxies ? proxy.origin : "",
      };
      const cli = cliIn(project({ [STORIES]: CLEAN, "config.json": { animas: REVIEWER } }), env);
      const { json, stderr } = await cli("review", "--model", "scripted", "--json");
      expect(json).toMatchObject({ status: "ok", usage: { calls: 1 } });
      expect(stderr).not.toMatch(/Warning:/);
      expect(tunnels).toEqual(Array(proxies).fill(new URL(server.url).host));
    });
  },
);
