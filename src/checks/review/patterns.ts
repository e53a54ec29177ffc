import type { FindingDraft, ReturnPhase, Severity } from "../../reduce/shapes.js";
import { cite, type SourceFile } from "../../repo/cite.js";
import { globMatcher, slowGlobs } from "../../repo/globs.js";
import { withSlashes } from "../../repo/paths.js";
import type { Say } from "../../text/locale.js";
import { filterInTime, slowPattern } from "../../text/patience.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";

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

export function runPatternRule(rule: PatternRule, given: readonly SourceFile[], say: Say): FindingDraft[] {
  const lines = filesMatching(given, rule).flatMap((file) =>
    file.lines.map((text, i) => ({ file, line: i + 1, text })),
  );
  const hits = filterInTime(
    lines,
    ({ text }) => rule.pattern.test(text),
    () => slowPattern(rule.file, `"${rule.name}"`),
  );
  const { name, severity, category, return_phase, message, fix } = rule;
  return hits.map(({ file, line, text }) => {
    const words = rule.pattern.exec(text)?.[0] ?? "";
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
  { files: globs, file: roleFile }: { readonly files?: readonly string[]; readonly file: string },
): File[] {
  if (!globs) return [...files];
  const anywhere = (glob: string) =>
    glob.includes("/")
      ? [glob.replace(/^\.\//, ""), `${glob.replace(/^\.\/|\/$/g, "")}/**`]
      : [`**/${glob}`, `${glob}/**`];
  const matches = globMatcher(globs.map(withSlashes).flatMap(anywhere), roleFile);
  return filterInTime(
    files,
    (file) => matches(file.path),
    () => slowGlobs(globs, roleFile),
  );
}
