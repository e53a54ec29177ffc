import type * as z from "zod";
import type { Operations } from "../../ops/table.js";
import { say } from "./prefs.js";
import { remembered, Store } from "./store.js";

export type Name = keyof Operations;
export type Input<Op extends Name> = z.input<Operations[Op]["input"]>;
export type Output<Op extends Name> = z.output<Operations[Op]["output"]>;

/** It opens only the daemon that now holds this very origin, and dies with that daemon. */
export const token = remembered("token");

/** `refused`: the daemon answers, but takes another token. */
export const link = new Store<"opening" | "open" | "lost" | "refused">("opening");

export class Refusal extends Error {}

export function authorised(): HeadersInit {
  return { authorization: `Bearer ${token.value}` };
}

/** The answer as it came, so that one that has not changed need not be read or drawn. */
export async function callForText<Op extends Name>(name: Op, input: Input<Op>, signal?: AbortSignal): Promise<string> {
  const sent = token.value;
  const request = { method: "POST", headers: authorised(), body: JSON.stringify(input), signal };
  const response = await fetch(`/ops/${name}`, request).catch(() => {
    throw new Error(
      say(
        "The daemon does not answer. Run `animaworks start`, then try again.",
        "デーモンが応答しません。`animaworks start` を実行してから、もう一度お試しください。",
      ),
    );
  });
  const text = await response.text();
  if (response.ok) return text;
  if (response.status === 401 && sent === token.value) link.set("refused");
  throw new Refusal(JSON.parse(text).detail);
}

export async function call<Op extends Name>(name: Op, input: Input<Op>): Promise<Output<Op>> {
  return JSON.parse(await callForText(name, input));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
