// biome-ignore-all lint/suspicious/noThenProperty: a criterion's step is called that.
import { call } from "../support/operations.js";
import { modelServer } from "../support/server.js";

export const criterion = (kind, given, when, then, id = null) => ({ id, kind, given, when, then });
export const story = (key, title, want, benefit, more = {}) => ({
  ...{ key, title, persona: "Customer", want, benefit, priority: "MVP" },
  ...more,
});

/** What a team that does its work well says, in each language. */
export const WORDS = {
  en: {
    goal: "let customers return an order",
    questions: [
      {
        question: "How long after delivery may an order be returned?",
        why: "It sets the limit.",
        options: ["30 days", "14 days"],
      },
      { question: "Who pays the return postage?", why: "It sets the refund.", options: ["The shop", "The customer"] },
    ],
    map: {
      title: "Order returns",
      overview: "Customers send back a delivered order and get their money back.",
      personas: [{ name: "Customer", description: "Has bought a book", access: "Signed in" }],
      non_goals: ["Exchanges for another book"],
      metrics: [{ metric: "Returns made without a phone call", target: "90%", measure: "Support log" }],
      epics: [
        {
          title: "Returning",
          stories: [
            story(
              "ask",
              "Request a return",
              "request a return of a delivered order",
              "I do not pay for a book I cannot use",
              { answers: ["Q-001"] },
            ),
          ],
        },
        {
          title: "Refunds",
          stories: [
            story("see", "Follow a refund", "see the state of my refund", "I know when the money arrives", {
              depends_on: ["ask"],
              priority: "Next",
            }),
          ],
        },
      ],
    },
    criteria: {
      "Request a return": [
        criterion(
          "normal",
          "order 1001 was delivered 3 days ago",
          "I request its return",
          'its status is "return requested"',
        ),
        criterion(
          "failure",
          "order 1002 belongs to another customer",
          "I request its return",
          'I see the error "Order not found"',
        ),
        criterion(
          "boundary",
          "order 1003 was delivered 31 days ago",
          "I request its return",
          'I see the error "Too late to return"',
        ),
      ],
      "Follow a refund": [
        criterion(
          "normal",
          "the refund of order 1001 was paid on 2 May",
          "I open the order",
          'I see "Refunded on 2 May"',
        ),
        criterion(
          "failure",
          "the bank refused the refund of order 1004",
          "I open the order",
          'I see the error "Refund failed"',
        ),
      ],
    },
    nfrs: [
      "Only the signed-in owner of an order is authorised to return it.",
      "A return request responds within 500 ms for 95% of requests at 100 concurrent users.",
      "The return form meets WCAG 2.2 level AA accessibility.",
      "A return record has a retention of 7 years, and is then deleted.",
    ],
  },
  ja: {
    goal: "注文を返品できるようにする",
    questions: [
      { question: "配達から何日以内なら返品できますか？", why: "期限が決まります。", options: ["30 日", "14 日"] },
      { question: "返送料は誰が負担しますか？", why: "返金額が決まります。", options: ["店舗", "購入者"] },
    ],
    map: {
      title: "注文の返品",
      overview: "会員が配達済みの注文を返品し、返金を受ける。",
      personas: [{ name: "会員", description: "本を購入した人", access: "ログイン済み" }],
      non_goals: ["別の本との交換"],
      metrics: [{ metric: "電話なしで完了した返品", target: "90%", measure: "問い合わせ記録" }],
      epics: [
        {
          title: "返品",
          stories: [
            story("ask", "返品を申請する", "配達済みの注文の返品を申請したい", "不要な本の代金を取り戻せる", {
              answers: ["Q-001"],
              persona: "会員",
            }),
          ],
        },
        {
          title: "返金",
          stories: [
            story("see", "返金状況を見る", "返金の状況を確認したい", "入金の時期が分かる", {
              depends_on: ["ask"],
              priority: "Next",
              persona: "会員",
            }),
          ],
        },
      ],
    },
    criteria: {
      返品を申請する: [
        criterion("normal", "注文 1001 は 3 日前に配達された", "返品を申請する", "状態が「返品申請中」になる"),
        criterion(
          "failure",
          "注文 1002 は別の会員のものである",
          "返品を申請する",
          "エラー「注文が見つかりません」が表示される",
        ),
        criterion(
          "boundary",
          "注文 1003 は 31 日前に配達された",
          "返品を申請する",
          "エラー「期限を過ぎています」が表示される",
        ),
      ],
      返金状況を見る: [
        criterion("normal", "注文 1001 は 5 月 2 日に返金された", "注文を開く", "「5 月 2 日に返金済み」と表示される"),
        criterion(
          "failure",
          "注文 1004 の返金が銀行に拒否された",
          "注文を開く",
          "エラー「返金に失敗しました」が表示される",
        ),
      ],
    },
    nfrs: [
      "返品は、認証済みの注文者本人だけが申請できる。",
      "返品の申請は、同時 100 ユーザーで 95% が 500 ms 以内に応答する。",
      "返品フォームは WCAG 2.2 AA のアクセシビリティを満たす。",
      "返品の記録の保持期間は 7 年とし、その後削除する。",
    ],
  },
};

/** The lines of a block of the prompt, or `undefined` if it has none of that name. */
export function block({ text }, name) {
  return new RegExp(`<data name="${name}[^"]*">\\n(.*?)\\n</data>`, "s").exec(text)?.[1].split("\n");
}

export const kindOf = (request) => request.body.response_format?.json_schema?.name;
export const isSentBack = (request) => block(request, "findings, round") !== undefined;

/**
 * A model that interviews, plans and writes. `script` may replace any reply, by the name of its schema: it gets the
 * request and the good reply.
 */
export async function authorServer(script = {}, locale = "en") {
  const words = WORDS[locale];
  const good = {
    interviewer_reply: (request) => ({
      summary: "Returns are new.",
      questions: block(request, "answers") ? [] : words.questions,
    }),
    planner_reply: (request) => (block(request, "the map") ? { title: "Same", epics: [] } : words.map),
    writer_stories: (request) => ({
      stories: block(request, "stories to write")
        .map((line) => JSON.parse(line))
        .map(({ id, title, want, benefit }) => ({
          id,
          title,
          want,
          benefit,
          criteria: words.criteria[title] ?? criteriaFor(title),
        })),
    }),
    writer_nfrs: () => ({ nfrs: words.nfrs.map((text) => ({ id: null, text })) }),
  };
  const server = await modelServer((request, response) => {
    const kind = kindOf(request);
    const reply = good[kind]?.(request);
    return script[kind] ? script[kind](request, reply, response) : reply;
  });
  return Object.assign(server, { words, of: (kind) => server.calls.filter((request) => kindOf(request) === kind) });
}

function criteriaFor(title) {
  return [
    criterion("normal", "3 orders exist", `I ${title.toLowerCase()}`, `I see "${title}: done"`),
    criterion("failure", "0 orders exist", `I ${title.toLowerCase()}`, `I see the error "${title}: no order"`),
  ];
}

/** At first the story with this title has no criteria, which is a P0. */
export const forgetting = (title) => (request, reply) =>
  isSentBack(request)
    ? reply
    : { stories: reply.stories.map((it) => (it.title === title ? { ...it, criteria: [] } : it)) };

export const NO_QUESTIONS = { interviewer_reply: () => ({ summary: "", questions: [] }) };

/** Operations on a project, with that server as the model. */
export function using(root, server, flags = {}) {
  const op = (name, input) => call(root, name, input, { env: server.env, model: "m", ...flags });
  const decide = async (how, { requests: [{ id }] }, more = {}) => {
    await op(how, { ids: [id], ...more });
    return op("resume");
  };
  return Object.assign(op, {
    approve: (...it) => decide("approve", ...it),
    reject: (...it) => decide("reject", ...it),
  });
}
