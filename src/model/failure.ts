import { MB } from "../text/file.js";
import { maskSecrets } from "../text/secrets.js";
import { clip } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { ModelError } from "./model.js";

export const MAX_REPLY_BYTES = 16 * MB;

/** OpenRouter, among others, reports failures inside a 200. */
export function errorInBody(error: unknown): ModelError {
  const code = isRecord(error) ? Number(error.code ?? error.status) : Number.NaN;
  return failureOf(code >= 400 && code < 600 ? code : 502, error);
}

export class HttpFailure extends ModelError {
  constructor(
    /** The status that says what is wrong: 402 for a spent quota, even if it came as 429. */
    readonly status: number,
    /** Every word of the error, for telling which feature it refuses. */
    readonly detail: string,
    ...rest: ConstructorParameters<typeof ModelError>
  ) {
    super(...rest);
  }
}

const NEXT_STEPS: Record<number, string> = {
  401: "Check the API key",
  402: "Add credit to the account",
  403: "Check what the API key may use",
  404: "Check the model's name and the base URL",
};

export function failureOf(given: number, error: unknown, retryAfterMs?: number): HttpFailure {
  const detail = clip(JSON.stringify(error ?? ""), 4000);
  const noCredit = /insufficient_quota|billing_hard_limit|credit balance|insufficient.(?:credit|balance)/i.test(detail);
  // Gemini answers a wrong key with 400.
  const status = noCredit ? 402 : given === 400 && /api.key.(?:not.valid|invalid)/i.test(detail) ? 401 : given;
  const next = status >= 300 && status < 400 ? "Check the base URL" : NEXT_STEPS[status];
  const message = `HTTP ${given}: ${describe(error)}${next ? ` (${next})` : ""}`;
  const passing = status === 408 || status === 409 || status >= 500;
  const kind = status === 429 ? "rate_limit" : passing ? "transient" : "permanent";
  // Gemini tells its wait in the body.
  const delay = /"retryDelay":"([\d.]{1,20})s"/.exec(detail)?.[1];
  return new HttpFailure(status, detail, kind, message, retryAfterMs ?? (delay ? Number(delay) * 1000 : undefined));
}

export function describe(error: unknown): string {
  const message = isRecord(error) ? (error.message ?? JSON.stringify(error)) : (error ?? "no cause given");
  return clip(maskSecrets(String(message)).replace(/\s+/g, " "), 300);
}

export function failedMidReply(error: unknown): ModelError {
  return new ModelError("lost", `the server failed mid-reply: ${describe(error)}`);
}

/** The server did the work, so it is charged for. Another try would only bring as much again. */
export function tooLarge(what: string, limit: number): ModelError {
  return Object.assign(new ModelError("lost", `${what} is over the limit of ${limit / MB} MB`), { isFinal: true });
}
