import { Fault, messageOf } from "../errors.js";
import { asStored } from "../log/event.js";
import { maskDeep, maskSecrets } from "../text/secrets.js";
import { parseOrUndefined } from "../text/values.js";
import { withinTime } from "./deadline.js";
import { ModelError, type ModelReply, type ModelRequest, type OnText, type Target } from "./model.js";

/** One attempt within its time limit, made fit to log. It returns even if the model ignores its signal. */
export async function attempt(
  target: Target,
  request: ModelRequest,
  signal: AbortSignal,
  seconds: number,
  onText?: OnText,
): Promise<ModelReply | ModelError> {
  const late = () =>
    new ModelError("lost", `no reply within ${seconds} s (If the model is slow, raise calls.timeout_seconds)`);
  try {
    if (target.isRemote) return cleaned(await target.call(request, signal, onText));
    return cleaned(await withinTime(seconds, signal, (own) => target.call(request, own, onText), late));
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Fault) throw error;
    const failure = error instanceof ModelError ? error : new ModelError("permanent", messageOf(error));
    failure.message = maskSecrets(failure.message);
    return failure;
  }
}

function cleaned({ text, finish, usage, echo, tool_calls }: ModelReply): ModelReply {
  if (typeof text !== "string") throw new Error('the model function returned no "text"');
  // A count that is no number would turn the spend into NaN, which exceeds no cap.
  const isCounted = [usage?.input_tokens, usage?.output_tokens].every((n) => Number.isFinite(n) && Number(n) >= 0);
  const reply = {
    finish,
    echo: echo && maskDeep(echo),
    usage: usage && isCounted ? { input_tokens: usage.input_tokens, output_tokens: usage.output_tokens } : undefined,
    text: maskJsonText(text),
    tool_calls: tool_calls?.map((call) => ({ ...maskDeep(call), arguments: maskJsonText(call.arguments) })),
  };
  return asStored(reply);
}

/** Masked as plain text, JSON would keep a secret between escaped quotes, or lose a closing quote to the mask. */
function maskJsonText(text: string): string {
  const value = parseOrUndefined(text);
  if (value === undefined) return maskSecrets(text);
  // Most replies hold none, and one search of all their strings shows that.
  const strings = stringsIn(value).join("\n");
  const inside = maskSecrets(strings) === strings ? text : JSON.stringify(maskDeep(value));
  // A secret may also be known by its key, as in {"password": "…"}.
  const whole = maskSecrets(inside);
  return whole === inside || parseOrUndefined(whole) === undefined ? inside : whole;
}

function stringsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  else if (typeof value === "object" && value) for (const inner of Object.values(value)) stringsIn(inner, found);
  return found;
}
