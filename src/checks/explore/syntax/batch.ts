import type { GrammarName } from "./languages.js";
import { type Lowered, loadGrammar, lowerText } from "./lower-text.js";

export interface Text {
  readonly grammar: GrammarName;
  readonly text: string;
}

/** Texts that one thread lowers together: whichever claims them first. */
export interface Batch {
  readonly texts: Text[];
  /** In memory that the threads share. */
  readonly claimed: Int32Array;
}

const BATCH_CHARACTERS = 40_000;

export function batchesOf(texts: readonly Text[]): Batch[] {
  const batches: Batch[] = [];
  let size = BATCH_CHARACTERS;
  for (const one of texts) {
    if (size >= BATCH_CHARACTERS) {
      batches.push({ texts: [], claimed: new Int32Array(new SharedArrayBuffer(4)) });
      size = 0;
    }
    batches.at(-1)?.texts.push(one);
    size += one.text.length;
  }
  return batches;
}

export function claim({ claimed }: Batch): boolean {
  return Atomics.exchange(claimed, 0, 1) === 0;
}

export async function lowerBatch({ texts }: Batch): Promise<(Lowered | undefined)[]> {
  for (const { grammar } of texts) await loadGrammar(grammar);
  return texts.map(({ grammar, text }) => lowerText(grammar, text));
}
