/** What a vague word leaves unsaid. */
export type Gap = "standard" | "time" | "list" | "amount" | "quality" | "loophole";

/** Each word, with a pattern where some of its uses are harmless. */
export type WordList = Readonly<Partial<Record<Gap, readonly (string | [word: string, pattern: string])[]>>>;

const QUANTITY = String.raw`(?<!\b(?:how|as|too|so) )`;

/** The words that our own format forbids. Only these add up to a heavier grade. */
export const CLASSIC: WordList = {
  standard: [
    ["appropriate", "(?<!\\bis not )appropriate(?:ly)?(?! (?:to|for) each\\b)"],
    ["adequate", "adequate(?:ly)?"],
    ["proper", "proper(?:ly)?(?<!\\ba properly(?= \\w{2,20}ed ))(?! (?:nouns?|names?|subsets?|case))"],
    ["適切に", "(?<!不)適切[にな]"],
    ["十分に", "(?<![不一二三四五])十分[にな]"],
    "妥当な",
    "合理的に",
  ],
  time: [
    "periodically",
    "regularly",
    ["as needed", "(?<!(?:many|much|long|often) \\w{0,20} ?)as needed"],
    ["quickly", `${QUANTITY}quickly`],
    ["soon", "(?<!\\b(?:how|too|coming|expiring|due) )(?<!\\bas (?=soon as (?!possible)))soon"],
    [
      "fast",
      `${QUANTITY}(?<!\\bfail(?:s|ed|ing)? )fast(?! (?:forward|path|mode|track|lane|food|refresh|travel|charg))`,
    ],
    "適宜",
    "定期的に",
    "必要に応じて",
    "随時",
    ["時々", "時々(?!刻)"],
    "速やかに",
    ["すぐに", "(?<!まっ|真っ)すぐに"],
    ["早く", "(?<!より|最も|素|いち)早く(?!とも)"],
    ["遅く", "(?<!より|最も)遅く(?!とも)"],
  ],
  list: [
    "etc",
    "and so on",
    "various",
    ["など", "など(?!う)"],
    ["等", "(?<![冪平均同対高初中上劣優何彼不一二三\\d])等(?![し価价待于級号分幅間式辺々])"],
    ["その他", "その他(?=の)"],
    "各種",
  ],
  amount: [
    ["some", "(?<!\\b(?:if|when|while|only|that) )some(?! (?:of|but|or all)\\b)(?![^.]{0,100}\\bothers?\\b)"],
    ["many", `${QUANTITY}(?<!\\b(?:to|has|have|one or) )many(?! (?:to|of)\\b)`],
    ["few", `${QUANTITY}few`],
    "lots of",
    "いくつかの",
    ["多い", "(?<!より[も]?|最も|一番)多い(?![順方])"],
    ["少ない", "(?<!より[も]?|最も|一番)少ない(?![順方])"],
    "大量の",
    "少量の",
  ],
  quality: [
    ["high-quality", "high[- ]quality"],
    ["user-friendly", "user[- ]friendly"],
    ["intuitive", "intuitive(?:ly)?"],
    "高品質",
    ["使いやすい", "使いやす[いく]"],
    ["見やすい", "見やす[いく]"],
    "シンプルな",
  ],
};

/** More of the same, with the loopholes and non-verifiable terms of ISO/IEC/IEEE 29148. */
export const KINDRED: WordList = {
  standard: [
    [
      "sufficient",
      "(?<!\\b(?:is|are) )sufficient(?:ly)?(?! (?:funds|balance|stock|credits?|permissions?|privileges|rights|to|for)\\b)",
    ],
    ["reasonable", "reasonabl[ey]"],
    ["suitable", "suitabl[ey](?! for\\b)"],
    ["acceptable", "(?<!\\b(?:is|are|only) )acceptabl[ey](?! (?:use|for)\\b)"],
    // What follows often says how: "fails gracefully with exit code 2".
    ["gracefully", "gracefully(?![^.]{0,80}(?:\\b(?:with|by|and|without|to|when)\\b|[(:,—]))"],
    ["適当に", "適当[にな]"],
  ],
  time: [
    "promptly",
    "rapidly",
    "occasionally",
    "asap",
    "from time to time",
    ["timely", "timely(?= (?:manner|fashion|way))"],
    ["frequently", "(?<!\\b(?:how|most|more|less) )frequently(?! \\w{2,20}ed\\b)"],
    ["as necessary", "as (?:necessary|required(?! (?:by|in|for|fields?)\\b)(?<!marked \\w{0,20} ?as required))"],
    ["迅速に", "迅速[にな]"],
    ["すばやく", "すばやく|素早く"],
  ],
  list: ["and so forth", "and the like", "but not limited to", ["様々な", "(?:様々|さまざま|いろいろ|色々)な"]],
  amount: ["several", "numerous", ["a large number of", "a (?:large (?:number|amount)|lot) of"], "多数の", "多くの"],
  quality: [
    ["efficient", "(?<!\\bfor )efficient(?:ly)?"],
    ["effectively", "effectively(?! \\w{2,20}(?:s|ing|ed)\\b)"],
    ["easily", "easily|easy[- ]to[- ]use"],
    ["seamless", "seamless(?:ly)?"],
    "robust",
    "scalable",
    ["state of the art", "state[- ]of[- ]the[- ]art"],
    ["簡単に", "(?:簡単|容易)に"],
    ["効率的に", "効率的[にな]|効率よく"],
    ["柔軟に", "柔軟[にな]"],
    ["分かりやすい", "(?:分|わ)かりやす[いく]"],
  ],
  loophole: [
    ["if possible", "(?:if|where|when|wherever|whenever) (?:possible|practical|feasible)"],
    ["as far as possible", "as (?:far|much|little) as (?:possible|practical)"],
    ["if necessary", "(?=if |whe)(?<!\\b(?:can|may|able)\\b[^.]{0,100})(?:if|when|where) necessary|where needed"],
    ["できるだけ", "できるだけ|出来るだけ|なるべく|可能な限り|できる限り|極力|可能であれば"],
  ],
};
