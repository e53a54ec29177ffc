import fc from "fast-check";
import { expect, test } from "vitest";
import { actWithoutLogin } from "../../src/checks/review/nfr/act-without-login.js";
import { allowsExploit } from "../../src/checks/review/nfr/allows-exploit.js";
import { inaccessible } from "../../src/checks/review/nfr/inaccessible.js";
import { plainTextData } from "../../src/checks/review/nfr/plain-text-data.js";

test.each([actWithoutLogin, allowsExploit, inaccessible, plainTextData])(
  "whatever a pattern of $name matches holds its clue",
  ({ hazards }) => {
    for (const { pattern, clue } of hazards) {
      // The generator knows no assertions, so it makes more texts than the pattern matches.
      const loose = new RegExp(`^(?:${pattern.source.replace(/\\b|\(\?[=!](?:[^()]|\([^()]*\))*\)|\$/g, "")})$`);
      const texts = fc.sample(fc.stringMatching(loose), { seed: 1, numRuns: 300 }).filter((text) => pattern.test(text));
      expect(texts.length).toBeGreaterThan(150);
      expect(texts.filter((text) => !clue.test(text))).toEqual([]);
    }
  },
);
