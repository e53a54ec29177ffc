import { posix } from "node:path";
import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { allMatches } from "../../../text/strings.js";
import { type Found, fact } from "../facts.js";
import { blank, blankComments, blankHashComments } from "../lines.js";
import type { Survey } from "../survey.js";

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|java|kt|rb|php|cs|prisma)$/;
/** A bound in a one-off script is no rule of the product. */
const TOOLING = /^(?:scripts|tools|bench(?:marks?)?)\//;
const NUMBER = String.raw`(\d[\d_]{0,14})\b(?![.\w]| ?[*/+-])`;
const OWNER = /^(?:export |default |public |abstract |final ){0,3}(?:const|let|var|class|model|type|record) (\w{1,80})/;
const CONSTANT = new RegExp(String.raw`\b([A-Z][A-Z\d_]{2,60})(?: ?: ?\w{1,10})? = ${NUMBER}`, "g");
/** `title: z.string()`, up to the next field that starts so. */
const CHAIN = /\b(\w{1,60})["']?: ?(?:z|zod|Joi|joi|[yY]up)\.(?:coerce\.)?(\w{1,20})\(/g;
const BOUND = new RegExp(String.raw`\.(min|max)\(${NUMBER}`, "g");
const LENGTH = new RegExp(
  String.raw`\b(min|max)(?:_length ?=|length["']?:|Length\() ?\[?${NUMBER}|@db\.(?:N?Var)?Char\(${NUMBER}`,
  "gi",
);
const FIELD = /^\s{1,40}(?:readonly )?(\w{1,60})[?!]?(?: ?: ?(?:\{|\w)| = | {1,40}String\b)/;
/** Only a bound with a number gives a fact. */
const HINT = /(?:max|min|limit)\w{0,60}(?: ?: ?\w{1,10})?["']? ?[=:(] ?\[?\d|Char\(\d/i;

/** Bounds on lengths and amounts, as `max length: 200; min length: 1` or `max: 10`, in any language of the report. */
export function find(survey: Survey): Found {
  const files = survey.files(SOURCE, HINT).filter(({ path }) => !TOOLING.test(path));
  return { facts: files.flatMap(limitsIn) };
}

function limitsIn(file: SourceFile): FactDraft[] {
  const lines = withoutComments(file)
    .split("\n")
    .map((line) => (line.length > 1000 ? "" : line));
  const facts: FactDraft[] = [];
  let owner = posix.basename(file.path).replace(/\..*/, "");
  let field: string | undefined;
  for (const [i, line] of lines.entries()) {
    const add = (key: string, bound: string, digits = "") =>
      facts.push(fact("rule", key, `${bound}: ${digits.replaceAll("_", "")}`, cite(file, i + 1)));
    owner = OWNER.exec(line)?.[1] ?? owner;
    for (const [, name = "", digits] of allMatches(line, CONSTANT)) {
      const bound = /(?:^|_)(?:(MIN(?:IMUM)?)|MAX(?:IMUM)?|LIMIT)(?:_|$)/.exec(name);
      const unit = /(?:^|_)(?:LEN(?:GTH)?|CHAR(?:ACTER)?S)(?:_|$)/.test(name) ? " length" : "";
      // At the end of a name, MIN is as often minutes.
      if (bound && (unit || !name.endsWith("_MIN"))) add(name, (bound[1] ? "min" : "max") + unit, digits);
    }
    const chains = allMatches(line, CHAIN);
    for (const [n, { 1: name, 2: type, index }] of chains.entries()) {
      if (type !== "string" && type !== "number") continue;
      const chain = line.slice(index, chains[n + 1]?.index).split("}", 1)[0] ?? "";
      for (const [, bound, digits] of chain.matchAll(BOUND))
        add(`${owner}.${name}`, `${bound}${type === "string" ? " length" : ""}`, digits);
    }
    const declared = FIELD.exec(line)?.[1];
    if (declared && !/^(?:type|required|default|(?:min|max)_?length)$/i.test(declared)) field = declared;
    for (const [, bound = "max", digits, size] of allMatches(line, LENGTH)) {
      // A decorator stands above its field.
      const below = /^\s*@/.test(line) ? lines.slice(i + 1, i + 8).find((next) => FIELD.test(next)) : undefined;
      const name = below ? FIELD.exec(below)?.[1] : field;
      if (name) add(`${owner}.${name}`, `${bound.toLowerCase()} length`, digits ?? size);
    }
  }
  return facts;
}

function withoutComments({ path, text }: SourceFile): string {
  // PHP has both kinds.
  return /\.(?:py|rb)$/.test(path) ? blankHashComments(text) : blankComments(blank(text, /^[ \t]*#.*/gm));
}
