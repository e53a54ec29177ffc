/** Review, send back, and at last ask a person: the same for new stories and for mended ones. */

import { commentRemark, remarksOf, type SendBack } from "../../draft/remarks.js";
import { plain } from "../../draft/shapes.js";
import { blockingFindings } from "../../reduce/gate.js";
import { approvalWording, CHOICES, stuckWording } from "../../report/authored.js";
import { requestApproval } from "../../run/approval.js";
import { type RequestKind, requestKey } from "../../run/request-kinds.js";
import { sha256 } from "../../text/strings.js";
import { recordGate } from "../gate-record.js";
import type { Reviewed } from "../phases.js";
import { type Change, patchOf, promote } from "./promote.js";
import { Halt, once, type Studio } from "./studio.js";

const MAX_SEND_BACKS = 3;

/** Whoever holds a draft. */
export interface Author {
  /** What the draft would do to the project. */
  changes(): Change[];
  review(): Promise<Reviewed>;
  revise(back: SendBack): Promise<void>;
}

/** A person's yes to a draft, or nothing if they said no. */
type Ending = { readonly promoted: string | undefined };

/** A send-back, and the draft that it was about. */
type Round = { readonly back: SendBack; readonly digest: string };

/** Goes round until the draft is promoted or given up. Gives the event of the promotion. */
export async function refine(studio: Studio, author: Author): Promise<string | undefined> {
  let last: Round | undefined;
  let inARow = 0;
  for (;;) {
    const digest = sha256(JSON.stringify(author.changes()));
    const isStuck = (blocking: readonly string[]) =>
      inARow >= MAX_SEND_BACKS ? "limit" : last && mendedNothing(last, digest, blocking) ? "no_progress" : undefined;
    // A draft that was sent back is not judged again, whatever has become of the config.
    const key = `draft-${studio.sendBacks}/send-back`;
    let sent = studio.job.run.recall<SendBack>(key, null);
    if (!sent) {
      const next = await judge(studio, author, digest, isStuck);
      if ("promoted" in next) return next.promoted;
      const payload = { phase: next.phase, by: next.by, remarks: next.remarks.length };
      const step = { key, type: "draft.sent_back", actor: next.by === "gate" ? "system" : "user" };
      sent = await once(studio.job, step, () => ({ value: next, parents: studio.latest, payload }));
    }
    last = { back: sent.value, digest };
    inARow = sent.value.by === "gate" ? inARow + 1 : 0;
    studio.sendBacks++;
    studio.latest = [sent.event];
    await author.revise(sent.value);
  }
}

function mendedNothing({ back, digest }: Round, now: string, blocking: readonly string[]): boolean {
  return digest === now || (back.blocking.length > 0 && back.blocking.every((it) => blocking.includes(it)));
}

async function judge(
  studio: Studio,
  author: Author,
  digest: string,
  isStuck: (blocking: readonly string[]) => "limit" | "no_progress" | undefined,
): Promise<SendBack | Ending> {
  const { job } = studio;
  const reviewed = await author.review();
  const { result } = reviewed;
  // No rewrite could pass while a reviewer is missing.
  if (result.gaps.length > 0) throw new Halt([], result.gaps);
  studio.latest = [await recordGate(job, reviewed), ...studio.latest];

  const ask = async (kind: RequestKind, description: string, options?: readonly string[]) => {
    const question = { key: requestKey(kind, `${studio.sendBacks}/${digest.slice(0, 12)}`), description, options };
    const request = await requestApproval(job.run, question, { actor: "system", parents: studio.latest });
    if (!request.decision) throw new Halt([request]);
    const { event, selected_option: option, comment } = request.decision;
    studio.latest = [event];
    const remarks = comment?.trim() ? [commentRemark(plain(comment))] : [];
    return { isApproved: request.state === "approved", option, remarks };
  };

  const found = remarksOf(result.findings, reviewed.scope?.documents ?? []);
  const phase = result.gate.return_phase;
  if (phase !== null) {
    const rejecting = blockingFindings(result.findings, result);
    const blocking = rejecting.map(({ fingerprint }) => fingerprint);
    const back = { phase, blocking, remarks: found, doubts: result.open_questions };
    const cause = isStuck(blocking);
    if (!cause) return { ...back, by: "gate" };
    const { isApproved, option, remarks } = await ask("decision", stuckWording(cause, rejecting, job.say), CHOICES);
    if (!isApproved) return { promoted: undefined };
    // The comment is advice on the findings, and opens no part that they do not.
    const advice = remarks.map((remark) => ({ ...remark, isLight: true }));
    if (option !== "accept") return { ...back, remarks: [...advice, ...back.remarks], by: "person" };
  }

  const changes = author.changes();
  if (changes.length === 0) return { promoted: undefined };
  const { isApproved, remarks } = await ask("promotion", approvalWording(changes, result.gate, job.say));
  if (!isApproved && remarks.length === 0) return { promoted: undefined };
  // The comment may well be "mend those findings", so the writer is told them. They open nothing themselves.
  const known = found.map((remark) => ({ ...remark, isLight: true }));
  if (!isApproved) return { phase: 3, blocking: [], remarks: [...remarks, ...known], doubts: [], by: "person" };
  const { event } = await once(job, { key: `promote/${digest}`, type: "draft.promoted", actor: "user" }, () => {
    promote(job, changes);
    const payload = { paths: changes.map(({ path }) => path), patch_sha256: sha256(patchOf(changes)) };
    return { value: null, parents: studio.latest, payload };
  });
  return { promoted: event };
}
