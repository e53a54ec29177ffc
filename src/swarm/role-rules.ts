import * as z from "zod";
import type { PatternRule } from "../checks/review/patterns.js";
import { checkSettings, oneOf, Strings } from "../config/keys.js";
import { InputError, messageOf, type Warn } from "../errors.js";
import type { Locale } from "../text/locale.js";
import { inTime, slowPattern } from "../text/patience.js";

/** One wording, or one for each language. */
export const Wording = z.union([z.string(), z.object({ en: z.string().optional(), ja: z.string().optional() })]);

export function wordingIn(wording: z.infer<typeof Wording> | undefined, locale: Locale): string | undefined {
  return typeof wording === "object" ? (wording[locale] ?? wording.en ?? wording.ja) : wording;
}

// Built when first used, as few projects declare a rule.
export const declaredShape = () =>
  z.object({
    name: z.string().trim().min(1).max(100),
    pattern: z.string().min(1).max(1000).optional(),
    // YAML reads `404` as a number, and people leave the brackets off a list.
    words: z
      .preprocess(
        (given) => (typeof given === "string" ? given.split(/[,、，]/) : given),
        z.array(z.union([z.string(), z.number().transform(String)])),
      )
      .optional(),
    ignore_case: z.boolean().optional(),
    files: Strings.optional(),
    severity: oneOf("P0", "P1", "P2").optional(),
    category: z.string().optional(),
    return_phase: z
      .preprocess((given) => (typeof given === "string" ? Number(given) : given), z.literal([2, 3, 4]))
      .optional(),
    message: Wording.optional(),
    fix: Wording.optional(),
  });

interface Declarer {
  readonly file: string;
  readonly category: string;
  readonly locale: Locale;
  readonly warn: Warn;
}

/** A word or pattern rule, as a role file declares it under `rules`. */
export function declaredRule(data: unknown, { file, category, locale, warn }: Declarer): PatternRule {
  const rule = checkSettings(declaredShape(), data, `${file}, "rules"`, warn);
  const { name, pattern, words = [], ignore_case = pattern === undefined } = rule;
  const fail = (cause: string) => new InputError("invalid_rule", `${file}: the rule "${name}" ${cause}`);
  const choices = words.filter((word) => word.trim() !== "").map(wholeWord);
  if ((pattern === undefined) === (choices.length === 0))
    throw fail('needs either "pattern" or "words". Give one of them.');
  if (/[\b]/.test(pattern ?? ""))
    throw fail("has a pattern in double quotes, where YAML reads \\b as a backspace. Put it in single quotes.");
  // Copied from code, it would match nothing and so pass. A path such as /admin/ has neither a flag nor an escape.
  if (/^\/(?:.+\/(?:g?i|i?g)|.*\\.*[^\\]\/)$/.test(pattern ?? ""))
    throw fail(
      'has slashes around its pattern. Leave them out, with "ignore_case: true" for /i, or write a real one as [/].',
    );
  let compiled: RegExp;
  try {
    compiled = compile(pattern ?? choices.join("|"), ignore_case);
  } catch (error) {
    throw fail(`has a broken pattern (${messageOf(error)}). It takes a JavaScript regular expression.`);
  }
  const matchesNothing = inTime(
    () => compiled.test(""),
    () => slowPattern(file, `"${name}"`),
  );
  if (matchesNothing) throw fail("matches an empty line, and so nearly every line. Make its pattern stricter.");
  return {
    ...{ name, file, pattern: compiled, files: rule.files },
    severity: rule.severity ?? "P2",
    category: rule.category ?? category,
    return_phase: rule.return_phase ?? 4,
    message: wordingIn(rule.message, locale),
    fix: wordingIn(rule.fix, locale) ?? "",
  };
}

function compile(pattern: string, ignoresCase: boolean): RegExp {
  const source = pattern.replace(/^\(\?i\)/, "");
  const flags = ignoresCase || source !== pattern ? "i" : "";
  // Without the u flag, \p{L} means the letters "p{L}". With it always on, a needless escape would be an error.
  return new RegExp(source, /\\[pPu]\{/.test(source) ? `${flags}u` : flags);
}

// Only where it starts or ends in a Latin letter: `eval(` and Japanese have no such edge.
function wholeWord(word: string): string {
  const edge = (char = "") => (/\w/.test(char) ? "\\b" : "");
  const bare = word.trim();
  return edge(bare[0]) + bare.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + edge(bare.at(-1));
}
