#!/usr/bin/env node
// The entry of the built CLI. It loads the bundle's chunks with the bytecode that the build saved for them, so that
// they need not be parsed and compiled at every start. Under another build of Node they simply are.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import { Script } from "node:vm";

// Code and bytecode come from one build. V8 refuses what another version or other flags made, but cannot tell two
// builds of one version apart. Their sizes can.
const NODE = `${process.version}-${statSync(process.execPath, { throwIfNoEntry: false })?.size}`;
const BYTECODE = `${__dirname}${sep}bytecode-${NODE}`;

const loaded = new Map<string, { script: Script; module: { exports: unknown } }>();

function compile(name: string): Script {
  const bytecode = `${BYTECODE}${sep}${name}.bin`;
  const source = `(function(module,require,__filename){${readFileSync(__dirname + sep + name, "utf8")}})`;
  return new Script(source, { filename: name, cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined });
}

function load(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice(2);
  let chunk = loaded.get(name);
  if (!chunk) {
    chunk = { script: compile(name), module: { exports: {} } };
    loaded.set(name, chunk);
    chunk.script.runInThisContext()(chunk.module, load, __dirname + sep + name);
  }
  return chunk.module.exports;
}

/** Only the build calls this, after a command: V8 compiles a function when it first runs, and saves only those. */
export function saveBytecode(): void {
  const isFirst = mkdirSync(BYTECODE, { recursive: true }) !== undefined;
  const chunks = readdirSync(__dirname).filter((name) => name.endsWith(".js") && name !== "main.js");
  for (const name of isFirst ? chunks : loaded.keys()) {
    writeFileSync(`${BYTECODE}${sep}${name}.bin`, (loaded.get(name)?.script ?? compile(name)).createCachedData());
  }
}

load("./cli.js");
