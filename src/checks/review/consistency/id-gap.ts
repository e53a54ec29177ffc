import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { andMore } from "../../../text/locale.js";
import { listSome } from "../../../text/strings.js";
import { type ReviewRule, subjectOf } from "../rule.js";

const SERIAL = /^US-?(\d{1,6})$/i;
/** A longer leap starts a block of numbers on purpose, as does one to a round number. */
const MAX_GAP = 3;

export const idGap: ReviewRule = {
  name: "id-gap",
  severity: "P1",
  whenLong: "off",
  why: [
    "A missing number often marks a story that was lost.",
    "欠番は、ストーリーが抜け落ちた跡であることがよくあります。",
  ],
  fix: [
    "Restore the story, renumber, or say that the id was retired.",
    "ストーリーを戻すか、番号を詰めるか、欠番にしたことを書いてください。",
  ],
  example: {
    bad: "## US-1: Borrow\n## US-2: Renew\n## US-4: Return",
    good: "## US-1: Borrow\n## US-2: Renew\n## US-3: Return",
  },
  *check({ documents, say }) {
    // An id that is named anywhere lives in another file, was retired, or is a dangling reference.
    const named = new Set(
      documents.flatMap(({ file }) => [...file.text.matchAll(/\bUS-?(\d{1,6})/gi)].map(([, n]) => Number(n))),
    );
    for (const { file, format, stories } of documents) {
      const numbered = stories
        .map((story) => ({ story, n: Number(SERIAL.exec(story.id ?? "")?.[1]) }))
        .filter(({ n }) => n > 0);
      const gaps = numbered
        .sort((a, b) => a.n - b.n)
        .flatMap(({ story, n }, i) => {
          const size = n - (numbered[i - 1]?.n ?? n) - 1;
          if (size < 1 || size > MAX_GAP || (n >= 10 && n % 10 <= 1 && format !== OWN_FORMAT)) return [];
          const absent = Array.from({ length: size }, (_, k) => n - size + k).filter((it) => !named.has(it));
          return absent.length > 0 ? [{ story, absent }] : [];
        });
      const [first] = gaps;
      if (!first) continue;
      const numbers = listSome(
        gaps.flatMap(({ absent }) => absent.map(String)),
        10,
        andMore(say),
      );
      yield {
        severity: format === OWN_FORMAT ? "P1" : "P2",
        category: "missing",
        description: say(`The story ids skip ${numbers}.`, `ストーリーの ID に欠番があります（${numbers}）。`),
        fix: say(...idGap.fix),
        evidence: gaps.map(({ story }) => cite(file, story.line)),
        return_phase: 4,
        subject: subjectOf(first.story),
      };
    }
  },
};
