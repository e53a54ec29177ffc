import * as z from "zod";
import type { GateDecision } from "../reduce/gate.js";
import type { Finding } from "../reduce/shapes.js";
import { REQUEST_KINDS } from "../run/request-kinds.js";
import type { Say } from "../text/locale.js";
import { andMore } from "../text/locale.js";
import { clip, listSome } from "../text/strings.js";

/** What a run that writes requirements adds to its result. */
export const Authorship = z.object({
  /** What it waits for. The first option is the recommended one. */
  requests: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(REQUEST_KINDS),
      description: z.string(),
      options: z.array(z.string()),
    }),
  ),
  draft: z.object({
    /** The interviewer's summary of what is settled. */
    understood: z.string(),
    assumptions: z.array(z.string()),
    send_backs: z.number(),
    /** The files of the project that it is for, and what it does to them, as a unified diff. */
    paths: z.array(z.string()),
    change: z.string(),
    promoted: z.boolean(),
  }),
});

/** What a person may do with a draft that the gate keeps rejecting, besides giving it up. */
export const CHOICES = ["retry", "accept"];

const MAX_LISTED = 5;

export function stuckWording(cause: "limit" | "no_progress", findings: readonly Finding[], say: Say): string {
  const opening =
    cause === "limit"
      ? say(
          "The gate still rejects the draft after three send-backs.",
          "3 回差し戻しても、下書きはゲートを通りません。",
        )
      : say(
          "The last rewrite mended nothing that the gate rejects.",
          "前回の書き直しでは、差し戻しの原因が 1 つも解消されませんでした。",
        );
  const listed = findings
    .slice(0, MAX_LISTED)
    .map(({ severity, description }) => `${severity} ${clip(description, 200)}`);
  const more = findings.length - MAX_LISTED;
  return [
    `${opening} ${say("Retry, with advice if you have any, or accept it with its findings?", "助言を添えてやり直すか、指摘が残ったまま受け入れるかを選んでください。")}`,
    ...listed,
    ...(more > 0 ? [say(`and ${more} more`, `ほか ${more} 件`)] : []),
  ].join("\n");
}

export function approvalWording(changes: readonly { path: string }[], gate: GateDecision, say: Say): string {
  const counts = `(${gate.p0_count} P0, ${gate.p1_count} P1, ${gate.p2_count} P2)`;
  const paths = listSome(
    changes.map(({ path }) => path),
    MAX_LISTED,
    andMore(say),
  );
  return gate.result === "pass"
    ? say(
        `The draft passed the gate ${counts}. Write it to ${paths}?`,
        `下書きはゲートを通りました ${counts}。${paths} に書き込みますか？`,
      )
    : say(
        `The draft did not pass the gate ${counts}. Write it to ${paths} all the same?`,
        `下書きはゲートを通っていません ${counts}。それでも ${paths} に書き込みますか？`,
      );
}
