import type * as z from "zod";
import type { Draft } from "../log/event.js";
import { newId } from "../log/ids.js";
import { delivery, type Office } from "./office.js";
import type { TeamState } from "./state.js";

/** A named value in the team's log, such as the chart as last seen or a schedule's last firing. It outlives restarts. */
export class TeamRecord<Value> {
  constructor(
    private readonly office: Office,
    /** The type of the events that change it. */
    private readonly type: string,
    private readonly name: string,
    private readonly shape: z.ZodType<Value>,
  ) {}

  get value(): Value | undefined {
    return this.#in(this.office.log.state);
  }

  /**
   * Changes it under the log's lock, unless `change` gives nothing. Each notice goes to that anima in the same write.
   * Gives whether it changed.
   */
  async update(
    change: (old: Value | undefined) => { value: Value; notices?: ReadonlyMap<string, string> } | undefined,
  ): Promise<boolean> {
    const events = await this.office.log.commit((state): Draft[] => {
      const { value, notices = [] } = change(this.#in(state)) ?? {};
      if (value === undefined) return [];
      const event = {
        id: newId(),
        type: this.type,
        actor: "system",
        payload: { record: `${this.type} ${this.name}`, value },
      };
      const notice = ([to, text]: [string, string]) =>
        delivery(state, { message_id: newId(), route: ["system", to], text }, undefined, event.id);
      return [event, ...[...notices].flatMap(notice)];
    });
    return events.length > 0;
  }

  #in(state: TeamState): Value | undefined {
    return this.shape.safeParse(state.records.get(`${this.type} ${this.name}`)).data;
  }
}

/** Passes an anima's oldest waiting letter on. Gives false if there was none. */
export async function forwardLetter(office: Office, from: string, heir: string, preface: string): Promise<boolean> {
  const [letter] = office.oldestWaiting(from, 1);
  if (!letter) return false;
  await office.log.commit((state) => [
    ...delivery(state, {
      message_id: letter.message_id,
      route: [letter.from, heir],
      text: `${preface}\n${letter.text}`,
    }),
    { type: "mail.read", actor: from, payload: { through: letter.seq } },
  ]);
  return true;
}
