import * as z from "zod";
import type { Settings } from "../config/settings.js";
import type { Office } from "../mail/office.js";
import { TeamRecord } from "../mail/records.js";
import { type Amount, Budget, NO_AMOUNT, type Purse, sum } from "../model/budget.js";

// A repository may ship the log, and a spend below zero would raise the cap.
const DaySpend = z.object({ day: z.string(), tokens: z.number().nonnegative(), usd: z.number().nonnegative() });

/** The daily caps on all that a daemon spends, for the team and for each anima. The spend is logged, so it outlives a restart. */
export class Allowance {
  readonly #budgets = new Map<string, { terms: string; purse: Purse }>();

  /** @param keep is handed each write to the log, to wait for it before the daemon stops */
  constructor(
    private readonly office: Office,
    private readonly keep: (write: Promise<unknown>) => void,
  ) {}

  pursesOf({ budget, animas }: Settings, anima: string): Purse[] {
    const own = Object.hasOwn(animas, anima) ? animas[anima]?.budget : undefined;
    const { daily_usd: usd = Number.POSITIVE_INFINITY, daily_tokens: tokens = Number.POSITIVE_INFINITY } = own ?? {};
    return [
      this.#purse(`anima ${anima}`, { usd, tokens }, `the daily budget of ${anima}`),
      this.#purse("team", { usd: budget.daily_usd, tokens: budget.daily_tokens }, "the team's daily budget"),
    ];
  }

  #purse(name: string, cap: Amount, title: string): Purse {
    // The machine's own day, in the form 2026-12-31.
    const day = new Date().toLocaleDateString("sv");
    const terms = `${day} ${cap.usd} ${cap.tokens}`;
    const known = this.#budgets.get(name);
    if (known?.terms === terms) return known.purse;

    const record = new TeamRecord(this.office, "spend.recorded", name, DaySpend);
    const today = (spend: z.infer<typeof DaySpend> | undefined) => (spend?.day === day ? spend : NO_AMOUNT);
    const budget = new Budget(cap, today(record.value), {
      title,
      advice: "Raise it in the config, or resume tomorrow",
    });
    const purse: Purse = {
      get left() {
        return budget.left;
      },
      reserve: async (worstCase) => {
        const { reserved, settle } = await budget.reserve(worstCase);
        const settleAndLog = (actual: Amount) => {
          settle(actual);
          if (actual.tokens > 0)
            this.keep(
              record.update((old) =>
                old && old.day > day ? undefined : { value: { day, ...sum(today(old), actual) } },
              ),
            );
        };
        return { reserved, settle: settleAndLog };
      },
    };
    this.#budgets.set(name, { terms, purse });
    return purse;
  }
}
