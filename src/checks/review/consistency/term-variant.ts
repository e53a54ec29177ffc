import { featureOf } from "../../../reduce/feature.js";
import { cite } from "../../../repo/cite.js";
import { clausesOf } from "../../../spec/clauses.js";
import { type Document, statementsOf } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { groupBy, uniqueBy } from "../../../text/collections.js";
import { allMatches, fold } from "../../../text/strings.js";
import type { ReviewRule } from "../rule.js";
import { ownWords } from "../words.js";

/** Each pattern finds all the names of one thing. */
const NAMES = [
  /(?<![\w/.-])(log|sign)(?:s|ged|ed|ging|ing)?[ -]?in(?![\w/]|\.\w)|(ログイン|サインイン)/gi,
  /(?<![\w/.-])(log|sign)(?:s|ged|ed|ging|ing)?[ -]?out(?![\w/]|\.\w)|(ログアウト|サインアウト)/gi,
  /\b(e-?mail)/gi,
  /\b(web ?site)/gi,
  /\b(user ?name)/gi,
  /\b(cart|basket|(?<=shopping )bag)s?\b|(ショッピングカート|買い物かご)/gi,
];
const KATAKANA = /[ァ-ヺ][ァ-ヺー]{2,30}/g;

export const termVariant: ReviewRule = {
  name: "term-variant",
  severity: "P1",
  whenLong: "off",
  why: [
    "Two names suggest two things, and a search finds only one.",
    "呼び名が 2 つあると別のものに見え、検索でも片方しか見つかりません。",
  ],
  fix: ["Choose one name and use it throughout.", "呼び名を 1 つに決めて統一してください。"],
  example: {
    bad: "- FR-1: A member shall log in by email.\n- FR-2: A member shall get an e-mail for each loan.",
    good: "- FR-1: A member shall log in by email.\n- FR-2: A member shall get an email for each loan.",
  },
  *check({ documents, say }) {
    for (const feature of groupBy(documents, ({ path }) => featureOf(path)).values()) {
      for (const uses of groupBy(feature.flatMap(usesIn), ({ thing }) => thing).values()) {
        const [usual, ...rare] = [...groupBy(uses, ({ name }) => name).values()].sort((a, b) => b.length - a.length);
        const odd = uniqueBy(rare.flat(), ({ document, line }) => `${document.path}:${line}`);
        if (!usual || !odd[0]) continue;
        const [kept, other] = [usual[0].word, odd[0].word];
        yield {
          severity: odd.length >= 3 && odd[0].document.format === OWN_FORMAT ? "P1" : "P2",
          category: "not-uniform",
          description: say(
            `"${other}" and "${kept}" name one thing.`,
            `「${other}」と「${kept}」で表記が揺れています。`,
          ),
          fix: say(`Write "${kept}" throughout.`, `「${kept}」に統一してください。`),
          evidence: [...odd, usual[0]].map(({ document, line, word }) => cite(document.file, line, word)),
          return_phase: 4,
          subject: uniqueBy(uses, ({ name }) => name)
            .map(({ name }) => name)
            .sort()
            .join(" / "),
        };
      }
    }
  },
};

/** "Logged in" is a state or an entry in a log, and "Sign Out" or "Google sign-in" is a label or a product's name. */
function isSetPhrase(word: string, before: string): boolean {
  if (!/^(?:log|sign)/i.test(word)) return false;
  return (
    /ed[ -]?(?:in|out)$/i.test(word) ||
    /^[A-Z]/.test(word) ||
    /\w (?:[A-Z][a-z]\w{1,20}|OAuth|SSO|social) $/.test(before)
  );
}

function usesIn(document: Document) {
  const uses: { document: Document; line: number; thing: string; name: string; word: string }[] = [];
  const isStrict = document.format === OWN_FORMAT || document.format === "plain";
  const hasLabels = document.format !== OWN_FORMAT;
  // In a text that is all capitals, capitals mark no label.
  const isAllCapitals = !/[a-z]/.test(document.file.text);
  for (const { line, text, step } of statementsOf(document).flatMap(({ prose }) => prose)) {
    // A step's words are bound to code.
    if (step && document.format === GHERKIN) continue;
    const words = ownWords(text);
    for (const [i, pattern] of NAMES.entries()) {
      for (const { 0: word, 1: latin, 2: kana, index } of allMatches(words, pattern)) {
        if (
          hasLabels &&
          isSetPhrase(isAllCapitals ? word.toLowerCase() : word, words.slice(Math.max(0, index - 40), index))
        )
          continue;
        // Outside our format, "sign in on the login page" passes as usage: only verb against verb, or noun against noun.
        const isVerb = !isStrict && /^(?:log|sign)\w{0,4} /i.test(word);
        uses.push({
          document,
          line,
          thing: `${i} ${kana === undefined} ${isVerb}`,
          name: fold(latin ?? kana ?? ""),
          word,
        });
      }
    }
    for (const word of (isStrict && words.match(KATAKANA)) || []) {
      uses.push({
        document,
        line,
        thing: word.replace(/(?<=...)ー$/, "").replace("フェイス", "フェース"),
        name: word,
        word,
      });
    }
  }
  for (const { text, line } of document.stories) {
    const word = clausesOf(text).role;
    if (!word) continue;
    const name = fold(word);
    uses.push({
      document,
      line,
      thing: `role ${name.replace(/\badmin\b/, "administrator").replace(/[ -]/g, "")}`,
      name,
      word,
    });
  }
  return uses;
}
