// What must work in an install. Each takes its folder, the node to run it with, and the path of its command.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { envOf, ROOT, run } from "./run.mjs";

/** A fresh copy of the example app, and the options that run a command in it. */
function inApp({ cwd, node }, env) {
  const app = join(cwd, "app");
  rmSync(app, { recursive: true, force: true });
  cpSync(join(ROOT, "examples/bookshop"), app, { recursive: true, filter: (path) => basename(path) !== ".work" });
  return { cwd: app, node, env: { HOME: cwd, ...env } };
}

export function checkJob(install) {
  const log = join(install.cwd, "threads.log");
  const probe = JSON.stringify(join(ROOT, "scripts/install/threads.cjs"));
  const options = inApp(install, { THREADS_LOG: log, NODE_OPTIONS: `--require ${probe}` });
  // Enough code for a second thread.
  mkdirSync(join(options.cwd, "many"));
  for (let i = 0; i < 40; i++) {
    const route = `import express from "express";\nconst app = express();\napp.get("/many/${i}", () => {});\n`;
    writeFileSync(join(options.cwd, `many/${i}.ts`), route + "// A line that makes the file longer.\n".repeat(1000));
  }
  writeFileSync(log, "");
  const { facts, gate_decision } = JSON.parse(run(install.bin, ["run", "--json"], { ...options, status: 1 }));
  assert.equal(gate_decision.result, "reject");
  assert.equal(facts.filter(({ key }) => key.startsWith("GET /many/")).length, 40);
  assert.match(readFileSync(log, "utf8"), /^(?:started\n)+$/);
}

export async function checkMcp(install) {
  const { cwd, node, env } = inApp(install);
  const stdio = ["pipe", "pipe", "inherit"];
  const server = spawn(install.bin, ["mcp"], { cwd, env: envOf(node, env), stdio, timeout: 120_000 });
  const closed = once(server, "close");
  const clientInfo = { name: "check", version: "1" };
  for (const message of [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "org" } },
  ])
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let answer;
  for await (const line of createInterface(server.stdout)) {
    answer = JSON.parse(line);
    if (answer.id === 2) server.stdin.end();
  }
  await closed;
  assert.equal(answer?.id, 2, "`animaworks mcp` ended without answering.");
  assert.ok(JSON.parse(answer.result.content[0].text).animas.length > 0);
}

export async function checkDaemon(install) {
  const options = inApp(install);
  try {
    const { url, token, pid } = JSON.parse(run(install.bin, ["start", "--port", "0", "--json"], options));
    assert.ok(pid > 0);
    const page = await (await fetch(url)).text();
    const parts = [...page.matchAll(/(?:src|href)="([^"#]+)"/g)].map(([, path]) => new URL(path, url));
    assert.ok(parts.some(({ pathname }) => pathname.endsWith(".js")));
    for (const part of parts) assert.equal((await fetch(part)).status, 200, `${part} is not served.`);
    const headers = { authorization: `Bearer ${token}` };
    const { animas } = await (await fetch(new URL("/ops/org", url), { method: "POST", headers })).json();
    assert.ok(animas.length > 0);
  } finally {
    run(install.bin, ["stop"], options);
  }
}

export function checkLibrary(install) {
  const { cwd } = install;
  const options = { ...inApp(install), cwd };
  cpSync(join(ROOT, "scripts/install/consumer.ts"), join(cwd, "consumer.ts"));
  const strict = ["--strict", "--skipLibCheck", "false", "--module", "nodenext", "--target", "es2022"];
  run(join(ROOT, "node_modules/.bin/tsc"), [...strict, "consumer.ts"], options);
  const { findings, endpoints, calls, ...rest } = JSON.parse(run(install.node, ["consumer.js"], options));
  assert.ok(findings > 0 && endpoints > 0 && calls > 0);
  assert.deepEqual(rest, { verified: true, route: ["dev", "lead"] });
}

export async function checkWithoutQueue(install) {
  const queue = createServer().listen(0, "127.0.0.1");
  await once(queue, "listening");
  try {
    const args = ["review", "--model", "any", "--queue", `redis://127.0.0.1:${queue.address().port}`, "--json"];
    const { error } = JSON.parse(run(install.bin, args, { ...inApp(install), status: 2 }));
    assert.equal(error.code, "queue_not_installed");
  } finally {
    queue.close();
  }
}
