import type { Reading } from "./cache/reading.js";
import type { Found } from "./facts.js";
import { type Shared, Survey } from "./survey.js";
import { loadGrammar } from "./syntax/lower-text.js";

export { Shared } from "./survey.js";

export interface Rule {
  find(survey: Survey): Found | Promise<Found>;
}

/**
 * Grammars load only for files that the cache lacks, and a rule follows imports without waiting. So one that comes on
 * such a file is started again, which costs little, as all else that it read is at hand.
 */
export async function runRule(rule: Rule, shared: Shared): Promise<{ found: Found; reading: Reading }> {
  for (;;) {
    const survey = new Survey(shared);
    try {
      const found = await rule.find(survey);
      if (!survey.lacks) return { found, reading: survey.reading };
    } catch (error) {
      if (!survey.lacks) throw error;
    }
    await loadGrammar(survey.lacks);
  }
}
