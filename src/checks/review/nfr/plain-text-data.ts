import { OWN_FORMAT } from "../../../spec/format.js";
import { hazardRule } from "./hazard.js";

const DATA =
  "(?:passwords?|(?:credit |payment )?card (?:numbers?|details|data)|credit cards?|social security numbers?|SSNs?|personal (?:data|information)|PII|medical records?)";
const PLAIN = "(?:(?:in|as) (?:plain|clear)[- ]?text|unencrypted|without (?:any )?(?:encryption|hashing))";
const BE = "(?: (?:is|are|shall|must|should|will|be|then|also)){1,3}";
const DATA_JA = "(?:パスワード|カード(?:番号|情報)|個人情報|マイナンバー)";

export const plainTextData = hazardRule(
  {
    name: "plain-text-data",
    severity: "P0",
    blocksIn: [OWN_FORMAT],
    why: [
      "Passwords and personal data that are kept or sent in the clear leak with the first breach.",
      "平文で保存・送信されるパスワードや個人情報は、侵害があればそのまま漏えいします。",
    ],
    fix: ["Hash passwords, and encrypt the rest.", "パスワードはハッシュ化し、そのほかは暗号化してください。"],
    example: {
      bad: "- FR-1: The system shall store passwords in plain text.",
      good: "- FR-1: The system shall store passwords as Argon2id hashes.",
    },
  },
  [
    {
      clue: /(?:in|as) (?:plain|clear)|unencrypted|without .{0,4}(?:encryption|hashing)|平文|暗号化(?:せず|しない)/i,
      pattern: new RegExp(
        String.raw`\b(?:stor|sav|keep|send|transmit|writ)(?:e|es|s)? (?:[\w'’]{1,20} ){0,3}${DATA}(?: \w{1,20}){0,4} ${PLAIN}|\b${DATA}${BE} (?:stored|saved|kept|sent|transmitted|written)(?: \w{1,20}){0,4} ${PLAIN}|${DATA_JA}[はをも][^。]{0,20}?(?:平文(?:で|のまま)|暗号化(?:せず|しないで|しないまま))[^。]{0,12}?(?:保存|保管|格納|送信|記録)`,
        "i",
      ),
      fault: ["keeps or sends sensitive data in the clear", "機密情報を平文で扱います"],
      fix: [
        "Require a slow, salted hash for passwords, and encryption at rest and in transit for the rest.",
        "パスワードはソルト付きの低速ハッシュで保存し、そのほかは保存時と通信時に暗号化するよう書き換えてください。",
      ],
    },
    {
      clue: /(?:password|card|SSN|personal|PII|social|medical).{0,60} (?:logged|written)|(?:shall|must|should|will) log |ログに/i,
      pattern: new RegExp(
        String.raw`\b${DATA}${BE} (?:logged|written to (?:the |a )?logs?)\b|\b(?:shall|must|should|will) log (?:the |each |every )?(?:user['’]s )?${DATA}(?=[.,]|$| (?:and|to|in)\b)|${DATA_JA}を(?:そのまま)?ログに(?:出力|記録)する`,
        "i",
      ),
      fault: ["writes sensitive data to a log", "機密情報をログに出力します"],
      fix: ["Log an id or a masked value instead.", "ID かマスクした値を記録するよう書き換えてください。"],
    },
  ],
);
