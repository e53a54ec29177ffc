import { cite } from "../../../repo/cite.js";
import { type Document, type Statement, statementsOf } from "../../../spec/document.js";
import { remembered } from "../../../text/remembered.js";
import { type ReviewRule, subjectOf, type Words } from "../rule.js";
import { ownLines, wordsOf } from "../words.js";

export interface Hazard {
  /** A few words, of which every match of `pattern` holds one. Most documents have none, and never compile `pattern`. */
  readonly clue: RegExp;
  readonly pattern: RegExp;
  /** What the requirement allows, to follow "This requirement". */
  readonly fault: Words;
  readonly fix: Words;
}

/** A requirement that names a hazard nearly always forbids it, tests for it or removes it. */
const FORBIDS =
  /\b(?:not|no|never|none|cannot|nor|neither|unable|instead of|rather than|avoid|prevent|reject|refus|den[yi]|forbid|prohibit|block|disallow|detect|warn|flag|fail|an error|redirect|prompt|attempt|tr(?:y|ies)|migrat|replac|legacy|remov|mask|reset|token|redact|saniti[sz]|40[13])(?:e|es|ed|s|ing|ion)?\b|n['’]t\b|ない(?!で|まま)|ません|禁止|不可|拒否|防[止ぐ]|エラー|警告|検[出知]|移行|マスク/i;

/** Four rules read these words, which are joined once. */
const wordingsIn = remembered((document: Document) =>
  statementsOf(document).map((statement) => ({ statement, whole: wordsOf(linesOf(statement)) })),
);

function linesOf(statement: Statement) {
  return ownLines(statement).map(({ line, text }) => ({ line, text: text.slice(0, 2000) }));
}

/** A rule that finds requirements which ask for, or allow, something harmful in so many words. */
export function hazardRule(rule: Omit<ReviewRule, "check">, hazards: readonly Hazard[]) {
  const hazardIn = (statement: Statement, whole: string) => {
    for (const hazard of hazards) {
      const words = hazard.clue.test(whole) ? hazard.pattern.exec(whole)?.[0] : undefined;
      if (words === undefined || FORBIDS.test(whole.replace(words, " ")) || /\bnever\b/i.test(words)) continue;
      const lines = linesOf(statement);
      const start = words.split(" ", 1)[0] ?? "";
      const line = (lines.find(({ text }) => text.includes(words)) ?? lines.find(({ text }) => text.includes(start)))
        ?.line;
      return { hazard, words, line };
    }
    return undefined;
  };
  const checking: ReviewRule = {
    ...rule,
    *check({ documents, say }) {
      for (const document of documents) {
        for (const { statement, whole } of wordingsIn(document)) {
          const found = hazardIn(statement, whole);
          if (!found) continue;
          const { hazard, words, line = statement.line } = found;
          yield {
            severity: rule.severity,
            category: "nfr",
            description: say(
              `This requirement ${hazard.fault[0]}: "${words}".`,
              `この要件は${hazard.fault[1]}（「${words}」）。`,
            ),
            fix: say(...hazard.fix),
            evidence: [cite(document.file, line, words)],
            return_phase: 2,
            subject: subjectOf(statement),
          };
        }
      }
    },
  };
  return { ...checking, hazards };
}
