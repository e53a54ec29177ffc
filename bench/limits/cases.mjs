// Input on either side of each limit in docs/limits.md. `files` is called only when the case is run.
import { seeded } from "../review/seeded.mjs";
import { envelopesOf, PLACES } from "../startup/findings.mjs";

const MB = 2 ** 20;
const STORY = "As a writer, I want to save a note, so that I can read it later.\n";
const RUN_OF_A = "a".repeat(60);
const ALONE = '{"animas": {"ann": {}}}';

const times = (count, piece, between = "") => Array.from({ length: count }, (_, i) => piece(i)).join(between);

/** As many pieces as fit in so many megabytes. */
function filled(mb, piece, { head = "", between = "", tail = "" } = {}) {
  const { pick } = seeded(5);
  const syllables = "ba do fi gu ke la mo ni pu ra se ti vo wa zu ler".split(" ");
  const words = () => times(3, () => times(3, () => pick(syllables)), " ");
  const pieces = [];
  for (let room = mb * MB - head.length - tail.length; ; ) {
    const next = piece(pieces.length, words);
    room -= next.length + between.length;
    if (room < 0) return head + pieces.join(between) + tail;
    pieces.push(next);
  }
}

function chain(count, supervisorOfFirst = null) {
  const entry = (i) => `"a${i}": ${JSON.stringify({ supervisor: i > 0 ? `a${i - 1}` : supervisorOfFirst })}`;
  return `{"animas": {${times(count, entry, ",")}}}`;
}

const nodes = (count, column, linkOf) => `id,title,${column}\n${times(count, (i) => `T${i},Task ${i},${linkOf(i)}\n`)}`;
const titles = (count) => Array.from({ length: count }, (_, i) => `Item ${i}`);
const bomb = (wrap) =>
  `a0: &a0 {x: 1}\n${times(30, (i) => `a${i + 1}: &a${i + 1} ${wrap(Array(9).fill(`*a${i}`))}\n`)}`;
const rule = (pattern) => `kind: reviewer\nrules: [{name: mine, pattern: '${pattern}'}]\n`;

/** A case of one file, which the command names unless it is read anyway. */
const named = (command, file, text) => ({ command, file, files: () => ({ [file]: text() }) });
const found = (command, file, text, beside) => ({ command, files: () => ({ ...beside, [file]: text() }) });
const role = (text, story = STORY) =>
  found("review", "agents/mine.yaml", text, { "config.json": ALONE, "requirements.md": story });

/** Each is refused with exit code 2, in words that hold the text before it. */
export const PAST = [
  ["A config of 5 MB", "config.json is 5 MB", found("org", "config.json", () => " ".repeat(5 * MB))],
  ["A config of 300,000 values", "200,000 values", found("org", "config.json", () => `[${"0,".repeat(300_000)}]`)],
  ["A chart of 20,001 animas", "20,000 animas", found("org", "config.json", () => chain(20_001))],
  ["A cycle of 10,000 supervisors", "form a cycle", found("org", "config.json", () => chain(10_000, "a9999"))],
  ["A role file of 1 MB", "0.25 MB", role(() => "#".repeat(MB))],
  ["A prompt of 2 MB", "common.md is 2 MB", found("org prompt lead", "prompts/common.md", () => "a".repeat(2 * MB))],
  [
    "A role's schema of 1,000 fields",
    "20,000 characters",
    role(() => `kind: reviewer\nschema:\n  properties:\n${times(1000, (i) => `    field${i}: {type: string}\n`)}`),
  ],
  ["A pattern that blows up on a line", "takes too long", role(() => rule("(a+)+$"), `${STORY}${RUN_OF_A}!\n`)],
  ["A pattern that blows up on no text", "takes too long", role(() => rule(`${"(|)".repeat(60)}(?=x)`))],
  [
    "A glob that blows up",
    "takes too long",
    found("review", "config.json", () => `{"requirements": ["${"*a".repeat(14)}*b"]}`, { [`${RUN_OF_A}.md`]: STORY }),
  ],
  ["A document of 9 MB on one line", "8 MB", named("review", "in.md", () => "a".repeat(9 * MB))],
  ["A document of 1,000,000 lines", "300,000 lines", named("review", "in.md", () => "\n".repeat(1_000_000))],
  ["A CSV row of 1,000,000 cells", "500,000 table cells", named("review", "in.csv", () => ",".repeat(1_000_000))],
  ["Lists 200 deep", "48 lists", named("review", "in.md", () => times(200, (i) => `${"  ".repeat(i)}- ${STORY}`))],
  ["Quotes 100,000 deep", "96 quotes", named("review", "in.md", () => ">".repeat(100_000) + STORY)],
  ["Envelopes of 17 MB", "16 MB", named("aggregate", "in.json", () => " ".repeat(17 * MB))],
  [
    "100,001 findings",
    "100,000 findings and facts",
    named("aggregate", "in.json", () => JSON.stringify(envelopesOf(100_001, PLACES["20 to a file"]))),
  ],
  [
    "100,001 facts",
    "100,000 findings and facts",
    named("aggregate", "in.json", () =>
      JSON.stringify({ agent_id: "explorer:domain", findings: { entities: titles(100_001) } }),
    ),
  ],
  ["JSON 100,000 deep", "64 levels", named("aggregate", "in.json", () => "[".repeat(100_000))],
  ["JSON of 2,000,000 values", "1,000,000 values", named("aggregate", "in.json", () => `[${"0,".repeat(2e6)}]`)],
  ["YAML of 5 MB", "4,000,000 characters", named("aggregate", "in.yaml", () => "a".repeat(5 * MB))],
  ["YAML of 600,000 tokens", "500,000 YAML tokens", named("aggregate", "in.yaml", () => "\n".repeat(600_000))],
  ["YAML 10,000 deep, in brackets", "64 levels", named("aggregate", "in.yaml", () => "[".repeat(10_000))],
  ["YAML 10,000 deep, in dashes", "64 levels", named("aggregate", "in.yaml", () => "- ".repeat(10_000))],
  ["A YAML alias bomb", "aliases stand for", named("aggregate", "in.yaml", () => bomb((all) => `[${all}]`))],
  ["A YAML merge bomb", "aliases stand for", named("aggregate", "in.yaml", () => bomb((all) => `{<<: [${all}]}`))],
  ["A YAML alias of itself", "its own anchor", named("aggregate", "in.yaml", () => "&a [*a]")],
  ["5,000 YAML anchors", "2,000 anchors", named("aggregate", "in.yaml", () => times(5000, (i) => `- &a${i} x\n`))],
  ["A plan of 200,000 lines", "100,000 lines", named("plan import", "in.md", () => "- [ ] a\n".repeat(200_000))],
  ["A plan of 100,001 nodes", "100,000 nodes", named("plan import", "in.json", () => JSON.stringify(titles(100_001)))],
  [
    "A plan of 100,001 nodes, all under one",
    "100,000 nodes",
    named("plan import", "in.json", () =>
      JSON.stringify([{ title: "a", children: titles(100_000).map((title) => ({ title })) }]),
    ),
  ],
  [
    "A plan of 30 items to a line",
    "100,000 nodes",
    named("plan import", "in.md", () => `${"- ".repeat(30)}a\n`.repeat(90_000)),
  ],
  [
    "A cycle of 5,000 parents",
    "form a cycle",
    named("plan import", "in.csv", () => nodes(5000, "parent", (i) => `T${(i + 1) % 5000}`)),
  ],
  ["A baseline of 17 MB", "16 MB", found("review", ".work/baseline.json", () => " ".repeat(17 * MB))],
  ["A log line of 9 MB", "a line over 8 MB", named("verify", "in.jsonl", () => "a".repeat(9 * MB))],
].map(([name, says, rest]) => ({ name, says, ...rest }));

const story = (i, words) => `### US-${i}: Save ${words()}

As a writer, I want to save ${words()}, so that I can read it later.

#### Acceptance Criteria

- Given a note of ${i} words, When I save it, Then my list shows ${words()}.
- Given an empty note, When I save it, Then I see the error "${words()}".

`;
const known = (i, words) => ({
  fingerprint: i.toString(16).padStart(16, "0"),
  severity: "P2",
  rule: "vague-word",
  path: "a.md",
  words: words(),
});
const inList = (head, tail) => ({ head, between: ",", tail });

/** Each must give its result. */
export const WITHIN = [
  ["A chart 20,000 deep", found("org", "config.json", () => chain(20_000))],
  ["A document of 8 MB", named("review", "in.md", () => filled(8, story))],
  [
    "A document of 8 MB on one line",
    named("review", "in.md", () => filled(8, (_, words) => `*${words()} [`, { head: STORY })),
  ],
  [
    "50,000 stories, one to a line",
    named("review", "in.txt", () =>
      filled(4, (_, words) => `As a writer, I want to save ${words()}.\n`)
        .split("\n", 50_000)
        .join("\n"),
    ),
  ],
  ["A document of 300,000 lines", named("review", "in.md", () => STORY + "- a\n".repeat(299_999))],
  [
    "100,000 findings in JSON, all distinct",
    named("aggregate", "in.json", () => {
      let place = 0;
      return JSON.stringify(envelopesOf(100_000, () => PLACES["20 to a file"](place++)));
    }),
  ],
  [
    "YAML envelopes of 490,000 tokens",
    named(
      "aggregate",
      "in.yaml",
      () =>
        `agent_id: reviewer:a\np2_issues:\n${times(28_000, (i) => `- description: Fault ${i}\n  location: a.md:${i}\n`)}`,
    ),
  ],
  [
    "A plan 99,999 deep",
    named("plan import", "in.csv", () => nodes(99_999, "parent", (i) => (i > 0 ? `T${i - 1}` : ""))),
  ],
  [
    "A plan of 16 MB",
    named("plan import", "in.csv", () =>
      filled(16, (i, words) => `T${i},${words()},${times(16, words, " ")}\n`, { head: "id,title,context\n" }),
    ),
  ],
  [
    "A baseline of 16 MB",
    found(
      "review",
      ".work/baseline.json",
      () => filled(16, (...it) => JSON.stringify(known(...it)), inList('{"version": 1, "findings": [', "]}")),
      { "requirements.md": STORY },
    ),
  ],
].map(([name, rest]) => ({ name, ...rest }));
