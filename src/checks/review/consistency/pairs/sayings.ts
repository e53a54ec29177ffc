import { featureOf } from "../../../../reduce/feature.js";
import { clausesOf } from "../../../../spec/clauses.js";
import type { Criterion, Document, Statement, Story } from "../../../../spec/document.js";
import { GHERKIN } from "../../../../spec/format.js";
import { stepOf } from "../../../../spec/steps.js";
import { voidIn } from "../../shelved.js";
import { shortAmong } from "../../short.js";
import { FRAME } from "./lexicon.js";
import { DENIAL, NUMBER, type Token, tokensOf, type Zone } from "./tokens.js";

/** A story, criterion or requirement, made ready for comparing. */
export interface Saying {
  readonly kind: "story" | "criterion" | "requirement";
  readonly item: Statement;
  /** The story that it is or belongs to. */
  readonly story: Story | undefined;
  readonly document: Document;
  readonly feature: string;
  /** Its document counts as short, so that a mere likeness is worth a remark. */
  readonly isShort: boolean;
  /** Its place among all. */
  readonly order: number;
  /** A scenario's name, which is no part of what it asks. */
  readonly title: string;
  readonly passages: readonly Passage[];
  /** Read them with `tokensIn`. */
  readonly tokens?: readonly Token[] | undefined;
  /** Its distinct terms, sorted, less numbers, negations and the words that only frame it. Of a story, those of its means. */
  readonly terms: readonly string[];
}

type Passage = readonly [text: string, zone?: Zone];

const REFUSAL =
  /(?<!\b(?:so|that|because) )\bI (?:(?:do not|don['’]t|never|no longer) (?:want|need|wish)|can ?not|can['’]t|(?:should|must) not|would not like) /i;

const NUMBERING = /^\d{1,3}(?:\.\d{1,3}){1,3}\. /;

/** So many sayings keep their tokens. Those of the rest are made again when needed, or they would fill the memory. */
const MAX_KEPT = 2000;

export function sayingsOf(documents: readonly Document[]): Saying[] {
  const sayings: Saying[] = [];
  const isShort = shortAmong(documents);
  for (const document of documents) {
    const feature = featureOf(document.path);
    const add = (kind: Saying["kind"], item: Statement, story: Story | undefined, passages: Passage[], title = "") => {
      const tokens = sayings.length < MAX_KEPT ? tokensIn({ passages }) : undefined;
      const asked = tokens ?? tokensIn({ passages: passages.filter(([, zone]) => isAsked(zone)) });
      const terms = termsOf(asked.filter(({ zone }) => isAsked(zone)));
      sayings.push({
        kind,
        item,
        story,
        document,
        feature,
        isShort: isShort(document),
        order: sayings.length,
        title,
        passages,
        tokens,
        terms,
      });
    };
    for (const story of document.stories) {
      add("story", story, story, telling(story));
      for (const criterion of story.criteria) {
        add("criterion", criterion, story, ...(document.format === GHERKIN ? steps : scenario)(criterion, document));
      }
    }
    const gone = voidIn(document);
    for (const requirement of document.requirements.filter((it) => !gone.has(it)))
      add("requirement", requirement, undefined, [[requirement.text]]);
  }
  return sayings;
}

export function tokensIn({ passages, tokens }: Pick<Saying, "passages" | "tokens">): readonly Token[] {
  if (tokens) return tokens;
  const [only, more] = passages;
  return only && !more ? tokensOf(...only) : passages.flatMap((passage) => tokensOf(...passage));
}

function isAsked(zone: Zone | undefined): boolean {
  return zone !== "role" && zone !== "reason";
}

export function isContent({ term }: Token): boolean {
  return term !== NUMBER && term !== DENIAL && !FRAME.has(term);
}

function termsOf(tokens: readonly Token[]): string[] {
  return [...new Set(tokens.filter(isContent).map(({ term }) => term))].sort();
}

function telling({ text: whole, title }: Story): Passage[] {
  const text = whole.startsWith(`${title}: `) ? whole.slice(title.length + 2) : whole;
  // The "not" of "I do not want" belongs to no clause.
  const wish = text.replace(REFUSAL, "I want ");
  const { role, means, reason = "" } = clausesOf(wish);
  if (!role || !means) return [[text]];
  return [[role, "role"], [wish === text ? means : `not ${means}`], [reason, "reason"]];
}

function scenario({ text, prose }: Criterion): [Passage[], string] {
  const isNamed = !stepOf(text) && prose.findIndex((line) => stepOf(line.text)) > 0;
  const start = isNamed ? text.search(/ (?:Given|GIVEN|When|WHEN)\b| (?:前提|もし)/) : -1;
  return [[[text.slice(start + 1).replace(NUMBERING, "")]], text.slice(0, start + 1).trim()];
}

/** From the file's own lines, since two scenarios may differ in nothing but a table. */
function steps({ line, endLine, prose }: Criterion, { file }: Document): [Passage[], string] {
  const kinds = new Map(prose.map((step) => [step.line, step.step]));
  let zone: Zone = "condition";
  const passages = file.lines.slice(line, endLine).flatMap((text, i): Passage[] => {
    const at = line + 1 + i;
    if (kinds.has(at)) zone = kinds.get(at) === "then" ? "outcome" : "condition";
    return /^\s*(?:#|$)/.test(text) ? [] : [[text.trim(), zone]];
  });
  return [passages, (file.lines[line - 1] ?? "").replace(/^[^:]*:/, "").trim()];
}
