import { OWN_FORMAT } from "../../../spec/format.js";
import { hazardRule } from "./hazard.js";

const WHOSE = "(?:any|all|every|other|another)(?: other)?";
const ACT = String.raw`(?:(?:delete|remove|edit|change|modify|view|see|read|export|download|access)s? (?:${WHOSE} (?:user|customer|member|patient|account)s?(?:['’]s?)?|(?:the )?(?:admin(?:istration)? (?:panel|page|dashboard|console|area)|(?:personal|payment|medical|billing) (?:data|information|details|records)))|(?:delete|close)s? (?:\w{1,10} ){0,2}accounts?|(?:issue|approve)s? (?:a )?refunds?|transfers? (?:money|funds)|changes? (?:\w{1,10} ){0,2}(?:passwords?|roles?|permissions))`;
const NO_LOGIN =
  "without (?:having to |needing to |any |first )?(?:(?:logg|sign)(?:ing|ed)? ?-?in|log ?-?in|authenticati(?:on|ng)|being (?:logged|signed) in)";

export const actWithoutLogin = hazardRule(
  {
    name: "act-without-login",
    severity: "P1",
    blocksIn: [OWN_FORMAT],
    why: [
      "What anyone may do without signing in, an attacker may do to everyone.",
      "ログインなしで誰でもできる操作は、攻撃者が全員に対して行えます。",
    ],
    fix: ["Require sign-in, and say who is allowed.", "ログインを必須にし、許可する相手を明記してください。"],
    example: {
      bad: "- FR-1: Visitors shall delete an account without logging in.",
      good: "- FR-1: A signed-in member shall delete their own account.",
    },
  },
  [
    {
      clue: /without .{0,20}(?:log|sign|authent)|(?:anyone|anonymous|unauthenticated).{0,9} (?:can|may|shall|must|should)|(?:ログイン|認証)(?:なし|せず|不要|しなく)/i,
      pattern: new RegExp(
        String.raw`\b${ACT}(?: [\w'’]{1,20}){0,5} ${NO_LOGIN}|\b(?:anyone|(?:anonymous|unauthenticated) (?:users?|visitors?)) (?:can|may|shall|must|should)(?: be able to)? ${ACT}|(?:ログイン|認証)(?:なしで|せずに|不要で|しなくても)[^。]{0,20}?(?:管理画面|(?:他の|ほかの|全)ユーザー(?![がは])|個人情報|(?:アカウント|会員|ユーザー?)を削除|送金|返金|パスワードを変更)[^。]{0,15}?(?:できる|可能|たい)`,
        "i",
      ),
      fault: ["allows a sensitive act without signing in", "ログインなしでの重要な操作を許します"],
      fix: [
        "Require sign-in for it, say which personas may do it, and add a criterion for everyone else.",
        "ログインを必須にし、許可するペルソナと、それ以外の人が試みた場合の受け入れ基準を書いてください。",
      ],
    },
  ],
);
