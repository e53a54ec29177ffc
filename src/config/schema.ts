import * as z from "zod";
import { LOCALES } from "../text/locale.js";
import { oneOf, Strings } from "./keys.js";

export const CONFIG_VERSION = 1;

/** Takes `ja-JP` and `EN` too. */
export const LocaleName = z.preprocess(
  (value) => (typeof value === "string" ? value.split(/[-_.]/)[0] : value),
  oneOf(...LOCALES),
);

const Name = z.string().trim();

const DAILY_CAPS = { daily_usd: z.number().nonnegative().optional(), daily_tokens: z.int().nonnegative().optional() };

const AnimaSettings = z.object({
  supervisor: Name.optional(),
  speciality: z.string().optional(),
  role: Strings.optional(),
  model: Name.optional(),
  credential: Name.optional(),
  budget: z.object(DAILY_CAPS).optional(),
  heartbeat: z.union([z.string(), z.number(), z.literal(false)]).optional(),
  cron: z
    .array(
      z.object({
        schedule: z.string(),
        timezone: Name.optional(),
        task: Name.optional(),
        run: oneOf("run", "review", "explore").optional(),
      }),
    )
    .optional(),
});

const Chart = z.record(z.string(), AnimaSettings.nullable());

const Credential = z.object({
  type: Name.optional(),
  api_key: Name.optional(),
  /** The name of an environment variable that holds the key. */
  api_key_env: Name.optional(),
  base_url: Name.optional(),
});
export type Credential = z.infer<typeof Credential>;

/** Dollars per million tokens. */
const Price = z.object({ input: z.number().nonnegative(), output: z.number().nonnegative() });
export type Price = z.infer<typeof Price>;

const McpServer = z.object({
  command: Name.optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  url: Name.optional(),
  headers: z.record(z.string(), z.string()).optional(),
  /** Who gets its tools. */
  roles: Strings.optional(),
  animas: Strings.optional(),
  /** Tools that need no approval, besides those that the server itself declares read-only. */
  read_only: Strings.optional(),
});
/** `folder` is that of the config that names it, and is where it is started. */
export type McpServer = z.infer<typeof McpServer> & { readonly folder: string };

/** `config.json` as written. Every key is optional. */
export const ConfigFile = z.object({
  version: z.union([z.number(), z.string()]).optional(),
  locale: LocaleName.optional(),
  model: Name.optional(),
  models: z.object({ strong: Name.optional() }).optional(),
  credential: Name.optional(),
  credentials: z.record(z.string(), Credential).optional(),
  prices: z.record(z.string(), Price).optional(),
  mcp_servers: z.record(z.string(), McpServer).optional(),
  queue_url: Name.optional(),
  concurrency: z.int().min(1).max(1024).optional(),
  budget: z
    .object({
      usd: z.number().nonnegative().optional(),
      tokens: z.int().nonnegative().optional(),
      ...DAILY_CAPS,
    })
    .optional(),
  calls: z
    .object({
      timeout_seconds: z.number().positive().max(86_400).optional(),
      max_output_tokens: z.int().min(16).optional(),
      context_tokens: z.int().min(512).optional(),
    })
    .optional(),
  on_save: oneOf("rules", "model").optional(),
  silence_seconds: z.number().positive().max(86_400).optional(),
  gate: z
    .object({
      p0: z.int().min(1).optional(),
      p1: z.int().min(1).optional(),
      model_findings: oneOf("block", "advisory").optional(),
    })
    .optional(),
  rules: z.record(z.string(), oneOf("P0", "P1", "P2", "off")).optional(),
  requirements: Strings.optional(),
  animas: Chart.optional(),
});
export type ConfigFile = z.infer<typeof ConfigFile>;
