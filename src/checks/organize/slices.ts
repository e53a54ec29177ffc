/** Shares a story's criteria out into parts that can be built one at a time. */
import { singular, wordsOf } from "../../plan/words.js";
import type { Criterion, Story } from "../../spec/document.js";
import { groupBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { COMMON, type Namer, namerOf, nounsOf } from "./slice-names.js";

export interface Slice {
  readonly label: string;
  readonly criteria: readonly Criterion[];
}

type Kind = NonNullable<Criterion["kind"]>;

/** A part with more criteria than this is divided again. */
const COMFORTABLE = 5;
/** The validator asks for a second look from ten children on. */
const MAX_SLICES = 9;

const FAILURE =
  /\b(?:errors?|fail(?:s|ed|ure|ures)?|invalid|reject(?:s|ed)?|refuse[sd]?|denied|declined|unauthori[sz]ed|forbidden|unavailable|times? out|timeout|not found|malformed)\b|エラー|失敗|不正|無効|拒否|できない|存在しない/i;

/** Each criterion lands in exactly one slice. */
export function slicesOf(story: Story, say: Say): Slice[] {
  return byNote(story.criteria) ?? slicesByKind(story, say);
}

/** The author's own themes, as in "(failure - payment)". Each keeps its failure cases, and so can ship alone. */
function byNote(criteria: readonly Criterion[]): Slice[] | undefined {
  const noteOf = ({ text }: Criterion) => /^[(（][^()（）]{1,20}? [-–—] ([^()（）]{1,40})[)）]/.exec(text)?.[1] ?? "";
  const slices = [...groupBy(criteria, noteOf)].map(([label, same]) => ({ label, criteria: same }));
  const areThemes = slices.every(({ label, criteria: same }) => label !== "" && same.length >= 2);
  return areThemes && slices.length >= 2 && slices.length <= MAX_SLICES ? slices : undefined;
}

/** By kind first, then by theme where a kind is still large. */
function slicesByKind(story: Story, say: Say): Slice[] {
  const labels: Record<Kind, string> = {
    normal: say("main flow", "正常系"),
    alternative: say("alternative flows", "代替フロー"),
    boundary: say("limits and edge cases", "境界値"),
    failure: say("failure cases", "異常系"),
  };
  const byKind = groupBy(story.criteria, kindFinder(story.criteria));
  const kinds = (Object.keys(labels) as Kind[]).filter((kind) => byKind.has(kind));
  const nameOf = namerOf(story, say);
  let spare = MAX_SLICES - kinds.length;
  return kinds.flatMap((kind) => {
    const criteria = byKind.get(kind) ?? [];
    const wanted = Math.max(Math.ceil(criteria.length / COMFORTABLE), kinds.length === 1 ? 2 : 1);
    if (wanted === 1 || spare === 0) return [{ label: labels[kind], criteria }];
    const most = Math.min(wanted + 1, spare + 1);
    const parts = byTheme(criteria, story.title, most, nameOf) ?? inOrder(criteria, Math.min(wanted, most), nameOf);
    spare -= parts.length - 1;
    return kind === "normal" ? parts : parts.map((part) => ({ ...part, label: `${labels[kind]} (${part.label})` }));
  });
}

/** The document's label, or else a guess from the words. One guessed failure is too little for a child. */
function kindFinder(criteria: readonly Criterion[]): (criterion: Criterion) => Kind {
  const fails = ({ kind, text }: Criterion) => (kind ? kind === "failure" : FAILURE.test(text));
  const enough = criteria.filter(fails).length >= 2;
  return (criterion) => criterion.kind ?? (enough && fails(criterion) ? "failure" : "normal");
}

/** Themes are words that some criteria share and the rest lack. Gives nothing if they leave too many over. */
function byTheme(criteria: readonly Criterion[], title: string, most: number, nameOf: Namer): Slice[] | undefined {
  const inTitle = new Set(wordsOf(title).map(singular));
  const uses = criteria.flatMap((criterion) =>
    nounsOf(criterion.text)
      .flatMap((phrase) => phrase.map((word) => ({ word: word.toLowerCase(), phrase: phrase.join(" ") })))
      .filter(({ word }) => !/^[a-z]{2}$/.test(word))
      .map((use) => ({ ...use, stem: singular(use.word), criterion }))
      .filter(({ stem }) => !COMMON.has(stem) && !inTitle.has(stem)),
  );
  const themes = [...groupBy(uses, (use) => use.stem).values()]
    .map((same) => ({
      label: new Set(same.map((use) => use.phrase)).size === 1 ? same[0].phrase : same[0].word,
      criteria: [...new Set(same.map((use) => use.criterion))],
    }))
    .filter((theme) => theme.criteria.length <= Math.min(criteria.length * 0.6, COMFORTABLE + 2));
  const left = new Set(criteria);
  const slices: Slice[] = [];
  while (slices.length < most) {
    // A word that is also used in a part already taken does not set its criteria apart.
    const apart = themes.filter((theme) => theme.criteria.every((criterion) => left.has(criterion)));
    const [best] = apart.sort((a, b) => b.criteria.length - a.criteria.length);
    if (!best || best.criteria.length < 2) break;
    // The last place is kept for what no theme takes.
    if (slices.length === most - 1 && best.criteria.length < left.size) break;
    slices.push(best);
    for (const criterion of best.criteria) left.delete(criterion);
  }
  if (slices.length === 0 || left.size > criteria.length / 3) return undefined;
  slices.sort((a, b) => (a.criteria[0]?.line ?? 0) - (b.criteria[0]?.line ?? 0));
  return left.size > 0 ? [...slices, { label: nameOf([...left]), criteria: [...left] }] : slices;
}

/** People write related criteria next to each other, so even runs are the next best thing to themes. */
function inOrder(criteria: readonly Criterion[], parts: number, nameOf: Namer): Slice[] {
  const runs = groupBy(criteria.entries(), ([i]) => Math.floor((i * parts) / criteria.length));
  return [...runs.values()].map((run) => run.map(([, it]) => it)).map((run) => ({ label: nameOf(run), criteria: run }));
}
