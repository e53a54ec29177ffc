import { Script } from "node:vm";
import picomatch from "picomatch";
import { InputError } from "../../errors.js";
import type { FindingDraft, ReturnPhase, Severity } from "../../reduce/shapes.js";
import { cite, type SourceFile } from "../../repo/cite.js";
import { withSlashes } from "../../repo/paths.js";
import type { Say } from "../../text/locale.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip, isRecord } from "../../text/strings.js";

/** A rule that a role file declares: each line that matches is a finding. */
export interface PatternRule {
  readonly name: string;
  /** Its role file, for errors. */
  readonly file: string;
  readonly pattern: RegExp;
  readonly files: readonly string[] | undefined;
  readonly severity: Severity;
  readonly category: string;
  readonly return_phase: ReturnPhase;
  readonly message: string | undefined;
  readonly fix: string;
}

/** A user's pattern may backtrack for ever, and only a script can be stopped in the middle of a match. */
const TIME_LIMIT_MS = 3000;
const MATCH = new Script("search()");

export function runPatternRule(rule: PatternRule, given: readonly SourceFile[], say: Say): FindingDraft[] {
  const files = filesMatching(given, rule.files);
  const hits: { file: SourceFile; line: number; words: string }[] = [];
  // In batches, so that the limit is one on the pattern and not on the size of the project.
  for (let from = 0; from < files.length; from += 100) {
    const search = () => {
      for (const file of files.slice(from, from + 100)) {
        for (const [i, text] of file.lines.entries()) {
          const words = rule.pattern.exec(text)?.[0];
          if (words !== undefined) hits.push({ file, line: i + 1, words });
        }
      }
    };
    try {
      MATCH.runInNewContext({ search }, { timeout: TIME_LIMIT_MS });
    } catch (error) {
      if (!isRecord(error) || error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new InputError(
        "slow_pattern",
        `${rule.file}: the pattern of "${rule.name}" takes too long. Avoid nested repeats, such as (a+)+.`,
      );
    }
  }
  const { name, severity, category, return_phase, message, fix } = rule;
  return hits.map(({ file, line, words }) => {
    const evidence = cite(file, line, words);
    // What a pattern for secrets matched must not be repeated.
    const shown = evidence.quote.includes(words.trim()) ? clip(maskSecrets(words.trim()), 60) : "…";
    const description =
      message ?? say(`"${shown}" is against the rule ${name}.`, `「${shown}」はルール ${name} に反しています。`);
    return {
      rule: name,
      severity,
      category,
      description,
      fix,
      evidence: [evidence],
      return_phase,
      subject: evidence.quote,
    };
  });
}

/** A glob with no slash, such as `*.ts`, matches in any folder. */
export function filesMatching<File extends { readonly path: string }>(
  files: readonly File[],
  globs: readonly string[] | undefined,
): File[] {
  const anywhere = (glob: string) =>
    glob.includes("/")
      ? [glob.replace(/^\.\//, ""), `${glob.replace(/^\.\/|\/$/g, "")}/**`]
      : [`**/${glob}`, `${glob}/**`];
  const matches = globs ? picomatch(globs.map(withSlashes).flatMap(anywhere), { dot: true }) : () => true;
  return files.filter((file) => matches(file.path));
}
