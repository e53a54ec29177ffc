import type { Fact } from "../../../reduce/shapes.js";
import { narrow } from "../../../spec/rows.js";
import { groupBy } from "../../../text/collections.js";
import type { ReviewRule } from "../rule.js";
import { type Claim, citeClaim, claimsOf, factsOf } from "./claims.js";
import { wordsOf } from "./names.js";
import { limitsIn, type StatedLimit } from "./stated-limits.js";

interface CodeLimit {
  readonly fact: Fact;
  readonly bound: string;
  readonly value: number;
  /** The words of the field or constant, and of what holds the field. */
  readonly field: readonly string[];
  readonly owner: readonly string[];
  readonly isConstant: boolean;
}

const FILLER = new Set(
  "max maximum min minimum limit len length char character count num number of per default".split(" "),
);
/** These say what kind of code holds a field, and not whose field it is. */
const PLUMBING = new Set(
  "create update new edit schema dto request response input form body payload base validation model data api".split(
    " ",
  ),
);
const COMMON =
  /^(?:name|title|description|text|content|body|value|type|id|code|label|message|key|url|status|reason|short|long|reply|total|input|output)$/;
/** Japanese requirements describe fields that are named in English. */
const GLOSSARY = Object.entries({
  パスワード: "password",
  タイトル: "title",
  件名: "subject",
  ユーザー名: "username",
  ユーザ名: "username",
  名前: "name",
  氏名: "name",
  メール: "email",
  コメント: "comment",
  説明: "description",
  本文: "body content text",
  自己紹介: "bio",
  タグ: "tag",
  評価: "rating",
  数量: "quantity",
  住所: "address",
});

export const limitDrift: ReviewRule = {
  name: "limit-drift",
  severity: "P1",
  whenLong: "off",
  why: [
    "Where the requirement and the code set different limits, one of them misleads whoever reads it.",
    "要件とコードで上限や下限が違えば、どちらかが読む人を誤らせます。",
  ],
  fix: ["Decide which figure is right, and change the other.", "正しい値を決め、もう一方を直してください。"],
  example: {
    bad: "- FR-1: A note shall have at most 500 characters.",
    good: "- FR-1: A note shall have at most 200 characters.",
    code: { kind: "rule", key: "Loan.note", value: "max length: 200" },
  },
  *check({ documents, facts, say }) {
    const limits = groupBy(factsOf(facts, "rule").flatMap(codeLimits), ({ bound }) => bound);
    if (limits.size === 0) return;
    const pairs = claimsOf(documents)
      .flat()
      .flatMap((claim) =>
        limitsOf(claim).flatMap((limit, _, stated) => {
          const rivals = about(limit, claim, limits.get(limit.bound) ?? []);
          // A sentence with several limits may give this field's further on.
          const met = rivals.find(({ value, bound }) => stated.some((it) => it.bound === bound && it.value === value));
          const code = met ?? rivals[0];
          return code ? { claim, limit, code, isMet: met !== undefined } : [];
        }),
      );
    for (const [code, all] of groupBy(pairs, (pair) => pair.code)) {
      // Code that follows one document may be of another part or release than a second document is about.
      const followed = new Set(all.filter(({ isMet }) => isMet).map(({ claim }) => claim.file));
      const unmet = all.filter(
        ({ claim, isMet }) =>
          !isMet && ((followed.size === 0 && !claim.isPlanned) || followed.has(claim.file) || claim.isDone()),
      );
      for (const same of groupBy(unmet, ({ claim, limit }) => `${limit.value} ${claim.file.path}`).values()) {
        const [{ limit }] = same;
        const isUpper = limit.bound.startsWith("max");
        const [en, ja] = isUpper ? ["at most", "上限"] : ["at least", "下限"];
        const [unit, unitJa] = limit.bound.endsWith("length") ? [" characters", " 文字"] : ["", ""];
        const { key, evidence } = code.fact;
        yield {
          severity: same.some(({ claim }) => claim.isDone()) ? "P1" : "P2",
          category: "drift",
          description: say(
            `The requirement says ${en} ${limit.value}${unit}, but ${key} in the code says ${code.value}.`,
            `要件の${ja}は ${limit.value}${unitJa}ですが、コードの ${key} は ${code.value} です。`,
          ),
          fix: say(
            `Change the requirement to ${code.value}, or ${key} to ${limit.value}.`,
            `要件を ${code.value} に直すか、${key} を ${limit.value} に変更してください。`,
          ),
          evidence: [...same.map((it) => citeClaim(it.claim, it.limit.written)), ...evidence.slice(0, 2)],
          return_phase: 4,
          subject: `${key}: ${limit.bound} ${limit.value}`,
        };
      }
    }
  },
};

/** Each item of a list within a statement is about a field of its own. */
function limitsOf({ text, file, statement: { line, endLine } }: Claim): StatedLimit[] {
  const limits = limitsIn(text);
  if (limits.length === 0 || line === endLine) return limits;
  const fields = file.lines.slice(line, endLine).filter((it) => /^\s{2,20}[-*+] /.test(it));
  const own = fields.flatMap((it) => limitsIn(narrow(it).replace(/[*`]/g, "")));
  return limits.map((limit) => own.find((it) => it.bound === limit.bound && it.value === limit.value) ?? limit);
}

function codeLimits(fact: Fact): CodeLimit[] {
  const dot = fact.key.lastIndexOf(".");
  const field = wordsOf(fact.key.slice(dot + 1)).filter((word) => !FILLER.has(word));
  // A field such as `maxPlayers` is itself a limit, and its bounds say nothing of players.
  if (dot >= 0 && /^(?:max|min)/i.test(fact.key.slice(dot + 1))) return [];
  // Signing in must take passwords that were set under older rules.
  if (/^(?:log|sign)_?in/i.test(fact.key) && dot >= 0) return [];
  const owner = wordsOf(fact.key.slice(0, Math.max(0, dot))).filter((word) => !PLUMBING.has(word));
  return [...fact.value.matchAll(/\b(m(?:ax|in)(?: length)?): (\d{1,15})\b/g)].flatMap(([, bound = "", digits]) =>
    // "At least 1" only says that the field is required.
    field.length > 0 && Number(digits) > 1
      ? { fact, bound, value: Number(digits), field, owner, isConstant: dot < 0 }
      : [],
  );
}

/** The limits of the code that are on the thing which the requirement limits. */
function about(limit: StatedLimit, { text, story }: Claim, limits: readonly CodeLimit[]): CodeLimit[] {
  // What follows the next comma or "and" is another field.
  const said = wordSet(`${limit.before} ${limit.after.replace(/(?:[,)、]| and [a-z]).*/s, "")}`);
  // `postalCode` is not any `code`.
  const spelt = limit.before.match(/\b[a-z]{2,30}(?:[A-Z]|_[a-z])\w{1,40}/g)?.map(wordsOf) ?? [];
  const isPart = ({ field }: CodeLimit) =>
    spelt.some((name) => field.every((word) => name.includes(word)) && name.length > field.length);
  // An amount is of the thing counted. A length is of whichever field the sentence names.
  const counted = wordsOf(limit.after).slice(0, 2);
  const isCounted = ({ field, isConstant }: CodeLimit) =>
    limit.bound.endsWith("length") ||
    field.some((word) => counted.includes(word)) ||
    (!isConstant && /^(?:[.,;。)]|$| (?:and|to|or)\b|[〜~以ま])/.test(limit.after));
  const named = limits.filter((it) => it.field.every((word) => said.has(word)) && isCounted(it) && !isPart(it));
  if (named.length === 0) return [];
  // A story may speak of many things, so only its title can say whose field this is.
  const around = wordSet(`${limit.before} ${story?.title ?? text}`);
  // The first word is what tells a `BatchOrder` from an order.
  const owned = named.filter(({ owner: [first = ""] }) => around.has(first));
  if (owned.length > 0) return owned;
  // Many things have a name or a title, so that such a field says nothing without its owner.
  return named.filter(({ field }) => !COMMON.test(field.join()));
}

function wordSet(text: string): Set<string> {
  const translated = GLOSSARY.flatMap(([japanese, english]) => (text.includes(japanese) ? english : []));
  return new Set(wordsOf([text, ...translated].join(" ")));
}
