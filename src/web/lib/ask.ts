import { useEffect, useState } from "preact/hooks";
import { call, callForText, type Input, messageOf, type Name, type Output, Refusal } from "./api.js";
import { askAgain, beat } from "./link.js";
import { tell } from "./toasts.js";

export interface Asked<Data> {
  readonly data?: Data;
  readonly error?: string;
  retry?(): void;
}

/** The most that a view waits before it asks again, however slow the last answer was. */
const MAX_REST_MS = 5000;

/** An operation's answer, kept up to date. While another input's answer is on its way, the last one stays. */
export function useAsk<Op extends Name>(name: Op, input: Input<Op>, { isLive = true } = {}): Asked<Output<Op>> {
  const [asked, setAsked] = useState<Asked<Output<Op>>>({});
  const [tries, setTries] = useState(0);
  useEffect(() => {
    let [isAsking, isOwed, isAnswered, last] = [false, false, false, ""];
    // An answer that nobody wants would hold one of the browser's six connections until it came.
    const wanted = new AbortController();
    const { signal } = wanted;
    const ask = async () => {
      isOwed = isAsking;
      if (isAsking || signal.aborted || (isAnswered && !isLive)) return;
      isAsking = true;
      const began = performance.now();
      try {
        const text = await callForText(name, input, signal);
        if (!signal.aborted && text !== last) setAsked({ data: JSON.parse(text) });
        [last, isAnswered] = [text, true];
      } catch (error) {
        [last, isAnswered] = ["", error instanceof Refusal];
        // Without the daemon, what it last said is still worth reading.
        if (!signal.aborted)
          setAsked((old) => (error instanceof Refusal || !old.data ? { error: messageOf(error) } : old));
      }
      // Resting as long as the answer took leaves a busy daemon time for its work.
      setTimeout(
        () => {
          isAsking = false;
          if (isOwed) void ask();
        },
        Math.min(MAX_REST_MS, performance.now() - began),
      );
    };
    void ask();
    const stop = beat.listen(ask);
    return () => {
      wanted.abort();
      stop();
    };
  }, [name, JSON.stringify(input), isLive, tries]);
  return { ...asked, retry: () => setTries(tries + 1) };
}

/** Does something at the person's word. A refusal is told, and gives `undefined`. */
export async function act<Op extends Name>(name: Op, input: Input<Op>): Promise<Output<Op> | undefined> {
  try {
    return await call(name, input);
  } catch (error) {
    tell({ text: messageOf(error), isError: true });
    return undefined;
  } finally {
    askAgain();
  }
}

/** `act`, one at a time, so that a double click does not do it twice. */
export function useAct() {
  const [held] = useState({ isBusy: false });
  const [isBusy, setBusy] = useState(false);
  const once: typeof act = async (name, input) => {
    if (held.isBusy) return undefined;
    held.isBusy = true;
    setBusy(true);
    const output = await act(name, input);
    held.isBusy = false;
    setBusy(false);
    return output;
  };
  return { act: once, isBusy };
}
