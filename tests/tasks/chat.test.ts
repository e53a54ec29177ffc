import { once } from "node:events";
import { describe, expect, it } from "vitest";
import { maskedStream } from "../../src/swarm/tasks/masked-stream.js";
import { cliIn } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";
import { latch, modelServer, SENT, send } from "../support/server.js";
import { CODE, chartOf, SIX } from "../support/team.js";

const sixProject = (config = {}) => project({ ...CODE, "config.json": { ...config, animas: chartOf(SIX) } });

function streamTo(response) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  const chunk = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  return {
    delta: (delta) => chunk({ choices: [{ delta }] }),
    end(finish_reason = "stop") {
      chunk({ choices: [{ delta: {}, finish_reason }] });
      chunk({ choices: [], usage: { prompt_tokens: 70, completion_tokens: 7 } });
      response.end("data: [DONE]\n\n");
      return SENT;
    },
  };
}

async function chatWith(script, config?) {
  const [server, root] = [await modelServer(script), sixProject(config)];
  const say = async (text, to = "dave") => {
    let shown = "";
    const result = await call(
      root,
      "chat",
      { to, text },
      { model: "scripted", env: server.env, onText: (piece) => (shown += piece) },
    );
    return { ...result, shown };
  };
  return { server, say };
}

describe("chat", () => {
  it("shows the first words on the built CLI before the last are written", async () => {
    const seen = latch();
    const server = await modelServer(async (_call, response) => {
      const stream = streamTo(response);
      stream.delta({ role: "assistant", content: "こんにちは \x1b[2Jthere " });
      await seen;
      stream.delta({ content: "again." });
      return stream.end();
    });
    const cli = cliIn(sixProject(), server.env);
    const { child, done } = cli.start("chat", "dave", "Hello", "--model", "scripted");
    await once(child.stdout, "data");
    seen.open();
    expect(await done).toMatchObject({ code: 0, stdout: "こんにちは  [2Jthere again.\n" });
    expect((await cli.json("cost")).usage).toMatchObject({ calls: 1, input_tokens: 70 });
    expect((await cli("chat", "dave", "--model", "scripted")).code).toBe(2);
  });

  it("keeps each anima's own history", async () => {
    const { server, say } = await chatWith((it) => `Reply ${it.body.messages.length}.`);
    expect(await say("One")).toMatchObject({ answer: "Reply 2.", shown: "Reply 2.", artifacts: [] });
    await say("Other", "eve");
    await say("Two");
    expect(
      server.calls
        .at(-1)
        .body.messages.slice(1)
        .map((it) => it.content),
    ).toEqual(["One", "Reply 2.", "Two"]);
  });

  it("puts a streamed tool call together, and masks a secret that comes in pieces", async () => {
    const secret = ["sk", "Abc123".repeat(5)].join("-");
    const { server, say } = await chatWith((it, response) => {
      const stream = streamTo(response);
      if (it.body.messages.length > 2) {
        for (const content of ["The key is ", secret.slice(0, 9), secret.slice(9), " here."]) stream.delta({ content });
        return stream.end();
      }
      stream.delta({ tool_calls: [{ index: 0, id: "c1", function: { name: "read_file", arguments: '{"path":' } }] });
      stream.delta({ tool_calls: [{ index: 0, function: { arguments: '"src/checkout.js"}' } }] });
      return stream.end("tool_calls");
    });
    expect((await say("Look")).shown).toBe("The key is [masked] here.");
    expect(server.calls[1].text).toContain("2|   for (const item");
  });

  it("shows all of a long reply, in far fewer pieces than it came in", () => {
    const [words, pieces] = [Array.from({ length: 20_000 }, (_, i) => `word${i} `), []];
    const stream = maskedStream((piece) => pieces.push(piece));
    words.forEach(stream.restart());
    stream.end(words.join(""));
    expect(pieces.join("")).toBe(words.join(""));
    expect(pieces.slice(0, 3)).toEqual(["", "word0 ", "word1 "]);
    expect(pieces.length).toBeLessThan(500);
  });

  it("asks again when a stream breaks off, and does without one where it is refused", async () => {
    const { say } = await chatWith((it, response) => {
      if (!it.body.stream) return "Whole.";
      if (say.broke) return send(response, 400, { error: { message: "stream is not supported" } });
      say.broke = true;
      streamTo(response).delta({ content: "Half an " });
      response.end();
      return SENT;
    });
    expect(await say("Hi")).toMatchObject({ answer: "Whole.", shown: "Half an \n\nWhole." });
  });

  it("does not keep a reply that was cut off as if it were whole", async () => {
    const { say } = await chatWith((_it, response) => {
      const stream = streamTo(response);
      stream.delta({ content: "It is because" });
      return stream.end("length");
    });
    expect(await say("Why?")).toMatchObject({ status: "blocked", blockers: [expect.stringContaining("cut off")] });
  });

  it("summarises a long history, so that every exchange is either summarised or still there", async () => {
    const isSummary = (it) => it.system.includes("Summing up a chat");
    const { server, say } = await chatWith((it) =>
      isSummary(it) ? `Topics: ${it.text.match(/topic\d+/g).join(" ")}` : "Noted.",
    );
    const results = [];
    for (let i = 0; i < 12; i++) results.push(await say(`topic${i} ${"word ".repeat(1200)}`));
    const last = server.calls.at(-1);
    expect(new Set(last.text.match(/topic\d+/g)).size).toBe(12);
    expect(last.text.length).toBeLessThan(45_000);
    expect(results.filter((it) => it.warnings.join().includes("summarised"))).toHaveLength(
      server.calls.filter(isSummary).length,
    );
  });
});
