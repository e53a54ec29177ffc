import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Warn } from "../errors.js";
import { MB, readText } from "../text/file.js";
import { parseJson } from "../text/json.js";
import type { Locale } from "../text/locale.js";
import { keepSecret } from "../text/secrets.js";
import { overLimit } from "../text/size.js";
import { isRecord } from "../text/values.js";
import { checkInside, ownFile } from "./inside.js";
import { checkSettings, knownKey, misspeltKey } from "./keys.js";
import { PACKAGE_ROOT } from "./packaged.js";
import { chooseQueue, type QueueSetting } from "./queue.js";
import { CONFIG_VERSION, ConfigFile, type Credential, type McpServer, type Price } from "./schema.js";
import { homeFolder, isTrusted, withoutSpending } from "./trust.js";

const MAX_CONFIG_BYTES = 4 * MB;
const MAX_CONFIG_VALUES = 200_000;
const MAX_ANIMAS = 20_000;

/** What a command line or a caller says over the files. */
export interface Overrides {
  /** A file, or its content, that replaces the project's `config.json`. Naming it vouches for it. */
  readonly config?: string | object;
  /** A name turns the model pass on, `false` turns it off. */
  readonly model?: string | false;
  readonly locale?: Locale;
  /** A URL sends model calls to the workers of that queue, `false` keeps them in this process. */
  readonly queue?: string | false;
}

export interface Settings {
  /** The file that the chart came from, as errors name it. */
  readonly file: string;
  readonly locale: Locale;
  readonly model: string | undefined;
  readonly strongModel: string | undefined;
  /** Set by `--no-model`, which also silences the animas that name their own. */
  readonly modelOff: boolean;
  readonly credential: string | undefined;
  readonly credentials: Readonly<Record<string, Credential>>;
  readonly prices: Readonly<Record<string, Price>>;
  readonly mcpServers: Readonly<Record<string, McpServer>>;
  readonly concurrency: number;
  /** False if no config gives `concurrency`, which then follows what a queue's workers can take. */
  readonly isConcurrencySet: boolean;
  readonly queue: QueueSetting | undefined;
  readonly budget: {
    readonly usd: number;
    readonly tokens: number;
    readonly daily_usd: number;
    readonly daily_tokens: number;
  };
  readonly calls: {
    readonly timeout_seconds: number;
    readonly max_output_tokens: number;
    readonly context_tokens?: number;
  };
  /** What the daemon does after a save. */
  readonly onSave: "rules" | "model";
  readonly silenceSeconds: number;
  readonly gate: { readonly p0: number; readonly p1: number; readonly model_findings: "block" | "advisory" };
  readonly rules: NonNullable<ConfigFile["rules"]>;
  readonly requirements: readonly string[] | undefined;
  readonly animas: NonNullable<ConfigFile["animas"]>;
}

export const DEFAULT_GATE = { p0: 1, p1: 2, model_findings: "block" } as const;

/** Flags, then the environment, then the project's config, then the user's own, then the defaults. */
export function loadSettings(root: string, overrides: Overrides, warn: Warn): Settings {
  const userPath = join(homeFolder(), "config.json");
  // The first AnimaWorks keeps many more keys in this file, and they are no concern of a project's run.
  const user = existsSync(userPath) ? checkConfig(readConfig(userPath, userPath), userPath, () => {}) : {};
  const caps = { usd: 2, tokens: 2_000_000, daily_usd: 5, daily_tokens: 5_000_000, ...defined(user.budget) };
  const { config } = overrides;
  const shown = typeof config === "object" ? "the given config" : (config ?? "config.json");
  const given = typeof config === "string" ? readConfig(resolve(root, config), config) : config;
  const project = config === undefined ? projectConfig(root, caps, warn) : checkConfig(given, shown, warn);
  if (user.animas && !project.animas) {
    warn(
      `The chart in ${userPath} is not used, as a chart belongs to a project. Name that file with --config to use it.`,
    );
  }
  for (const glob of project.requirements ?? []) checkInside(glob, `${shown}: "requirements"`);

  const credentials = { ...user.credentials, ...project.credentials };
  for (const { api_key, api_key_env } of Object.values(credentials)) {
    keepSecret(api_key ?? variable(api_key_env) ?? "");
  }
  keepSecret(process.env.OPENAI_API_KEY ?? "");

  const named = overrides.model || process.env.ANIMAWORKS_MODEL || project.model || user.model || undefined;
  return {
    file: project.animas ? shown : "the packaged chart",
    locale: overrides.locale ?? project.locale ?? user.locale ?? "en",
    model: named,
    strongModel: project.models?.strong || user.models?.strong || named,
    modelOff: overrides.model === false,
    credential: project.credential ?? user.credential,
    credentials,
    prices: { ...user.prices, ...project.prices },
    mcpServers: {
      ...serversOf(user, homeFolder()),
      ...serversOf(project, typeof config === "string" ? dirname(resolve(root, config)) : root),
    },
    concurrency: project.concurrency ?? user.concurrency ?? 8,
    isConcurrencySet: (project.concurrency ?? user.concurrency) !== undefined,
    queue: chooseQueue(overrides.queue, project.queue_url || user.queue_url),
    budget: { ...caps, ...defined(project.budget) },
    calls: { timeout_seconds: 240, max_output_tokens: 8192, ...defined(user.calls), ...defined(project.calls) },
    onSave: project.on_save ?? "rules",
    silenceSeconds: project.silence_seconds ?? user.silence_seconds ?? 60,
    gate: { ...DEFAULT_GATE, ...defined(project.gate) },
    rules: project.rules ?? {},
    requirements: project.requirements,
    animas: project.animas ?? packagedChart(),
  };
}

/** `process.env` also answers to names such as "constructor". */
export function variable(name = ""): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name] : undefined;
}

function serversOf({ mcp_servers = {} }: ConfigFile, folder: string): Settings["mcpServers"] {
  return Object.fromEntries(Object.entries(mcp_servers).map(([name, server]) => [name, { ...server, folder }]));
}

function packagedChart(): Settings["animas"] {
  const path = join(PACKAGE_ROOT, "config.json");
  return checkConfig(readConfig(path, path), path, () => {}).animas ?? {};
}

function projectConfig(root: string, caps: Settings["budget"], warn: Warn): ConfigFile {
  const shown = "config.json";
  if (!existsSync(join(root, shown))) return {};
  const data = readConfig(ownFile(root, shown), shown);
  if (isAnotherProgramsConfig(data)) {
    warn(`${shown} looks like another program's, so it is ignored. Name a file for AnimaWorks with --config.`);
    return {};
  }
  // Trusted or not: an endpoint gets the user's key, a queue their code, and an MCP server is a program.
  const { credentials, mcp_servers, queue_url, ...file } = checkConfig(data, shown, warn);
  for (const key of Object.keys(defined({ credentials, mcp_servers, queue_url }))) {
    warn(`${shown}: "${key}" is ignored in a project's config. Put it in ~/.animaworks/config.json.`);
  }
  if (isTrusted(root)) return file;
  const { file: safe, ignored } = withoutSpending(file, caps);
  if (ignored.length > 0) {
    warn(
      `${shown} is not trusted, so these are ignored: ${ignored.join(", ")}. Run \`animaworks trust\` to allow them.`,
    );
  }
  return safe;
}

function readConfig(path: string, shown: string): unknown {
  return parseJson(readText(path, shown, MAX_CONFIG_BYTES), shown, MAX_CONFIG_VALUES);
}

function checkConfig(data: unknown, shown: string, warn: Warn): ConfigFile {
  if (isRecord(data) && isRecord(data.animas) && Object.keys(data.animas).length > MAX_ANIMAS) {
    throw overLimit(shown, MAX_ANIMAS, "animas", "Use a smaller chart");
  }
  const file = checkSettings(ConfigFile, data, shown, warn);
  if (typeof file.version === "number" && file.version > CONFIG_VERSION) {
    warn(`${shown} has version ${file.version}, and this AnimaWorks knows ${CONFIG_VERSION}. Upgrade it.`);
  }
  return file;
}

/** True if it has none of the keys that only we use, and more keys of its own than of the common ones. */
export function isAnotherProgramsConfig(data: unknown): boolean {
  if (!isRecord(data)) return true;
  const known = Object.keys(ConfigFile.shape);
  const keys = Object.keys(data).filter((key) => !/^(\$|\/\/|version$)/.test(key));
  const ours = keys.flatMap((key) => knownKey(key, known) ?? misspeltKey(key, known) ?? []);
  const distinctive = ours.includes("animas") || isRecord(data.gate) || isRecord(data.budget);
  return !distinctive && keys.length > 2 * ours.length;
}

function defined<T extends object>(values: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
