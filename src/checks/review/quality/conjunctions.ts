import { isVerb, mayBeVerb } from "./verbs.js";

/** Where a story's means joins two requests. */
export interface Joint {
  /** Two things to do, or one action on two things. */
  readonly joins: "actions" | "things";
  readonly words: string;
  /** Each action has an object of its own, unlike the steps of "review and sign the lease". */
  readonly isApart?: boolean;
  /** The second is only what comes of the first: "open a tool and view its details". */
  readonly isOutcome?: boolean;
  /** The grammar itself lists two actions, as Japanese does, where "and" may join the steps of one. */
  readonly isExplicit?: boolean;
}

/** Pairs that name one thing, and ranges. */
const ONE_THING = new RegExp(
  [
    String.raw`\bbetween [^,;]{1,60}? and\b`,
    String.raw`\b(?:one|two|\d+) or (?:more|many|multiple|several|two|less|fewer)\b|\bor not\b|\band (?:so on|so forth|vice versa|more|others?|beyond)\b`,
    String.raw`\b(?:terms (?:and|&) conditions|drag (?:and|&) drop|(?:copy|cut) and paste|(?:search|find) and replace|pros and cons|back and forth|up and running|dates? and times?|first and last|start and end|(?:user ?name|e-?mail(?: address)?|login|id) and password|questions? and answers?|research and development|trial and error|profit and loss|health and safety|his or her|he or she)\b`,
    String.raw`\b\w{2,30}ly,? (?:and|or) \w{2,30}ly\b|\b\w{3,30}(?:ed|ate) and \w{3,30}[^e\W]ed\b(?= by\b|$)`,
    String.raw`\b(?:\w{2,30}(?:ble|ive|ful|ous|ient|less)|quick|easy|simple|fast|clear|clean|safe|secure|accurate|robust),? (?:and|or)\b`,
  ].join("|"),
  "gi",
);
/** Makes one word of such a pair. */
const GLUE = "\u00a0";
/** From here on the words give a condition, a purpose, a way or examples, and ask for nothing more. */
const QUALIFIER =
  /\b(?:if|when|whenever|unless|whether|while|until|once|after|before|without|so|based on|according to|depending on|regardless of|such as|including|like|e\.g|i\.e|by|using|via|through)\b|, (?:which|who|where|\w{2,30}ing)\b|[.;!?] | [-–—]{1,2} /i;
const EXAMPLES = /\b(?:such as|including|like|e\.g|i\.e|by|based on)\b|[.;!?] /i;
const RELATIVE = /\b(?:that|which|who|where)\b/;
/** "A report about loans and fines" is one report. */
const DESCRIBES = /^(?:of|about|from|with|across|for)$/;
/** The second verb tells what comes of the first: "paste a link and see its title". */
const FOLLOWS = /\b(?:up and|and (?:then|have|see|get|receive|be|verify|confirm|keep|maintain|ensure|know))\b/i;
const OUTCOME = /\band (?:have the\b|(?:I want to )?(?:see|view) (?:it|its|them|their)\b)/i;
const CONJUNCTION = /^(?:and|or|and\/or|&|plus)$/;
const FILLER = /^(?:then|also|later|even|perhaps|maybe|\w{3,30}ly|able|ability|can)$/;
const JAPANESE_ACTIONS =
  /[一-龠ァ-ヶー]{2,8}(?:[・、/]|や|と|および|及び|または)(?:作成|登録|追加|編集|更新|変更|削除|検索|閲覧|表示|共有|承認|却下|印刷|出力|保存|送信|ダウンロード|アップロード|エクスポート|インポート)(?=し|でき|を[行し]|[・、])|[一-龠ァ-ヶー]{1,8}(?:し|でき)、(?:さらに|また|かつ|[^、。]{1,20}も)|[一-龠ァ-ヶー]{1,8}したり/;

export function jointIn(means: string): Joint | undefined {
  const japanese = JAPANESE_ACTIONS.exec(means)?.[0];
  if (japanese) return { joins: "actions", words: japanese, isExplicit: true };
  const text = means
    .slice(0, 1000)
    .replace(/\([^()]{0,300}\)/g, "")
    .replace(ONE_THING, (pair) => pair.replaceAll(" ", GLUE))
    .replace(/\bas well as\b/gi, "and")
    .replace(/\b([a-z]{2,20})\/([a-z]{2,20})\b/gi, (pair, a: string, b: string) =>
      mayBeVerb(a) && mayBeVerb(b) && (isVerb(a) || isVerb(b)) ? `${a} or ${b}` : pair,
    );
  const written = text.split(/ +/);
  const words = written.map((word) => word.toLowerCase().replace(/[,.;:]$/, ""));
  const request = wordsBefore(text, QUALIFIER);
  const main = Math.min(request, wordsBefore(text, RELATIVE), purposeAt(words));
  const examples = wordsBefore(text, EXAMPLES);
  const around = (at: number) =>
    written
      .slice(Math.max(0, at - 1), at + 3)
      .join(" ")
      .replaceAll(GLUE, " ");
  let things: Joint | undefined;
  for (const [at, word] of words.entries()) {
    if (at === 0 || !CONJUNCTION.test(word)) continue;
    // After a qualifier, only a comma or a second "to" comes back to the request.
    const isBack = written[at - 1]?.endsWith(",") || words[at + 1] === "to" || words[at + 1] === "i";
    if ((at < request || isBack) && startsAction(words, at)) {
      const sharesObject =
        at === 1 || word === "or" || mayBeVerb(words[at - 1] ?? "") || /^(?:it|them)$/.test(words[at + 2] ?? "");
      const isApart = !sharesObject && !FOLLOWS.test(around(at));
      const isOutcome =
        written
          .slice(at, at + 6)
          .join(" ")
          .search(OUTCOME) === 0;
      return { joins: "actions", words: around(at), isApart, isOutcome };
    }
    const endsSeries = isBack && at < examples && written.slice(0, at - 1).some((earlier) => earlier.endsWith(","));
    const describes = words.slice(Math.max(1, at - 3), at).some((earlier) => DESCRIBES.test(earlier));
    if (((at < main && !describes) || endsSeries) && word !== "or") things ??= { joins: "things", words: around(at) };
  }
  return things;
}

function wordsBefore(text: string, pattern: RegExp): number {
  const at = text.search(pattern);
  return at < 0 ? Number.POSITIVE_INFINITY : text.slice(0, at).trim().split(/ +/).length;
}

/** "A map to plan routes and stops": after its object, "to" and a verb start the purpose. */
function purposeAt(words: readonly string[]): number {
  const at = words.findIndex(
    (word, i) => i > 2 && word === "to" && isVerb(words[i + 1] ?? "") && !/^(?:able|ability)$/.test(words[i - 1] ?? ""),
  );
  return at < 0 ? Number.POSITIVE_INFINITY : at;
}

function startsAction(words: readonly string[], conjunction: number): boolean {
  let at = conjunction + 1;
  if (words[at] === "i") return true;
  while (FILLER.test(words[at] ?? "")) at++;
  const word = words[at] ?? "";
  if (word === "to") return mayBeVerb(words[at + 1] ?? "");
  const before = words[conjunction - 1] ?? "";
  const followsVerb = mayBeVerb(before) && (conjunction === 1 || words[conjunction - 2] === "to" || isVerb(before));
  return isVerb(word, words[at + 1]) || (followsVerb && (mayBeVerb(word) || conjunction === 1));
}
