import { featureOf } from "../../../reduce/feature.js";
import { cite } from "../../../repo/cite.js";
import { type Document, type Statement, type Story, statementsOf } from "../../../spec/document.js";
import { idKey } from "../../../spec/ids.js";
import { groupBy } from "../../../text/collections.js";
import { byText, listSome } from "../../../text/strings.js";
import { type ReviewRule, subjectOf } from "../rule.js";
import { isShelved, voidIn } from "../shelved.js";
import { shortAmong } from "../short.js";
import { tokensOf } from "./pairs/tokens.js";
import { gradeRepeat } from "./second-definition.js";
import { seriesOf } from "./series.js";

export const repeatedId: ReviewRule = {
  name: "repeated-id",
  severity: "P0",
  why: [
    "Tests, tasks and commits point at an id, so it must name one thing.",
    "テストやタスク、コミットは ID を参照するため、ID は 1 つのものだけを指す必要があります。",
  ],
  fix: ["Give each repeat an unused id.", "重複している側に未使用の ID を付けてください。"],
  example: {
    bad: "- FR-001: The system shall lend tools.\n- FR-001: The system shall send reminders.",
    good: "- FR-001: The system shall lend tools.\n- FR-002: The system shall send reminders.",
  },
  *check({ documents, say }) {
    const isShort = shortAmong(documents);
    for (const feature of groupBy(documents, ({ path }) => featureOf(path)).values()) {
      const homes = new Map(feature.flatMap((it) => statementsOf(it).map((item) => [item, it] as const)));
      const place = (item: Statement) => ({ item, document: homes.get(item) ?? feature[0] });
      const fileOf = (item: Statement) => place(item).document.file;
      const within = (found: (document: Document) => Repeat[]) => feature.flatMap(found);
      const storyClusters = (it: Document) => storyScopes(it.stories.filter(isCurrent)).flatMap(clusters);
      // Another file of the feature may quote a requirement. Only other words under its id are a second one.
      const [main, ...others] = feature.map((it) => {
        const gone = voidIn(it);
        return it.requirements.filter((item) => !gone.has(item));
      });
      const isNew = unlike(main ?? []);
      const kinds = [
        [say("stories", "ストーリー"), within(storyClusters)],
        [
          say("criteria", "受け入れ基準"),
          within((it) => criterionClusters(it.stories.filter(isCurrent), storyClusters(it))),
        ],
        [say("requirements", "要件"), clusters([...(main ?? []), ...others.flat().filter(isNew)])],
      ] as const;
      for (const [kind, found] of kinds) {
        // A run of repeats is a second list, such as a recap or a count that starts afresh, more often than a slip.
        const isRun = found.length > 2 && found.some(([{ id }]) => FIRST.test(id ?? ""));
        const restarting = restartingSeries(found);
        for (const cluster of found) {
          const restarts = restarting.has(seriesOf(cluster[0].id ?? ""));
          const pairs = cluster.slice(1).flatMap((item, i) => {
            const [a, b] = [place(cluster[i] ?? item), place(item)];
            const grade = gradeRepeat(a, b, { restarts, isShort: isShort(b.document) });
            return grade ? [{ grade, items: [a.item, item] }] : [];
          });
          const all = [...new Set(pairs.flatMap(({ items }) => items))];
          const [first, ...repeats] = all;
          if (!first) continue;
          const lines = listSome(
            all.map((it) => (fileOf(it) === fileOf(first) ? String(it.line) : `${fileOf(it).path}:${it.line}`)),
            10,
            (n) => say(` and ${n} more`, ` ほか ${n} 箇所`),
          );
          yield {
            severity: isRun || pairs.every(({ grade }) => grade === "P2") ? "P2" : "P0",
            category: "duplicate",
            description: say(
              `${first.id} is the id of ${all.length} ${kind}, at lines ${lines}.`,
              `ID ${first.id} が ${all.length} 件の${kind}で重複しています（行: ${lines}）。`,
            ),
            fix: say(
              `Keep ${first.id} at line ${first.line}. Give each repeat an unused id and update what refers to it, or delete it if it is a copy.`,
              `${first.line} 行目の ${first.id} は残し、ほかには未使用の ID を付けて参照も直してください。単なる複製なら削除してください。`,
            ),
            // The repeat is the place at fault.
            evidence: [...repeats, first].map((it) => cite(fileOf(it), it.line)),
            return_phase: 4,
            subject: all.map(subjectOf).sort(byText).join(" / "),
          };
        }
      }
    }
  },
};

const FIRST = /(?<!\d)0*1$/;
const MAY_BE_WORD = /^(?!US|N?FR|AC|SC|REQ|story|requirement)[a-z]{1,10}\d{1,4}[a-z]?$/i;

type Repeat = readonly [Statement, ...Statement[]];

/** The series that are counted from 1 a second time. */
function restartingSeries(found: readonly Repeat[]): Set<string> {
  const series = groupBy(found, ([{ id }]) => seriesOf(id ?? ""));
  return new Set(
    [...series].flatMap(([name, all]) => (all.length > 1 && all.some(([{ id }]) => FIRST.test(id ?? "")) ? name : [])),
  );
}

/** Whether a requirement shares under a third of its words with the one of these that has its id. */
function unlike(defined: readonly Statement[]): (item: Statement) => boolean {
  const wordsOf = ({ text }: Statement) => new Set(tokensOf(text).map(({ term }) => term));
  const byId = new Map(defined.map((item) => [idKey(item.id ?? ""), item]));
  return (item) => {
    const first = byId.get(idKey(item.id ?? ""));
    const [ours, theirs] = [wordsOf(item), first ? wordsOf(first) : new Set()];
    return [...ours].filter((word) => theirs.has(word)).length * 3 < ours.size;
  };
}

function clusters<T extends Statement>(items: readonly T[]): [T, ...T[]][] {
  const withIds = items.filter((item) => item.id !== null);
  const groups = [...groupBy(withIds, (item) => idKey(item.id ?? "")).values()];
  const series = groupBy(groups, ([{ id }]) => seriesOf(id ?? ""));
  // "S3" or "OAuth2" at the start of a heading is a word, unless others count on from it. "P1" is a priority.
  const isId = (id: string) =>
    !/^P\d$/.test(id) && (!MAY_BE_WORD.test(id) || (series.get(seriesOf(id))?.length ?? 0) > 1);
  return groups.filter((group) => group.length > 1 && isId(group[0].id ?? ""));
}

function isCurrent(story: Story): boolean {
  return (
    !isShelved(story) &&
    !/\((?:continued|cont\.?|続き)\)|[-–—] (?:progress|implementation|completion) (?:summary|report|notes)$/i.test(
      story.title,
    )
  );
}

/** "Story 1, Story 2" counted afresh under each epic is numbering, and must be unique only there. */
function storyScopes(stories: readonly Story[]): (readonly Story[])[] {
  const sections = [...groupBy(stories, (story) => story.section).values()];
  const restarts = sections.filter(([first]) => /^(?!US)\D*1$/i.test(first.id ?? ""));
  return restarts.length > 1 ? sections : [stories];
}

function criterionClusters(stories: readonly Story[], storyClusters: readonly (readonly Story[])[]) {
  // `AC1` in each story is that story's own numbering. `AC-001-1`, or a count that runs on, is the document's.
  const openers = stories.flatMap((story) => story.criteria[0]?.id ?? []).map(idKey);
  const restarts = openers.filter((key) => key === "ac-1").length > 1;
  const isLocal = (key: string) => restarts && /^ac-\d+(?:-[a-z])?$/.test(key);
  // A story under a repeated id repeats its criteria's ids too; that is one fault, reported for the story.
  const repeats = new Set(storyClusters.flatMap((cluster) => cluster.slice(1)));
  const isOwn = (story: Story, { id }: Statement) => repeats.has(story) || isLocal(idKey(id ?? ""));
  return [
    ...stories.flatMap((story) => clusters(story.criteria.filter((criterion) => isOwn(story, criterion)))),
    ...clusters(stories.flatMap((story) => story.criteria.filter((criterion) => !isOwn(story, criterion)))),
  ];
}
