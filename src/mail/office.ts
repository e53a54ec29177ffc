import type { Warn } from "../errors.js";
import { withLargeFields } from "../log/blobs.js";
import type { Draft } from "../log/event.js";
import { newId } from "../log/ids.js";
import { readEvents } from "../log/read.js";
import { type Anima, lineOf, route } from "../org/org.js";
import type { Say } from "../text/locale.js";
import { maskSecrets } from "../text/secrets.js";
import { trippedGuard } from "./guards.js";
import { SegmentedLog, segmentPath } from "./segments.js";
import { type Desk, deskOf, type Exchange, type Letter, Message, type TeamState } from "./state.js";

export const MAX_MESSAGE = 20_000;

/** The run that acts. Its `key` names the act, which is then done once however often the run is resumed. */
export interface Act {
  readonly key: string;
  readonly run_id: string;
  readonly parents: readonly string[];
}

export type Receipt = { readonly message_id: string; readonly route: string[] } | { readonly refused: string };

/** What the team keeps between runs: its mail, each anima's notes, and the chats. */
export class Office {
  readonly log: SegmentedLog;

  constructor(
    private readonly folder: string,
    private readonly options: {
      readonly say: Say;
      readonly warn: Warn;
      readonly segmentEvents?: number;
    },
  ) {
    this.log = new SegmentedLog(folder, options.warn, options.segmentEvents);
  }

  desk(anima: string): Desk {
    return structuredClone(deskOf(this.log.state, anima));
  }

  /** Carries a message along the chart. With an `act` it is a model's message, which the loop guards may refuse. */
  async send(from: Anima, to: Anima, text: string, act?: Act): Promise<Receipt> {
    const path = route(from, to).map((anima) => anima.name);
    let receipt: Receipt = { message_id: newId(), route: path };
    await this.log.commit((state) => {
      const earlier = act && state.done.get(act.key);
      const guard = act && !earlier && trippedGuard(state, { from: from.name, to: to.name, at: Date.now() });
      if (guard) {
        receipt = { refused: this.options.say(guard.rule, guard.ja) };
        return this.#refusal(state, { from, to, ...guard }, act);
      }
      receipt = { message_id: earlier ?? newId(), route: path };
      return earlier
        ? []
        : delivery(state, { message_id: receipt.message_id, route: path, text: maskSecrets(text) }, act);
    });
    return receipt;
  }

  #refusal(
    state: TeamState,
    { from, to, rule, ja, isNews }: { from: Anima; to: Anima; rule: string; ja: string; isNews: boolean },
    act: Act,
  ): Draft[] {
    const { run_id, parents } = act;
    const payload = { from: from.name, to: to.name, rule, notified: isNews };
    const refused = { id: newId(), type: "mail.refused", actor: "system", payload, run_id, parents };
    const text = this.options.say(
      `A loop guard stopped the exchange between ${from.name} and ${to.name}: the limit is ${rule}.`,
      `ループガードが ${from.name} と ${to.name} のやり取りを止めました（上限: ${ja}）。`,
    );
    // Whoever is above each of them, and their nearest common supervisor. A top has only itself to tell.
    const common = lineOf(from).find((anima) => lineOf(to).includes(anima));
    const told = new Set([from.supervisor ?? from, to.supervisor ?? to, ...(common ? [common] : [])]);
    const notice = ({ name }: Anima) =>
      delivery(state, { message_id: newId(), route: ["system", name], text }, undefined, refused.id);
    return [refused, ...(isNews ? [...told].flatMap(notice) : [])];
  }

  /** An anima's mail from that `seq` on, oldest first. It reads only the segments that hold some of it. */
  letters(anima: string, fromSeq: number): Letter[] {
    const { segments, read, delivered } = this.desk(anima);
    let letters: Letter[] = [];
    for (const segment of segments.toReversed()) {
      if ((letters[0]?.seq ?? delivered + 1) <= fromSeq) break;
      letters = [...this.#lettersIn(segment, anima, read), ...letters];
    }
    return letters.filter(({ seq }) => seq >= fromSeq);
  }

  /** The oldest of an anima's waiting mail. A long backlog is bisected, not read. */
  oldestWaiting(anima: string, most: number): Letter[] {
    const { segments, read, delivered } = this.desk(anima);
    if (delivered - read <= most) return this.letters(anima, read + 1).slice(0, most);
    const waitingIn = (i: number) => this.#lettersIn(segments[i] ?? 0, anima, read).filter((letter) => !letter.read);
    let first = 0;
    for (let last = segments.length - 1; first < last; ) {
      const middle = Math.floor((first + last) / 2);
      if (waitingIn(middle).length > 0) last = middle;
      else first = middle + 1;
    }
    const letters: Letter[] = [];
    for (let i = first; i < segments.length && letters.length < most; i++) letters.push(...waitingIn(i));
    return letters.slice(0, most);
  }

  #lettersIn(segment: number, anima: string, read: number): Letter[] {
    const path = segmentPath(this.folder, segment);
    const letters: Letter[] = [];
    for (const event of readEvents(path, () => {})) {
      if (event.type !== "mail.delivered" || event.actor !== anima) continue;
      const message = Message.parse(withLargeFields(path, event).payload);
      letters.push({ ...message, sent_at: event.timestamp, read: message.seq <= read });
    }
    return letters;
  }

  async markRead(anima: string, through: number): Promise<void> {
    if (through <= deskOf(this.log.state, anima).read) return;
    await this.log.commit(() => [{ type: "mail.read", actor: anima, payload: { through } }]);
  }

  writeNote(anima: string, text: string, act: Act): Promise<void> {
    return this.#once("note.written", anima, { text: maskSecrets(text) }, act);
  }

  addExchange(anima: string, exchange: Exchange, act: Act): Promise<void> {
    return this.#once("chat.exchanged", anima, exchange, act);
  }

  /** Puts a summary in place of the oldest exchanges, unless another chat has summarised them meanwhile. */
  summariseChat(
    anima: string,
    change: { replaces: string; summary: string; exchanges: number },
    act: Act,
  ): Promise<void> {
    const { replaces, ...payload } = change;
    return this.#once("chat.summarised", anima, payload, act, (state) => deskOf(state, anima).summary === replaces);
  }

  async #once(
    type: string,
    actor: string,
    payload: Draft["payload"],
    { key, ...cause }: Act,
    holds = (_: TeamState) => true,
  ) {
    await this.log.commit((state) =>
      state.done.has(key) || !holds(state) ? [] : [{ type, actor, payload: { ...payload, key }, ...cause }],
    );
  }
}

/** One event per hop. Only the last one counts as delivery, and it holds the whole message, so a crash loses no half. */
export function delivery(
  state: TeamState,
  message: Pick<Message, "message_id" | "route" | "text">,
  act?: Act,
  cause?: string,
): Draft[] {
  const { message_id, route: path } = message;
  const [from = "", to = ""] = [path[0], path.at(-1)];
  const hops = path.slice(0, -1).map((actor, i) => ({
    type: i === 0 ? "mail.sent" : "mail.relayed",
    actor,
    payload: { message_id, to, next: path[i + 1] },
  }));
  const payload = {
    ...message,
    from,
    to,
    seq: deskOf(state, to).delivered + 1,
    ...(act && { key: act.key, by_model: true }),
  };
  let parents = act?.parents ?? (cause ? [cause] : []);
  return [...hops, { type: "mail.delivered", actor: to, payload }].map((draft) => {
    const event = { ...draft, id: newId(), run_id: act?.run_id, parents };
    parents = [event.id];
    return event;
  });
}
