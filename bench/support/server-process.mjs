// The process behind server.mjs.
import { createHash } from "node:crypto";
import { createServer } from "node:http";

let script = { replies: [""], delayMs: 0, record: false };
let [seen, prompts, awaited] = [{ calls: 0, bytes: 0, peak: 0, bodies: [] }, new Set(), undefined];
let open = 0;

function answer(bytes, response) {
  const { model, messages } = JSON.parse(bytes);
  const digest = createHash("sha1");
  for (const { content } of messages) digest.update(JSON.stringify(content));
  const prompt = digest.digest("hex");
  prompts.add(prompt);
  seen.calls++;
  seen.bytes += bytes.length;
  seen.peak = Math.max(seen.peak, ++open);
  if (script.record) seen.bodies.push(bytes.toString());
  if (seen.calls === awaited) process.send({});

  const content = script.replies[Number.parseInt(prompt.slice(0, 8), 16) % script.replies.length];
  const [prompt_tokens, completion_tokens] = [bytes.length >> 2, content.length >> 2];
  const completion = {
    ...{ id: `chatcmpl-${prompt}`, object: "chat.completion", created: 1, model },
    choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }],
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
  };
  const send = () => {
    open--;
    response.setHeader("content-type", "application/json").end(JSON.stringify(completion));
  };
  if (script.delayMs > 0) setTimeout(send, script.delayMs);
  else send();
}

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk)).on("end", () => answer(Buffer.concat(chunks), response));
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));

const COMMANDS = {
  script(options) {
    [script, seen, prompts, awaited] = [options, { calls: 0, bytes: 0, peak: 0, bodies: [] }, new Set(), undefined];
    process.send({});
  },
  seen() {
    const digest = createHash("sha1").update(String([...prompts].sort()));
    process.send({ ...seen, distinct: prompts.size, prompts: digest.digest("hex") });
  },
  reached(calls) {
    if (seen.calls >= calls) process.send({});
    else awaited = calls;
  },
};
process.on("message", ({ command, options }) => COMMANDS[command](options));
process.on("disconnect", () => process.exit());
