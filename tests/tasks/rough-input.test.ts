import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import MarkdownIt from "markdown-it";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { converse } from "../../src/cli/repl.js";
import { InputError } from "../../src/errors.js";
import { Office } from "../../src/mail/office.js";
import { readStream } from "../../src/model/stream.js";
import { Org } from "../../src/org/org.js";
import { declaredRule } from "../../src/swarm/role-rules.js";
import { connectMcp } from "../../src/swarm/tools/mcp.js";
import { sayIn } from "../../src/text/locale.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";
import { modelServer } from "../support/server.js";
import { chartOf, SIX, teamServer } from "../support/team.js";

const org = new Org(chartOf(SIX), "chart");
const sixProject = () => project({ "config.json": { animas: chartOf(SIX) } });

describe("a rule as people write it", () => {
  const ruleOf = (rule) => declaredRule({ name: "r", ...rule }, { file: "f", category: "c", locale: "en", warn() {} });

  it.each([
    [{ words: "FIXME, HACK" }, "// hack"],
    [{ words: [404] }, "send(404)"],
    [{ pattern: "(?i)EVAL" }, "eval(x)"],
    [{ pattern: "\\p{Script=Han}" }, "// 仮"],
    [{ pattern: "/admin/" }, "GET /admin/users"],
    [{ pattern: "/v\\d/api" }, "GET /v1/api"],
  ])("matches with %j", (rule, line) => expect(line).toMatch(ruleOf(rule).pattern));

  it.each([
    ["\beval", "single quotes"],
    ["/\\beval\\(/", "slashes"],
    ["/eval/i", "slashes"],
  ])("is refused where %j would match nothing, and so pass", (pattern, advice) =>
    expect(() => ruleOf({ pattern })).toThrow(advice),
  );
});

it("says that a rule was not run when its globs match none of its role's files", async () => {
  const root = project({
    "src/a.js": "run();\n",
    "config.json": { animas: { a: { role: "own" } } },
    "agents/own.yaml":
      "kind: reviewer\nsubject: code\nrules: [{name: x, words: TBD, files: '*.yml'}, {name: y, words: TBD}]",
  });
  expect((await call(root, "review")).warnings).toEqual([expect.stringContaining('the rule "x" was not run')]);
});

describe("streamed tool calls", () => {
  const start = (id, index?) => ({ index, id, function: { name: id, arguments: '{"a":' } });
  const rest = (index?, name?) => ({ index, function: { name, arguments: "1}" } });

  it.each([
    ["from 0, in turns", [start("x", 0), start("y", 1), rest(0), rest(1)]],
    ["from 1", [start("x", 1), rest(1), start("y", 2), rest(2)]],
    ["all alike", [start("x", 0), rest(0), start("y", 0), rest(0)]],
    ["not at all", [start("x"), rest(), start("y"), rest()]],
    ["with the name repeated", [start("x", 0), rest(0, "x"), start("y", 1), rest(1, "y")]],
  ])("are put together when numbered %s", async (_how, pieces) => {
    const choices = [...pieces.map((piece) => ({ delta: { tool_calls: [piece] } })), { finish_reason: "tool_calls" }];
    const body = choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join("");
    const { message } = JSON.parse(await readStream(Readable.from([Buffer.from(body)]), () => {})).choices[0];
    expect(message.tool_calls).toEqual(["x", "y"].map((id) => ({ id, function: { name: id, arguments: '{"a":1}' } })));
  });
});

describe("a backlog of mail", () => {
  it("gives its oldest letters without the later segments being read", async () => {
    const folder = project();
    const office = new Office(folder, { say: sayIn("en"), warn() {}, segmentEvents: 5 });
    for (let i = 1; i <= 24; i++) await office.send(org.find("dave"), org.find("eve"), `${i}`);
    rmSync(join(folder, "000010.jsonl"));
    for (const read of [0, 3, 4]) {
      await office.markRead("eve", read);
      expect(office.oldestWaiting("eve", 3).map(({ text }) => Number(text) - read)).toEqual([1, 2, 3]);
    }
  });

  it("is said to remain when the rounds of one run are used up", async () => {
    const [root, server] = [sixProject(), await teamServer(() => undefined)];
    const office = new Office(join(root, ".work/team"), { say: sayIn("en"), warn() {} });
    for (let i = 0; i < 21; i++) await office.send(org.find("dave"), org.find("eve"), "長".repeat(7000));
    const flags = { model: "scripted", env: server.env };
    const { result } = await call(root, "send", { from: "dave", to: "eve", text: "Hi." }, flags);
    expect(result.warnings).toContainEqual(expect.stringContaining("Mail still waits for eve"));
  });
});

it("tells of a loop guard in Japanese throughout", async () => {
  const office = new Office(project(), { say: sayIn("ja"), warn() {} });
  for (let i = 0; i < 7; i++)
    await office.send(org.find("dave"), org.find("eve"), "x", { key: `${i}`, run_id: "r", parents: [] });
  expect(office.letters("bob", 1)[0].text).toContain("上限: 2 者間で 10 分に 6 通");
});

it("keeps an answer's code as code in the report, and the rest of its markup as text", async () => {
  const answer =
    "See `a<b>` and `c` <i>now</i>:\n```js\nif (a) {\n  b(); // ```` <u>\n}\n```\n- one\n  - two\n```\n<s>";
  const [root, server] = [sixProject(), await teamServer(({ answering }) => (answering ? { answer } : undefined))];
  const { artifacts } = await call(root, "ask", { text: "Why?" }, { model: "scripted", env: server.env, locale: "ja" });
  const html = new MarkdownIt({ html: true }).render(readFileSync(join(root, artifacts[0].path), "utf8"));
  expect(html).toContain("See <code>a&lt;b&gt;</code> and <code>c</code> &lt;i&gt;now&lt;/i&gt;:");
  expect(html).toContain("<pre><code>if (a) {\n  b(); // ```` &lt;u&gt;\n}\n</code></pre>");
  expect(html).toMatch(/<li>one\s<ul>\s<li>two.*<code>&lt;s&gt;\n<\/code>.*<h2>根拠.*<td>完了/s);
});

describe("a conversation", () => {
  it.each([
    ["zed", "unknown_anima"],
    ["dave", "no_model"],
  ])("with %s is refused before anything is typed", async (to, code) => {
    const chat = (text) => call(sixProject(), "chat", { to, text });
    await expect(converse(to, chat)).rejects.toMatchObject({ code });
  });

  it("takes pasted lines as one message, and outlasts a text that is refused", async () => {
    const stdin = Object.assign(new PassThrough(), { isTTY: true });
    const spies = [
      vi.spyOn(process, "stdin", "get").mockReturnValue(stdin),
      vi.spyOn(process.stderr, "write").mockReturnValue(true),
    ];
    onTestFinished(() => void spies.map((spy) => spy.mockRestore()));
    const [typed, heard] = [["one\n\ntwo\n", "three\n", "\n"], []];
    const code = await converse("dave", async (text) => {
      heard.push(text);
      stdin.write(typed.shift());
      throw new InputError("invalid_text", "No.");
    });
    expect([code, heard]).toEqual([0, ["", "one\n\ntwo", "three"]]);
  });
});

describe("an MCP server", () => {
  const { signal } = new AbortController();

  it("over HTTP gives the text of an embedded resource, and has its session ended", async () => {
    const mcp = new McpServer({ name: "wiki", version: "1" });
    mcp.registerTool("page", {}, () => ({
      content: [{ type: "resource", resource: { uri: "w://a", text: "Body." } }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "s" });
    await mcp.connect(transport);
    const ended = new Promise((resolve) => Object.assign(mcp.server, { onclose: () => resolve(true) }));
    const server = createServer((request, response) => transport.handleRequest(request, response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const { tools, close } = await connectMcp({ url: `http://127.0.0.1:${server.address().port}/` }, signal);
    expect(await tools[0].run({}, signal)).toBe("Body.");
    await close();
    expect(await ended).toBe(true);
  });

  it("that does not start is quoted on why", async () => {
    const args = ["-e", "console.error('TICKETS_URL is not set')"];
    await expect(connectMcp({ command: process.execPath, args }, signal)).rejects.toThrow("TICKETS_URL is not set");
  });

  it("that is given to nobody in the chart gets a warning", async () => {
    const mcp_servers = { wiki: { command: "wiki", animas: ["dav"] } };
    const root = project({ "mine.json": { mcp_servers, animas: chartOf(SIX) } });
    const flags = { model: "scripted", env: (await modelServer()).env, config: "mine.json" };
    expect((await call(root, "ask", { text: "Hi." }, flags)).warnings).toContainEqual(
      expect.stringContaining('has the tools of "mcp_servers.wiki"'),
    );
  });
});
