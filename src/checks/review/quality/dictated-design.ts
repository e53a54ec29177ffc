import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { ownLines } from "../words.js";
import { tellingsOf } from "./told.js";

/** Case tells "React" from "react". */
const TECHNOLOGY =
  /\b(?:React|Redux|Vue|Angular|Svelte|jQuery|Tailwind|Next\.js|Node\.js|Django|Laravel|Prisma|Redis|Memcached|Postgre(?:s|SQL)|MySQL|SQLite|MongoDB|DynamoDB|Elasticsearch|Kafka|RabbitMQ|GraphQL|gRPC|Ajax|AJAX|WebSockets?|JWT|SQL|localStorage|IndexedDB|Kubernetes|Docker)\b|\b(?:stored procedure|database (?:table|index|trigger|column)|foreign key|cron job|regular expression)s?\b|ストアドプロシージャ|外部キー|ローカルストレージ|正規表現/;
/** For these people the technology is the need. */
const TECHNICAL_ROLE = /developer|engineer|programmer|operator|devops|\bdba\b|\bsre\b|analyst|開発|エンジニア|運用/i;

export const dictatedDesign: ReviewRule = {
  name: "dictated-design",
  severity: "P2",
  why: [
    "A story that names the technology rules out better ways, and breaks when the design changes.",
    "技術を指定したストーリーはより良い方法を閉ざし、設計が変わると成り立たなくなります。",
  ],
  fix: [
    "Say what the user notices, and move the technology to a technical note.",
    "利用者から見える結果を書き、技術は技術メモに移してください。",
  ],
  example: {
    bad: "## US-001: Basket\nAs a P-001 (Member), I want to keep my basket in Redis, so that I can go on later.",
    good: "## US-001: Basket\nAs a P-001 (Member), I want to keep my basket for 7 days, so that I can go on later.",
  },
  *check({ documents, say }) {
    for (const document of documents.filter(({ format }) => format === OWN_FORMAT)) {
      for (const { story, role } of tellingsOf(document)) {
        if (TECHNICAL_ROLE.test(role ?? "")) continue;
        const [found] = [story, ...story.criteria].flatMap(ownLines).flatMap(({ line, text }) => {
          const name = TECHNOLOGY.exec(text.replace(/SQL ?(?:injection|インジェクション)/gi, ""))?.[0];
          return name ? [{ line, name }] : [];
        });
        if (!found) continue;
        yield {
          severity: "P2",
          category: "other",
          description: say(
            `${nameOf(story, say)} dictates how it is built: "${found.name}".`,
            `${nameOf(story, say)}は実装方法「${found.name}」を指定しています。`,
          ),
          fix: say(
            `Say what the user notices. If "${found.name}" is a real constraint, record it as a decision or a technical note.`,
            `利用者から見える結果を書いてください。「${found.name}」が本当に制約なら、決定事項か技術メモに記録します。`,
          ),
          evidence: [cite(document.file, found.line, found.name)],
          return_phase: 4,
          subject: `${subjectOf(story)}: ${found.name}`,
        };
      }
    }
  },
};
