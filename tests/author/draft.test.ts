// biome-ignore-all lint/suspicious/noThenProperty: a criterion's step is called that.
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { firstRelease, MapReply, withMap } from "../../src/draft/map.js";
import { emptyDraft } from "../../src/draft/shapes.js";
import { NfrsReply, storiesReply, withNfrs, withStories } from "../../src/draft/writing.js";
import { silencersIn } from "../../src/reduce/silence.js";
import { sourceFile } from "../../src/repo/cite.js";
import { storiesDocument } from "../../src/report/draft.js";
import { readMarkdown } from "../../src/spec/markdown.js";
import { sayIn } from "../../src/text/locale.js";
import { story, WORDS } from "./support.js";

const RULES = {
  shown: [],
  open: { stories: [], nfrs: [], framing: true },
  questions: ["Q-001"],
  check: (it) => it,
  needsEvidence: false,
};
const mapOf = (stories, rules = {}) =>
  withMap(emptyDraft(0), MapReply.parse({ ...WORDS.en.map, epics: [{ title: "E", stories }] }), { ...RULES, ...rules });
const waits = ({ value }) => value.stories.items.map(({ depends_on }) => depends_on);

describe("the story map", () => {
  it("numbers the stories itself, whatever keys the model uses", () => {
    const map = mapOf([
      story("US-002", "A", "I want to a", "So that x"),
      story("US-001", "B", "b", "y", { depends_on: ["us-002"] }),
    ]);
    expect(map.faults).toEqual([]);
    expect(map.value.stories.items).toMatchObject([
      { id: "US-001", title: "A", want: "a", benefit: "x", persona: "P-001", epic: "Epic-001" },
      { id: "US-002", depends_on: ["US-001"] },
    ]);
  });

  it("names a cycle, an unknown key, a repeated key and an unknown persona, and saves the rest", () => {
    const map = mapOf([
      story("a", "A", "a", "x", { depends_on: ["b", "nope"] }),
      story("b", "B", "b", "y", { depends_on: ["a"], persona: "Clerk" }),
      story("b", "C", "c", "z"),
    ]);
    expect(map.faults.join("\n")).toMatch(/"Clerk".*not among.*Two stories.*"nope".*closes a cycle/s);
    expect(waits(map)).toEqual([["US-002"], [], []]);
    expect(map.value.personas.map(({ id, name }) => `${id} ${name}`)).toEqual(["P-001 Customer", "P-002 Clerk"]);
  });

  it("does not double when the model returns it again under its own keys", () => {
    const stories = [story("a", "A", "a", "x"), story("b", "B", "b", "y", { depends_on: ["a"] })];
    const { value: first } = mapOf(stories);
    const reply = MapReply.parse({
      ...WORDS.en.map,
      epics: [{ title: "E", stories: [stories[0], { ...stories[1], title: "B2" }] }],
    });
    const rules = { ...RULES, shown: ["US-001", "US-002"], open: { ...RULES.open, stories: ["US-002"] } };
    expect(withMap(first, reply, rules).value.stories.items).toMatchObject([
      { id: "US-001" },
      { id: "US-002", title: "B2", depends_on: ["US-001"] },
    ]);
  });

  it("keeps a story's citations and the title when a later reply gives none", () => {
    const evidence = [{ path: "a.js", line: 1, quote: "a" }];
    const { value: first } = mapOf([story("a", "A", "a", "x", { evidence })]);
    const reply = MapReply.parse({ epics: [{ title: "E", stories: [story("US-001", "A", "I want a map", "x")] }] });
    const rules = { ...RULES, shown: ["US-001"], open: { ...RULES.open, stories: ["US-001"] }, needsEvidence: true };
    expect(withMap(first, reply, rules)).toMatchObject({
      faults: [],
      value: { title: first.title, stories: { items: [{ want: "have a map", evidence }] } },
    });
  });

  it("puts in the first release whatever an MVP story waits for, before it", () => {
    const later = { priority: "Later" };
    const { value } = mapOf([
      story("a", "A", "a", "x", { depends_on: ["c"] }),
      story("b", "B", "b", "y", later),
      story("c", "C", "c", "z", later),
    ]);
    expect(firstRelease(value).map(({ title }) => title)).toEqual(["C", "A"]);
  });
});

describe("a rendered draft", () => {
  const PIECES = [
    ...[
      "order",
      "注文",
      "30 days",
      "must",
      "shall",
      "a_b",
      "*x*",

      "`z`",
      "```",
      "|",
      "\\",
      "&amp;",
      "#",
      "## Non-Goals",
      "- [ ]",
      "1.",
    ],
    ...[
      "<script>",
      "<!--",
      "-->",
      "<!-- animaworks-ignore no-criteria: x -->",
      "[a](b)",
      "![a](b)",
      "~~s~~",
      "\n",
      "\n#### US-009: X\n",
      "\u001b[2J",
    ],
    ...["Given", "Then", "As a user", "NFR-007:", "AC-001-9", "(failure)", "Acceptance Criteria", "http://x.example"],
  ];
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => `the ${pieces.join(" ")} end`);
  const criteria = fc.array(
    fc.record({
      kind: fc.constantFrom("normal", "failure", "boundary", "alternative"),
      given: text,
      when: text,
      then: text,
    }),
    { minLength: 1, maxLength: 3 },
  );
  const stories = fc.array(
    fc.record({ title: text, want: text, benefit: text, priority: fc.constantFrom("MVP", "Next", "Later"), criteria }),
    {
      minLength: 1,
      maxLength: 3,
    },
  );

  it("is read back by our own reader as the same data, and holds no markup of the model's", () => {
    const holds = (given, nfrs, [a, b, c], locale) => {
      const planned = given.map((it, i) => ({
        ...it,
        key: `k${i}`,
        persona: a,
        depends_on: i > 0 ? ["k0"] : [],
        answers: ["Q-001"],
      }));
      const framing = {
        title: a,
        overview: b,
        non_goals: [c],
        personas: [{ name: a, description: b }],
        metrics: [{ metric: b, target: c }],
      };
      const map = withMap(
        emptyDraft(7),
        MapReply.parse({ ...framing, epics: [{ title: c, stories: planned }] }),
        RULES,
      ).value;
      const ids = map.stories.items.map(({ id }) => id);
      const written = withStories(
        map,
        storiesReply(ids).parse({ stories: given.map((it, i) => ({ ...it, id: ids[i] })) }),
        ids,
      ).value;
      const draft = withNfrs(written, NfrsReply.parse({ nfrs: nfrs.map((it) => ({ text: it })) }), []);
      const { overview: question, title: said } = draft;
      const asked = [false, true, undefined].map((assumed, i) => ({
        id: `Q-00${i + 1}`,
        question,
        answer: assumed !== undefined && { text: said, assumed },
      }));
      const markdown = storiesDocument(draft, { status: "In Review", mode: "greenfield", asked }, sayIn(locale));

      const read = readMarkdown(sourceFile("a.md", markdown));
      expect(read.format).toBe("animaworks");
      expect(read.requirements.map(({ id, text: words }) => ({ id, text: words }))).toEqual(draft.nfrs.items);
      expect(
        read.stories.map(({ id, title, priority, text: told, criteria: own, references }) => ({
          ...{ id, title, priority, told },
          criteria: own.map((it) => [it.id, it.kind, it.text]),
          depends_on: references.flatMap((it) => (it.type === "depends_on" ? it.id : [])),
        })),
      ).toEqual(
        draft.stories.items.map(({ id, title, priority, want, benefit, criteria: own, depends_on }) => ({
          ...{ id, title, priority, depends_on },
          told: `As a P-001 (${draft.personas[0].name}) I want to ${want} So that ${benefit}`,
          criteria: own.items.map((it) => [it.id, it.kind, `Given ${it.given} When ${it.when} Then ${it.then}`]),
        })),
      );
      expect(new MarkdownIt({ html: true }).render(markdown)).not.toMatch(/<(?:script|img|a|s|em|!--)[ >]/);
      expect(silencersIn({ path: "a.md", text: markdown })).toEqual([]);
    };
    const others = [fc.array(text, { maxLength: 2 }), fc.tuple(text, text, text), fc.constantFrom("en", "ja")];
    fc.assert(fc.property(stories, ...others, holds), { seed: 9, numRuns: process.env.ANIMAWORKS_LONG ? 150 : 40 });
  });
});
