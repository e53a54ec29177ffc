import type { Credential } from "../config/schema.js";
import { type Settings, variable } from "../config/settings.js";
import { InputError } from "../errors.js";
import { keepSecret } from "../text/secrets.js";
import { suggest } from "../text/suggest.js";

export interface Endpoint {
  readonly url: string;
  readonly key: string | undefined;
  readonly fromEnvironment: boolean;
}

const OPENAI_URL = "https://api.openai.com/v1";

/** Where a credential of that name or type goes when it gives no `base_url`. A key never goes to another provider. */
const PROVIDER_URLS = new Map([
  ["openai", OPENAI_URL],
  ["default", OPENAI_URL],
  ["anthropic", "https://api.anthropic.com/v1"],
  ["gemini", "https://generativelanguage.googleapis.com/v1beta/openai"],
  ["openrouter", "https://openrouter.ai/api/v1"],
  ["ollama", "http://localhost:11434/v1"],
]);

/** The anima's credential; or else the environment's endpoint; or else the config's, or the user's default, credential. */
export function findEndpoint(settings: Settings, credentialName: string | undefined): Endpoint | undefined {
  if (credentialName) return namedEndpoint(settings, credentialName);
  const [url, key] = [process.env.OPENAI_BASE_URL?.trim(), process.env.OPENAI_API_KEY?.trim()];
  // A key that happens to be in the shell must not send to OpenAI what the config sends elsewhere.
  if (url || (key && !settings.credential))
    return endpointOf(url || OPENAI_URL, key || undefined, "OPENAI_BASE_URL and OPENAI_API_KEY", true);
  const usable = Object.entries(settings.credentials)
    .filter(([, credential]) => keyOf(credential) || credential.base_url)
    .map(([name]) => name);
  const name =
    settings.credential ??
    ["default", "openai"].find((it) => usable.includes(it)) ??
    (usable.length === 1 ? usable[0] : undefined);
  return name === undefined ? undefined : namedEndpoint(settings, name);
}

/** As logs and cache keys name it: without the query, which may hold a key. */
export function publicUrl({ url }: Endpoint): string {
  return url.replace(/\?.*/s, "");
}

export function noEndpointError(model: string): InputError {
  return new InputError(
    "no_endpoint",
    `The model "${model}" is named, but no key or endpoint is. Set OPENAI_API_KEY or OPENAI_BASE_URL, name a ` +
      '"credential" from ~/.animaworks/config.json, or run with --no-model.',
  );
}

function namedEndpoint({ credentials }: Settings, name: string): Endpoint {
  const where = `The credential "${name}"`;
  const credential = Object.hasOwn(credentials, name) ? credentials[name] : undefined;
  if (!credential) {
    const hint = suggest(name, Object.keys(credentials));
    throw new InputError("unknown_credential", `${where} is not in ~/.animaworks/config.json. ${hint}`);
  }
  const key = keyOf(credential);
  const url = credential.base_url || PROVIDER_URLS.get(credential.type ?? "") || PROVIDER_URLS.get(name);
  if (!url) throw new InputError("no_endpoint", `${where} has no "base_url". Add one, or set "type" to "openai".`);
  if (!key && (credential.api_key_env || (!credential.base_url && url.startsWith("https:")))) {
    throw new InputError("no_endpoint", `${where} has no key. Set ${credential.api_key_env ?? 'its "api_key"'}.`);
  }
  return endpointOf(url, key, where, false);
}

function keyOf({ api_key, api_key_env }: Credential): string | undefined {
  return api_key || variable(api_key_env)?.trim() || undefined;
}

function endpointOf(url: string, key: string | undefined, where: string, fromEnvironment: boolean): Endpoint {
  keepSecret(key ?? "");
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new InputError(
      "invalid_endpoint",
      `${where}: the base URL must look like https://host/v1, with no password in it.`,
    );
  }
  if (key && /[^!-~]/.test(key)) {
    throw new InputError(
      "invalid_endpoint",
      `${where}: the key holds a space or a non-ASCII character. Copy it again.`,
    );
  }
  for (const [name, value] of parsed.searchParams) if (/key|token|sig|code/i.test(name)) keepSecret(value);
  parsed.pathname = parsed.pathname.replace(/\/(?:chat\/completions\/?)?$/, "");
  return { url: parsed.href, key, fromEnvironment };
}
