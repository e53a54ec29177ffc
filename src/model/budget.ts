import { BlockedError } from "../errors.js";

/** What counts against the caps. A call of unknown price counts in tokens alone. */
export interface Amount {
  readonly tokens: number;
  readonly usd: number;
}

export const NO_AMOUNT: Amount = { tokens: 0, usd: 0 };

export class BudgetError extends BlockedError {
  constructor(message: string) {
    super("budget_exhausted", message);
  }
}

/** What calls are paid from: a run's budget, or a share of it. */
export interface Purse {
  reserve(worstCase: () => Amount): Promise<{ reserved: Amount; settle(actual: Amount): void }>;
  readonly left: Amount;
}

/**
 * A part of what is left in a purse. It refuses a call once it is spent, so it may be overdrawn by one: holding it to
 * worst cases would starve a large team. The run's own cap is what never gives.
 */
export function shareOf(whole: Purse, fraction: number): Purse {
  let left: Amount = { tokens: whole.left.tokens * fraction, usd: whole.left.usd * fraction };
  return {
    get left() {
      return left;
    },
    async reserve(worstCase) {
      if (left.tokens < 0 || left.usd < 0) {
        throw new BudgetError("its share of the budget ran out (Raise the cap with `animaworks resume --budget`)");
      }
      const { reserved, settle } = await whole.reserve(worstCase);
      const settleBoth = (actual: Amount) => {
        left = less(left, actual);
        settle(actual);
      };
      return { reserved, settle: settleBoth };
    },
  };
}

/** Reserves a call in each purse, or in none. */
export async function reserveIn(purses: readonly Purse[], worstCase: () => Amount): ReturnType<Purse["reserve"]> {
  const held: Awaited<ReturnType<Purse["reserve"]>>[] = [];
  const settle = (actual: Amount) => {
    for (const each of held) each.settle(actual);
  };
  try {
    for (const purse of purses) held.push(await purse.reserve(worstCase));
  } catch (error) {
    settle(NO_AMOUNT);
    throw error;
  }
  return { reserved: held[0]?.reserved ?? worstCase(), settle };
}

/** A run's caps. The worst that a call can cost is set aside before it is made, so parallel calls cannot overshoot. */
export class Budget implements Purse {
  #spent: Amount;
  #reserved: Amount = NO_AMOUNT;
  #inFlight = 0;
  #waiting: (() => void)[] = [];

  constructor(
    private readonly cap: Amount,
    alreadySpent: Amount,
    private readonly words = { title: "the budget", advice: "Raise it with `animaworks resume --budget`" },
  ) {
    this.#spent = alreadySpent;
  }

  get left(): Amount {
    return less(this.cap, this.#spent);
  }

  /**
   * Waits until the call fits, and gives the function that settles it at its real cost. Throws if it never can.
   * @param worstCase asked again after each wait, as a settled call may have shown that the server bills more
   */
  async reserve(worstCase: () => Amount): Promise<{ reserved: Amount; settle(actual: Amount): void }> {
    let worst = worstCase();
    for (; ; worst = worstCase()) {
      const short = this.#shortOf(sum(this.#spent, worst));
      if (short) throw new BudgetError(this.#explain(short, worst));
      if (this.#inFlight === 0 || !this.#shortOf(sum(sum(this.#spent, this.#reserved), worst))) break;
      // Calls in flight mostly cost far less than they reserved.
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    this.#reserved = sum(this.#reserved, worst);
    this.#inFlight++;
    const settle = (actual: Amount) => {
      this.#reserved = less(this.#reserved, worst);
      this.#spent = sum(this.#spent, actual);
      this.#inFlight--;
      for (const wake of this.#waiting.splice(0)) wake();
    };
    return { reserved: worst, settle };
  }

  #shortOf(total: Amount): keyof Amount | undefined {
    return total.tokens > this.cap.tokens ? "tokens" : total.usd > this.cap.usd ? "usd" : undefined;
  }

  // Without the figures of this one call, so that animas stopped by one cap share one line in the report.
  #explain(short: keyof Amount, worst: Amount): string {
    const cap = short === "usd" ? `$${this.cap.usd}` : `${this.cap.tokens} tokens`;
    const cause = worst[short] > this.cap[short] ? "is less than one call may cost" : "ran out";
    return `${this.words.title} of ${cap} ${cause} (${this.words.advice})`;
  }
}

/** Reads the refusals above back from a pause, which holds only words. One about a share names no unit, so either may be short. */
export function spentCaps(message: string): (keyof Amount)[] {
  if (!message.includes("resume --budget")) return [];
  const [usd, tokens] = [message.includes("budget of $"), /budget of [\d.]+ tokens/.test(message)];
  return usd === tokens ? ["usd", "tokens"] : [usd ? "usd" : "tokens"];
}

export function sum(a: Amount, b: Amount): Amount {
  return { tokens: a.tokens + b.tokens, usd: a.usd + b.usd };
}

function less(a: Amount, b: Amount): Amount {
  return { tokens: a.tokens - b.tokens, usd: a.usd - b.usd };
}
