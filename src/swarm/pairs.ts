import { neighbours } from "../checks/review/consistency/pairs/neighbours.js";
import { type Saying, sayingsOf } from "../checks/review/consistency/pairs/sayings.js";
import type { FindingDraft } from "../reduce/shapes.js";
import type { Document } from "../spec/document.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { dataBlock } from "./brief.js";
import type { Row } from "./reviewers.js";
import type { Role } from "./roles.js";

const PAIR_RULES = ["duplicate", "near-duplicate", "contradiction"];
const LEAST_LIKENESS = 0.3;
const PAIRS_PER_SHARD = 10;
const MAX_PAIRS = 200;
const MAX_LINES = 12;

export function comparesPairs({ rules }: Role): boolean {
  return rules.some((name) => PAIR_RULES.includes(name));
}

/** The lines of the likeliest pairs that no shard shows together and no rule has reported. */
export function pairRows(
  documents: readonly Document[],
  shards: readonly (readonly Row[])[],
  found: readonly FindingDraft[],
  unshown: readonly Row[] = [],
): Row[] {
  if (shards.flat().length === 0 || (shards.length < 2 && unshown.length === 0)) return [];
  const at = (path: string, line: number) => `${path}:${line}`;
  const shown = groupBy(
    [...shards, unshown].flatMap((rows, shard) => rows.map((row) => ({ row, shard }))),
    ({ row }) => at(row.path, row.line),
  );
  const citing = groupBy(
    found
      .filter(({ rule }) => PAIR_RULES.includes(rule))
      .flatMap((finding) => finding.evidence.map((place) => ({ finding, place }))),
    ({ place }) => at(place.path, place.line),
  );
  const startOf = ({ document, item }: Saying) => at(document.path, item.line);
  const isOpen = (a: Saying, b: Saying) =>
    shown.get(startOf(a))?.[0].shard !== shown.get(startOf(b))?.[0].shard &&
    !citing.get(startOf(a))?.some(({ finding }) => citing.get(startOf(b))?.some((it) => it.finding === finding));

  const likeliest = new Map<Saying, { a: Saying; b: Saying; score: number }>();
  const sayings = sayingsOf(documents).filter((saying) => shown.has(startOf(saying)));
  for (const { a, b, likeness, shared } of neighbours(sayings, LEAST_LIKENESS)) {
    // The rules have already weighed the very same words. Few shared words may be chance.
    const score = a.item.text === b.item.text ? 0 : likeness * Math.min(shared, 3);
    if (score > (likeliest.get(b)?.score ?? 0) && isOpen(a, b)) likeliest.set(b, { a, b, score });
  }
  const rowsOf = ({ document, item }: Saying) =>
    [...new Set([item.line, ...item.prose.map(({ line }) => line)])]
      .slice(0, MAX_LINES)
      .flatMap((line) => shown.get(at(document.path, line))?.[0].row ?? []);
  return [...likeliest.values()]
    .sort((x, y) => y.score - x.score)
    .slice(0, Math.min(MAX_PAIRS, PAIRS_PER_SHARD * shards.length))
    .sort((x, y) => x.b.order - y.b.order)
    .flatMap(({ a, b }, pair) =>
      [...rowsOf(a), ...rowsOf(b)].map((row, i) => ({ ...row, pair, seam: Number(i === 0) })),
    );
}

export function renderPairs(rows: readonly Row[], say: Say): string {
  const ask = say(
    "Each pair below holds two statements from distant parts of the documents. Code paired them by their words alone, so most are no fault. Report a pair only if it is a duplicate or a conflict, and cite both sides. Report nothing else.",
    "以下の各ペアは、文書の離れた箇所にある 2 つの記述です。語の重なりだけで機械的に選んだため、多くは問題ではありません。重複または矛盾であるペアだけを、両方の箇所を引用して指摘してください。それ以外は指摘しないでください。",
  );
  const pairs = [...groupBy(rows, (row) => row.pair).values()].flatMap((pair, i) => [
    say(`Pair ${i + 1}:`, `ペア ${i + 1}:`),
    ...[...groupBy(pair, (row) => row.path)].map(([path, lines]) =>
      dataBlock(path, lines.map((row) => `${row.line}| ${row.text}`).join("\n")),
    ),
  ]);
  return [ask, ...pairs].join("\n\n");
}
