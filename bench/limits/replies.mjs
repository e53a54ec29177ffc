// What a model's server may send in place of a reply, for a mock on loopback.
import { gzipSync } from "node:zlib";

function endlessly(response, type, piece) {
  response.writeHead(200, { "content-type": type });
  const pour = () => {
    while (!response.destroyed && response.write(piece));
  };
  response.on("drain", pour);
  pour();
}

const LETTERS = "a".repeat(65_536);
const EVENT = `data: ${JSON.stringify({ choices: [{ delta: { reasoning: LETTERS } }] })}\n\n`;
const WORDS = `data: ${JSON.stringify({
  ...{ id: `chatcmpl-${"a".repeat(29)}`, object: "chat.completion.chunk", created: 1_800_000_000, model: "mock" },
  choices: [{ index: 0, delta: { content: " word" }, logprobs: null, finish_reason: null }],
})}\n\n`.repeat(256);
let packed;

/** `send` answers a request. The anima is then blocked, in words that hold `says`. */
export const REPLIES = [
  { name: "A reply without end", says: "16 MB", send: (response) => endlessly(response, "application/json", LETTERS) },
  {
    name: "A reply that unpacks to 64 MB",
    says: "16 MB",
    send(response) {
      packed ??= gzipSync(Buffer.alloc(2 ** 26), { level: 1 });
      response.writeHead(200, { "content-encoding": "gzip" }).end(packed);
    },
  },
  {
    name: "A stream without end",
    says: "16 MB",
    streams: true,
    send: (response) => endlessly(response, "text/event-stream", EVENT),
  },
  {
    name: "A stream of words without end",
    says: "16 MB",
    streams: true,
    send: (response) => endlessly(response, "text/event-stream", WORDS),
  },
  {
    name: "A stream of one endless line",
    says: "1 MB",
    streams: true,
    send: (response) => endlessly(response, "text/event-stream", LETTERS),
  },
];
