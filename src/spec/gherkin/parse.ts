import { AstBuilder, type Dialect, dialects, Errors, GherkinClassicTokenMatcher, Parser } from "@cucumber/gherkin";
import { InputError } from "../../errors.js";
import type { SourceFile } from "../../repo/cite.js";
import type { Say } from "../../text/locale.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip, fold, oneLine } from "../../text/strings.js";
import { tidy } from "../markup.js";

export type Feature = NonNullable<ReturnType<Parser<unknown>["parse"]>["feature"]>;
export type Scenario = NonNullable<Feature["children"][number]["scenario"]>;

/** English comes first, as several languages share its keywords. */
const LANGUAGES = Object.entries(dialects).sort(([a], [b]) => Number(b === "en") - Number(a === "en"));

/** The feature of a file, or `undefined` if it holds only comments. */
export function parseFeature(file: SourceFile, say: Say): Feature | undefined {
  const lines = tidy(file.text).split("\n");
  const { feature, fault } = readingOf(lines);
  if (fault) throw refusal(file, fault, say);
  return feature;
}

/** Of the languages that have the file's word for "Feature", the one whose keywords start the most lines. */
function languageOf(lines: readonly string[]): string {
  const starts = lines.map((line) => fold(line.trimStart().slice(0, 60))).filter((line) => /^[^#@]/.test(line));
  const opening = starts[0]?.split(/ ?:/)[0];
  let best = { language: "en", known: -1 };
  for (const [language, { feature, scenario, scenarioOutline, given, when, then }] of LANGUAGES) {
    if (!feature.some((keyword) => fold(keyword) === opening)) continue;
    const keywords = [scenario, scenarioOutline, given, when, then].flat().map((keyword) => keyword.toLowerCase());
    const known = starts.filter((line) => keywords.some((keyword) => line.startsWith(keyword))).length;
    if (known > best.known) best = { language, known };
  }
  return best.language;
}

interface Reading {
  readonly feature?: Feature | undefined;
  readonly fault?: Errors.GherkinException;
}

/** The file as written, or with its keywords respelled where that makes more of it steps. */
function readingOf(lines: readonly string[]): Reading {
  const language = languageOf(lines);
  const text = lines.join("\n");
  const written = attempt(text, language);
  const dialect = dialects[written.feature?.language ?? language];
  const mended = dialect ? respelled(lines, dialect) : text;
  if (mended === text) return written;
  const other = attempt(mended, language);
  if (written.fault) return other;
  const sizes = ({ feature }: Reading) => (feature ? scenariosOf(feature).map(({ steps }) => steps.length) : []);
  const total = (reading: Reading) => sizes(reading).reduce((a, b) => a + b, 0);
  // Respelling can make a step of a description's "and …", which must not break a sound file.
  if (other.fault) return total(written) > 0 && !sizes(written).includes(0) ? written : other;
  return total(other) > total(written) ? other : written;
}

function attempt(text: string, language: string): Reading {
  try {
    return new Parser(new AstBuilder(() => ""), new GherkinClassicTokenMatcher(language)).parse(text);
  } catch (error) {
    if (!(error instanceof Errors.GherkinException)) throw error;
    const [first] = error.errors ?? [];
    return { fault: first instanceof Errors.GherkinException ? first : error };
  }
}

export function scenariosOf({ children }: Feature): Scenario[] {
  return children.flatMap((child) => (child.rule?.children ?? [child]).flatMap(({ scenario }) => scenario ?? []));
}

/** The text with each keyword as Gherkin spells it: `SCENARIO :` and `機能：` would pass as description. */
function respelled(lines: readonly string[], dialect: Dialect): string {
  const { feature, rule, background, scenario, scenarioOutline, examples, given, when, then, and, but } = dialect;
  const titles = new Map(
    [feature, rule, background, scenario, scenarioOutline, examples].flat().map((it) => [fold(it), it]),
  );
  const steps = [...given, ...when, ...then, ...and, ...but].sort((a, b) => b.length - a.length);
  const respell = (line: string) => {
    const words = line.trimStart();
    const colon = words.search(/[:：]/);
    const title = colon < 0 ? undefined : titles.get(fold(words.slice(0, colon)));
    if (title) return `${title}:${words.slice(colon + 1)}`;
    const start = words.slice(0, 40).toLowerCase().replace("’", "'").replace("\t", " ");
    const step = steps.find((keyword) => start.startsWith(keyword.toLowerCase()));
    return step && !words.startsWith(step) ? step + words.slice(step.length) : words;
  };
  return lines.map((line) => line.slice(0, line.length - line.trimStart().length) + respell(line)).join("\n");
}

function refusal({ path, lines }: SourceFile, { location, message }: Errors.GherkinException, say: Say): InputError {
  const line = Math.min(location?.line ?? 1, lines.length);
  const words = clip(oneLine(maskSecrets(lines[line - 1] ?? "")), 60);
  return new InputError("bad_gherkin", `${path}:${line}: ${causeOf(message, words, say)}`);
}

function causeOf(message: string, words: string, say: Say): string {
  const cause = message.replace(/^\(-?\d+:-?\d+\): /, "");
  if (cause.startsWith("Language not supported")) {
    return say(
      `"${words}" names no language of Gherkin. Use a code such as en or ja, or remove the line.`,
      `「${words}」は Gherkin にない言語です。en や ja などのコードに直すか、この行を削除してください。`,
    );
  }
  if (cause.startsWith("inconsistent cell count")) {
    return say(
      "this row has another number of cells than the first row of its table. Add or remove a |.",
      "この行のセルの数が表の 1 行目と異なります。| の数をそろえてください。",
    );
  }
  if (cause.startsWith("unexpected end of file")) {
    return say(
      "the file ends inside a doc string or after a tag. Close the doc string, or remove the tag.",
      "Doc String の途中かタグの直後でファイルが終わっています。Doc String を閉じるか、タグを削除してください。",
    );
  }
  if (cause.startsWith("A tag may not")) {
    return say(
      `the tag in "${words}" holds a space. Remove it.`,
      `「${words}」のタグに空白があります。削除してください。`,
    );
  }
  if (/^expected: [^']*#FeatureLine/.test(cause)) {
    return say(
      `"${words}" stands before any "Feature:" line. Add that line above it, or make it a comment with #.`,
      `「${words}」の前に「機能:」（Feature:）の行がありません。その行を追加するか、# でコメントにしてください。`,
    );
  }
  return say(
    `Gherkin does not allow "${words}" here. Start it with a keyword such as And or Scenario:, or make it a comment with #.`,
    `「${words}」は Gherkin ではこの位置に書けません。「かつ」や「シナリオ:」などのキーワードで始めるか、# でコメントにしてください。`,
  );
}
