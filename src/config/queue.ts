import { InputError } from "../errors.js";
import { keepSecret } from "../text/secrets.js";

/** A queue's URL as the user gave it, and where. It is checked only when a model call would go there. */
export interface QueueSetting {
  readonly url: string;
  readonly source: string;
}

export interface QueueAddress {
  /** The URL without its password, for messages. */
  readonly shown: string;
  readonly host: string;
  readonly port: number;
  readonly db: number;
  readonly tls: boolean;
  readonly username: string | undefined;
  readonly password: string | undefined;
}

/** The flag, then the environment, then the config. */
export function chooseQueue(flag: string | false | undefined, inConfig: string | undefined): QueueSetting | undefined {
  const given = [
    { url: flag || "", source: "--queue" },
    { url: process.env.ANIMAWORKS_QUEUE_URL?.trim() ?? "", source: "ANIMAWORKS_QUEUE_URL" },
    { url: inConfig ?? "", source: '"queue_url" in the config' },
  ].filter(({ url }) => url !== "");
  for (const { url } of given) keepSecret(decoded(parsed(url)?.password ?? ""));
  const [first] = given;
  if (flag === false || !first) return undefined;
  // `resume` and `restart` remember a URL without its password, and find that again here.
  const whole = given.find(({ url }) => parsed(url)?.password && withoutPassword(url) === withoutPassword(first.url));
  return whole ?? first;
}

/** The `--queue` flag as it may be stored. Of a malformed URL nothing is kept, as the password could be anywhere in it. */
export function withoutPassword(url: string | false | undefined): string | false | undefined {
  if (!url) return url;
  const found = parsed(url);
  return found ? shownOf(found) : "(malformed)";
}

/** Without the user too, as in redis://WORD@host the word is often a password that lacks its colon. */
function shownOf({ protocol, host, pathname }: URL): string {
  return `${protocol}//${host}${pathname.replace(/\/$/, "")}`;
}

export function addressOf({ url, source }: QueueSetting): QueueAddress {
  const found = parsed(url);
  if (!found) {
    throw new InputError(
      "invalid_queue",
      `${source}: the queue's URL must look like redis://:<password>@<host>:6379, or rediss://… for TLS. ` +
        "In a password, write any of # / ? % as %23 %2F %3F %25.",
    );
  }
  return {
    shown: shownOf(found),
    host: found.hostname.replace(/^\[|\]$/g, ""),
    port: Number(found.port || 6379),
    db: Number(found.pathname.slice(1)),
    tls: found.protocol === "rediss:" || found.protocol === "valkeys:",
    username: decoded(found.username) || undefined,
    password: decoded(found.password) || undefined,
  };
}

function parsed(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isPlain = url?.hostname && !url.search && !url.hash && /^(?:\/\d{0,5})?$/.test(url.pathname);
  return isPlain && /^(?:redis|valkey)s?:$/.test(url.protocol) ? url : undefined;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
