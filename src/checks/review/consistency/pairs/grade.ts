import { dirname } from "node:path/posix";
import type { Severity } from "../../../../reduce/shapes.js";
import type { Story } from "../../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../../spec/format.js";
import { fold } from "../../../../text/strings.js";
import { isKnownLanguage } from "../../words.js";
import { seriesOf } from "../series.js";
import type { Clash } from "./difference.js";
import type { Relation } from "./near.js";
import type { Neighbours } from "./neighbours.js";
import { SERIAL } from "./quantity.js";
import { isContent, type Saying, tokensIn } from "./sayings.js";
import { areSideBySide } from "./setting.js";
import {
  hasSameId,
  isBlank,
  isFragment,
  isNote,
  LABEL,
  namesTwoThings,
  OBLIGATION,
  speakOfOneThing,
} from "./subject.js";
import { DENIAL, tokensOf } from "./tokens.js";

type Closeness = Pick<Neighbours<Saying>, "likeness" | "shared">;

export const CLOSE = 0.6;

/** How work is checked before it is called done, which is rightly said of story after story. */
const ROUTINE =
  /\b(?:tests?|builds?|lint\w{0,3}|coverage|documentation|docs|typecheck|regressions?)\b|テスト|ビルド|ドキュメント/i;
const NEGATION = /^(?:not|no|never|cannot)$|n['’]t$|ない|なく|ません|ず$/i;
/** A delta restates a requirement in order to change it. */
const DELTA = /(?:^|\/)openspec\/changes\//;

/** Whether the relation is a fault where the two stand, and how grave. A criterion holds only within its story. */
export function gradeOf(a: Saying, b: Saying, relation: Relation, closeness?: Closeness): Severity | undefined {
  if (a.document !== b.document && (DELTA.test(a.document.path) || DELTA.test(b.document.path))) return undefined;
  if (!speakOfOneThing(a, b) || isBlank(b)) return undefined;
  const isExact = relation.is === "clash" ? relation.isExact : relation.is === "same";
  if (!isExact && !isClose(a, b, relation, closeness ?? { likeness: 1, shared: a.terms.length })) return undefined;
  if (relation.is === "clash") return gradeClash(a, b, relation);
  // A criterion that repeats a requirement is how the requirement is tested.
  if (a.kind !== b.kind && (a.kind === "criterion" || b.kind === "criterion")) return undefined;
  const isSame = relation.is === "same";
  if (a.kind === "story" && b.kind === "story" && a.story && b.story) return gradeStories(a, b, isSame);
  if (a.feature !== b.feature || (a.document !== b.document && hasSameId(a, b))) return undefined;
  if (a.kind === "requirement" || b.kind === "requirement") {
    // "Expense tracking" under two headings is a name in an outline, and no statement.
    if ([a, b].some(({ item, terms }) => item.id === null && terms.length < 5 && !OBLIGATION.test(item.text)))
      return undefined;
    // Steps and fields of the form "Label: value" recur within one list.
    if (isFragment(b) && LABEL.test(b.item.text)) return undefined;
    if (areUnderOtherIds(a, b)) return undefined;
    if (!isSame) return "P2";
    // In a long spec each heading has a subject of its own, and may say the same of it as the last one did.
    if (!b.isShort && !areSideBySide(a, b)) return undefined;
    if (a.kind !== b.kind || (a.item.id === null) !== (b.item.id === null) || a.terms.length < 2) return undefined;
    return isAnchored(a, b) && isInOrder(a, b) ? "P1" : "P2";
  }
  if (a.story === b.story) {
    if (!isSame) return a.document.format === OWN_FORMAT && isNamedAlike(a, b) ? "P2" : undefined;
    if (isNamedAlike(a, b)) return isInOrder(a, b) ? "P1" : "P2";
    // Two scenarios without a result are both still to be written.
    return tagsOf(a) === tagsOf(b) && tokensIn(b).some(({ zone }) => zone === "outcome") ? "P2" : undefined;
  }
  // Other formats make each story whole, and so rightly repeat "without a session it answers 401".
  return a.document.format === OWN_FORMAT && isSame && isNamedAlike(a, b) && standsAlone(a) ? "P2" : undefined;
}

/** Whether words that differ are few enough, beside what the two share, to be an edit and not another subject. */
function isClose(a: Saying, b: Saying, relation: Relation, { likeness, shared }: Closeness): boolean {
  if (!isKnownLanguage(b.item.text, b.document.language)) return false;
  // A spec that someone has laid out and numbered states sibling cases on purpose. A bare list grows by pasting.
  if (relation.is === "swap")
    return arePeers(a, b) && a.document.format === "plain" && likeness >= 0.5 && shared >= 2.2;
  if (relation.is === "clash") {
    const { clash, isLoose } = relation;
    if (clash.about === "contrary") return areListed(a, b) && shared >= 1;
    if (clash.about === "qualifier" && areListed(a, b)) return shared >= 1;
    if (isLoose) return a.kind === b.kind && (a.kind !== "criterion" || a.story === b.story) && shared >= 1.5;
  }
  if (arePeers(a, b)) return shared >= 1;
  if (a.kind !== b.kind || seriesOf(a.item.id ?? "") !== seriesOf(b.item.id ?? "")) return false;
  const zone = relation.is === "clash" ? relation.clash.zone : "only" in relation && relation.only.flat()[0]?.zone;
  if (zone === "condition" || (relation.is === "clash" && relation.clash.about === "qualifier")) return false;
  return likeness >= CLOSE && shared >= 2;
}

/** Two obligations of one list. Nothing around them tells them apart, so their own words must. */
function arePeers(a: Saying, b: Saying): boolean {
  const obliges = ({ kind, item }: Saying) => kind === "requirement" && OBLIGATION.test(item.text);
  return obliges(a) && obliges(b) && seriesOf(a.item.id ?? "") === seriesOf(b.item.id ?? "");
}

/** `NFR-1b` and `NFR-2b` each qualify their own parent. */
function areUnderOtherIds(a: Saying, b: Saying): boolean {
  const [ours, theirs] = [a, b].map(({ item }) => /^(.{1,40}\d)[a-z]$/.exec(item.id ?? "")?.[1]);
  return ours !== undefined && theirs !== undefined && ours !== theirs;
}

/** Two obligations or two stories of a bare list. */
function areListed(a: Saying, b: Saying): boolean {
  return b.document.format === "plain" && (arePeers(a, b) || (a.kind === "story" && b.kind === "story"));
}

/** An id makes a requirement hold wherever it stands. Without one, another heading may give it another subject. */
function isAnchored(a: Saying, b: Saying): boolean {
  return a.kind !== "requirement" || a.item.id !== null || a.document.format === "plain" || areSideBySide(a, b);
}

/** All that counts in long requirements: one statement, said of one story or feature, with a "not" or another figure. */
function isFlat(a: Saying, b: Saying, { about, zone }: Clash, isExact: boolean): boolean {
  const [ours, theirs] = [a, b].map((it) =>
    tokensIn(it).filter(({ term, word }) => term === DENIAL && NEGATION.test(word)),
  );
  const isDenied = about === "denial" && ours?.length !== theirs?.length;
  const isOfOneThing = a.story && b.story ? a.story === b.story || hasOneStory(a, b) : a.feature === b.feature;
  return isExact && zone === "outcome" && isOfOneThing && (isDenied || about === "number");
}

function gradeClash(a: Saying, b: Saying, { clash, isExact, isAlone }: Extract<Relation, { is: "clash" }>) {
  if (!b.isShort && !isFlat(a, b, clash, isExact)) return undefined;
  // A guest and a member may each have a story for the same thing.
  if (clash.zone === "condition" && clash.about === "denial" && a.kind === "story") return undefined;
  // "500 users at 12 months" and "2,000 at 24": one figure may be the condition of the other.
  if (!isAlone && !arePeers(a, b)) return undefined;
  // "Accepted: ..." and "Rejected: ..." are entries of a glossary.
  const [ours, theirs] = [a, b].map(({ item }) => LABEL.exec(item.text)?.[0]);
  if (isNote(b) && ours && theirs && fold(ours) !== fold(theirs)) return undefined;
  // Only of the product's own act, as in "must be able to reject", is such an opposite still worth a look.
  if (namesTwoThings(a, b, clash))
    return areListed(a, b) && clash.sides.some((side) => side?.follows === "to") ? "P2" : undefined;
  const hasCriterion = a.kind === "criterion" || b.kind === "criterion";
  const isSerial = clash.sides.some((side) => side?.quantity?.dimension === SERIAL);
  if (isSerial && (!isExact || a.terms.length < 8 || a.feature !== b.feature)) return undefined;
  const isTogether = a.kind === b.kind && (hasCriterion ? a.story === b.story : a.feature === b.feature);
  if (!isNamedAlike(a, b) && (clash.zone === "condition" || !isTogether || !isExact)) return undefined;
  if (!isTogether) {
    if (hasCriterion && a.document !== b.document && ROUTINE.test(b.item.text) && !hasOneStory(a, b)) return undefined;
    if (!isExact && a.feature !== b.feature) return undefined;
    if (a.document !== b.document && a.document.format === GHERKIN && hasCriterion) return undefined;
    if (a.terms.length < (hasCriterion ? 4 : a.kind === "story" ? 1 : 2) && !isRetold(a.story, b.story))
      return undefined;
    return "P2";
  }
  // "Python 3.12" and "Python 3.13" may both be wanted.
  const isBare = clash.sides.some((side) => side?.quantity && !side.quantity.bound && !side.quantity.dimension);
  const isVersion = isBare && clash.sides.some((side) => /\d\.\d/.test(side?.word ?? ""));
  if (!isExact || clash.zone !== "outcome" || !isNamedAlike(a, b) || isVersion || isSerial) return "P2";
  if (!isAlone || !isAnchored(a, b) || (isFragment(b) && theirs && clash.about === "number")) return "P2";
  return clash.about === "denial" ? "P0" : "P1";
}

function gradeStories(a: Saying, b: Saying, isSame: boolean): Severity | undefined {
  const [ours, theirs] = [criteriaOf(a.story), criteriaOf(b.story)];
  const kept = [...ours].filter((text) => theirs.has(text)).length;
  // "As a baker, I want to:" only opens a list.
  if (b.item.text.endsWith(":") && kept === 0) return undefined;
  const isCopy = kept * 2 >= Math.max(ours.size, theirs.size);
  const isOwn = b.document.format === OWN_FORMAT;
  // An overview and its details, or two documents, mirror a story under its own id.
  if (!isOwn && hasSameId(a, b) && !areSideBySide(a, b)) return undefined;
  if (a.document === b.document) {
    if (isSame && isCopy) return isOwn ? "P1" : gradeCopy(a, b, kept > 0);
    if (isSame && !b.isShort) return undefined;
    return isCopy || areWordedAlike(ours, theirs) || (isSame && a.terms.length > 1 && a.item.text !== a.story?.title)
      ? "P2"
      : undefined;
  }
  // An epic or a PRD lists a story that another file writes out.
  const isListed = ({ document }: Saying) => document.stories.length > 1;
  const isPlanned = [a, b].some(({ document }) => document.format === "bmad" || /epic|prd/i.test(document.path));
  const areNumberedApart =
    a.item.id !== null && b.item.id !== null && seriesOf(a.item.id) === seriesOf(b.item.id) && !hasSameId(a, b);
  const isSummary = isPlanned && (!areNumberedApart || isListed(a) !== isListed(b));
  if (isSummary || !isSame || !isCopy || (ours.size === 0 && a.document.format !== b.document.format)) return undefined;
  if (a.feature === b.feature) return "P1";
  // Each spec's folder is whole in itself, and so rightly repeats another's rule.
  return b.isShort || dirname(a.document.path) === dirname(b.document.path) ? "P2" : undefined;
}

/** Under another heading or title, a copy may be listed again for a phase, or be about another subject. */
function gradeCopy(a: Saying, b: Saying, hasCriteria: boolean): Severity | undefined {
  const [isBeside, hasId] = [areSideBySide(a, b), b.item.id !== null];
  if (b.isShort) return hasCriteria || isBeside || hasId || b.document.format === "plain" ? "P1" : "P2";
  if (isBeside || (hasCriteria && hasId))
    return fold(a.story?.title ?? "") === fold(b.story?.title ?? "") ? "P1" : "P2";
  return hasCriteria || hasId ? "P2" : undefined;
}

/** The same words in another order may link two things the other way round. */
function isInOrder(a: Saying, b: Saying): boolean {
  const [ours, theirs] = [a, b].map((saying) =>
    tokensIn(saying)
      .filter(isContent)
      .map(({ term }) => term),
  );
  return ours?.join() === theirs?.join();
}

function areWordedAlike(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const wordsOf = (texts: ReadonlySet<string>) =>
    new Set([...texts].flatMap((text) => tokensOf(text).filter(isContent)).map(({ term }) => term));
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  return [...ours].filter((word) => theirs.has(word)).length >= CLOSE * Math.max(ours.size, theirs.size, 1);
}

function criteriaOf(story: Story | undefined): Set<string> {
  return new Set(story?.criteria.map(({ text }) => fold(text)));
}

function isRetold(a: Story | undefined, b: Story | undefined): boolean {
  return a !== undefined && b !== undefined && fold(a.text) === fold(b.text);
}

function hasOneStory({ story: a }: Saying, { story: b }: Saying): boolean {
  if (!a || !b) return false;
  return (a.id !== null && a.id === b.id) || fold(a.title) === fold(b.title) || isRetold(a, b);
}

/** A scenario's name may hold what its steps leave out, unless it only marks a copy or turns the other's round. */
function isNamedAlike(a: Saying, b: Saying): boolean {
  const plain = ({ title }: Saying) =>
    fold(title).replace(/\b(?:copy|again|duplicate|not|no|never)\b|コピー|[^\p{L}]/gu, "");
  return plain(a) === plain(b);
}

/** A Gherkin tag such as `@mobile` runs the same steps another way. */
function tagsOf({ document, item }: Saying): string {
  const above = document.file.lines[item.line - 2]?.trim() ?? "";
  return above.startsWith("@") ? above : "";
}

/** It says enough to mean the same in whichever story it stands. */
function standsAlone(saying: Saying): boolean {
  const least = tokensIn(saying).some(({ zone }) => zone === "condition") ? 4 : 8;
  return saying.terms.length >= least && !ROUTINE.test(saying.item.text);
}
