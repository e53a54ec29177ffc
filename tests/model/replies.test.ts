import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonIn } from "../../src/model/json-reply.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { completion, SENT, send } from "../support/server.js";
import {
  byModel,
  CODE,
  EXPLORER,
  FACT,
  FOUND,
  failing,
  finding,
  inTurn,
  replying,
  reviewers,
  swarm,
  toolCall,
  verdictOf,
} from "./support.js";

const NONE = '{"findings":[]}';
const raw = (body) => (_call, response) => send(response, 200, body);
const cut = (content, finish_reason = "length") => replying({ content }, { finish_reason });
const told = (description) => JSON.stringify({ findings: [finding(description)] });

describe("an answer", () => {
  test.each([
    ["in a fence", `\`\`\`json\n${FOUND}\n\`\`\``],
    ["with prose around it", `Here is {my} review:\n${FOUND}\nI hope it helps :}`],
    ["after thinking that holds a draft", `<think>Perhaps ${NONE}?</think>\n${FOUND}`],
    ["after thinking with no opening tag", `Perhaps ${NONE}?</think>${FOUND}`],
    ["with tags and a fence inside a string", told("It allows </think> and ```json {} ``` in a note.")],
    ["in a fence, with a tag inside a string", `\`\`\`json\n${told("It allows </think> in a note.")}\n\`\`\``],
    ["with a trailing comma", FOUND.replace(/}$/, ",}")],
    ["that names a secret between escaped quotes", told(`It shows password='hunter22" and more.`)],
    [
      "whose content is a list",
      replying({
        content: [
          { type: "thinking", text: NONE },
          { type: "text", text: FOUND.slice(0, 9) },
          { type: "text", text: FOUND.slice(9) },
        ],
      }),
    ],
    ["with no finish reason", replying({ content: FOUND, tool_calls: null }, { finish_reason: null })],
    [
      "sent as text/plain",
      (_call, response) => send(response, 200, completion({ content: FOUND }), { "content-type": "text/plain" }),
    ],
  ])("%s is read at the first try", async (_name, answer) => {
    const { perform, calls } = await swarm(inTurn(answer));
    expect(byModel((await perform("review")).findings)).toMatchObject([{ verified: true }]);
    expect(calls).toHaveLength(1);
  });

  test.each([
    ["with a bad escape", FOUND.replace("kept", "\\kept"), /invalid escape/],
    ["that echoes the schema", (call) => call.schema, /findings: .*expected array/],
    ["with a wrong value", FOUND.replace("P2", "huge"), /findings\.0\.severity/],
    ["that is one of two", `${NONE}\nOr rather:\n${FOUND}`, /several JSON objects/],
    ["cut off, though it says stop", '{"findings":[', /not closed/],
    ["that ends inside its thinking", `<think>${NONE}`, /inside its thinking/],
    ["cut by length", cut('{"findings":['), /cut off/],
    ["cut by length where it happens to parse", cut(NONE), /cut off/],
    ["cut by MAX_TOKENS", cut(NONE, "MAX_TOKENS"), /cut off/],
    ["cut by model_length", cut(NONE, "model_length"), /cut off/],
    ["with null content", replying({ content: null }), /no JSON object/],
    ["with empty choices", raw({ choices: [] }), /no JSON object/],
    [
      "refused as json_validate_failed",
      failing(400, { message: "Failed to generate JSON", code: "json_validate_failed" }),
      /no JSON object/,
    ],
  ])("%s is asked for again, with the error", async (_name, answer, error) => {
    const { perform, calls } = await swarm(inTurn(answer, FOUND));
    expect(byModel((await perform("review")).findings)).toHaveLength(1);
    expect(calls).toHaveLength(2);
    expect(calls[1].body.messages.at(-1).content).toMatch(error);
  });

  test.each([
    ["prose", () => "All is well.", 3, /no valid reply in 3 tries/],
    ["null content", replying({ content: null }), 3, /no valid reply/],
    ["empty choices", raw({ choices: [] }), 3, /no valid reply/],
    ["a list cut by length", cut(NONE), 3, /cut off.*calls\.max_output_tokens/],
    ["a refusal", replying({ content: null, refusal: "I will not." }), 1, /refused: I will not\./],
    ["a content filter", cut(NONE, "content_filter"), 1, /content filter/],
  ])("that is always %s blocks that anima alone, and resume asks only it afresh", async (_name, bad, asks, cause) => {
    let mended = false;
    const script = (call, response) => (call.speciality === "r0" && !mended ? bad(call, response) : FOUND);
    const { perform, calls } = await swarm(script, { animas: reviewers(3) });
    const result = await perform("review");
    expect(verdictOf(result)).toBe("blocked");
    expect(result.blockers).toEqual([expect.stringMatching(cause)]);
    expect(byModel(result.findings)[0].sources).toHaveLength(2);
    expect(calls).toHaveLength(asks + 2);
    mended = true;
    expect(verdictOf(await perform("resume"))).toBe("pass");
    expect(calls).toHaveLength(asks + 3);
  });

  test("that is empty and cut by length raises the output limit once", async () => {
    const { perform, calls } = await swarm(inTurn(cut(""), cut(""), FOUND));
    expect(verdictOf(await perform("review"))).toBe("pass");
    expect(calls.map((call) => call.body.max_tokens)).toEqual([8192, 16384, 16384]);
  });

  test("is never read from a part of itself", () => {
    const answers = fc.array(
      fc.string().map((text) => finding(text)),
      { minLength: 1, maxLength: 3 },
    );
    const property = fc.property(answers, fc.constantFrom("", "```json\n", "<think>a</think>"), (findings, prefix) => {
      const text = JSON.stringify({ findings });
      expect(jsonIn(prefix + text)).toEqual({ value: { findings } });
      for (let end = 0; end < text.length; end += 7)
        expect(jsonIn(prefix + text.slice(0, end))).toHaveProperty("errors");
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("in Japanese survives a body that is split inside its characters", async () => {
    const description = "𠮷田さんのメモの保存先が不明です。";
    const script = async (_call, response) => {
      for (const byte of Buffer.from(JSON.stringify(completion({ content: told(description) })))) {
        await new Promise((sent) => response.write(Buffer.of(byte), sent));
      }
      response.end();
      return SENT;
    };
    const { perform, calls } = await swarm(script, { files: { [STORIES]: `${CLEAN}\nx${"𠮷".repeat(2000)}\n` } });
    expect(byModel((await perform("review")).findings)).toMatchObject([{ description }]);
    expect(calls[0].text.match(/𠮷/gu)).toHaveLength(2000);
  });
});

describe("usage", () => {
  const some = expect.toSatisfy((n) => n > 30);
  test.each([
    ["that is left out is estimated", null, some, some, 1],
    ["of zero is estimated", { prompt_tokens: 0, completion_tokens: 0 }, some, some, 1],
    ["with no output count is completed", { prompt_tokens: 7 }, 7, some, 0],
    [
      "that omits thinking is taken from the total",
      { prompt_tokens: 10, completion_tokens: 5, total_tokens: 90 },
      10,
      80,
      0,
    ],
    ["that is tiny is believed", { prompt_tokens: 1, completion_tokens: 1 }, 1, 1, 0],
  ])("%s", async (_name, usage, input_tokens, output_tokens, estimated_calls) => {
    const { perform } = await swarm(replying({ content: FOUND }, { usage }));
    expect((await perform("review")).usage).toMatchObject({ calls: 1, input_tokens, output_tokens });
    expect(await perform("cost")).toMatchObject({ estimated_calls });
  });
});

describe("a tool turn", () => {
  const read = (rest) => toolCall("read_file", { path: "src/app.js" }, rest);
  const calling = (...tool_calls) => replying({ content: null, tool_calls }, { finish_reason: "tool_calls" });
  async function explore(...turns) {
    const next = inTurn(...turns);
    const script = (call, response) => (call.schema ? { facts: [FACT] } : next(call, response));
    const { perform, calls } = await swarm(script, { files: CODE, animas: EXPLORER });
    expect(byModel((await perform("explore")).facts)).toMatchObject([{ key: "limit", verified: true }]);
    const { messages } = calls.at(-1).body;
    expect(messages.map((it) => it.role).join()).not.toContain("user,user");
    const results = messages.filter((it) => it.role === "tool");
    return { calls, messages, results, echoed: messages.flatMap((it) => it.tool_calls ?? []) };
  }

  test.each([
    ["a call written as text", '{"name": "read_file", "arguments": {"path": "src/app.js"}}'],
    ["a call in tags", "<tool_call>read_file</tool_call>"],
    ["nothing", ""],
    ["400 tool_use_failed", failing(400, { message: "Failed to call a function", code: "tool_use_failed" })],
  ])("that gives %s is asked for again", async (_name, bad) => {
    const { calls, results } = await explore(bad, calling(read()));
    expect(calls[1].body.messages.map((it) => it.role).join()).not.toContain("user,user");
    expect(calls[1].body.messages.at(-1).content).toContain("That ran no tool");
    expect(results[0].content).toContain("limit = 42");
  });

  test.each([
    ["plain text", "I have read enough."],
    ["the final JSON", { facts: [{ ...FACT, key: "search" }] }],
  ])("that gives %s goes on to the answer", async (_name, reply) => {
    expect((await explore(reply)).calls).toHaveLength(2);
  });

  test("with broken arguments gets a tool error, and {} is echoed", async () => {
    const { results, echoed } = await explore(calling(toolCall("read_file", '{"path": "sr')));
    expect(results[0].content).toMatch(/^Error: the arguments/);
    expect(echoed[0].function.arguments).toBe("{}");
  });

  test("with empty, missing and repeated ids gets ids of its own", async () => {
    const { results, echoed } = await explore(
      calling(read({ id: "" }), read({ id: undefined }), read(), read()),
      calling(read()),
    );
    expect(new Set(echoed.map((it) => it.id).filter(Boolean)).size).toBe(5);
    expect(results.map((it) => it.tool_call_id)).toEqual(echoed.map((it) => it.id));
  });

  test("that names an unknown tool is told which there are", async () => {
    expect((await explore(calling(toolCall("bash", {})))).results[0].content).toMatch(/no tool "bash".*read_file/);
  });

  test("that says stop, with arguments as an object, still has its calls run", async () => {
    const call = read({ function: { name: "read_file", arguments: { path: "src/app.js" } } });
    expect((await explore(replying({ content: "", tool_calls: [call] }))).results[0].content).toContain("limit = 42");
  });
});

test.each([
  ["a repeated key", '{"findings":[1],"findings":[]}', /repeated/],
  ["a reserved key", '{"__proto__":{}}', /reserved/],
  ["too many levels", `{"a":${"[".repeat(64)}${"]".repeat(64)}}`, /nested deeper/],
])("JSON with %s is refused, however plain it looks", (_name, text, error) => {
  expect(jsonIn(text)).toEqual({ errors: [expect.stringMatching(error)] });
});
