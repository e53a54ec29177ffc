import * as z from "zod";
import type { LogEvent } from "../../../log/event.js";
import { spentCaps } from "../../../model/budget.js";
import { summaryOf } from "../../../report/events.js";
import { TaskAnswer } from "../../../report/task.js";
import { totalOf } from "../../../run/ledger.js";
import type { Invocation } from "../../../swarm/project.js";
import { groupBy } from "../../../text/collections.js";
import { clip } from "../../../text/strings.js";
import type { RunLog, RunRow, Timeline } from "../../view-shapes.js";
import { type RunIndex, whole } from "../served/run-index.js";
import { type Card, hasEnded, shelfOf } from "../served/shelf.js";
import type { Stint } from "../served/stints.js";
import { type Paging, pageOf, windowOf } from "./paging.js";
import { unifiedIn } from "./reports.js";

/** A lane of more tasks than this has those joined that lie within this part of its width. */
const MAX_BARS = 60;
const Answered = z.object({ result: TaskAnswer.pick({ answer: true, evidence: true }) });

type Bar = z.infer<typeof Timeline>["lanes"]["items"][number]["bars"][number];

/** Newest first, without the runs that came with the repository. */
export async function believedCards(invocation: Invocation): Promise<Card[]> {
  const shelf = shelfOf(invocation);
  const cards = await shelf.cards(() => {});
  return cards.filter(({ run_id }) => shelf.work.believes(shelf.work.path("runs", run_id, "events.jsonl")));
}

export function rowOf(card: Card): z.infer<typeof RunRow> {
  const { run_id, goal, command, state, started_at, message } = card;
  return {
    run_id,
    goal,
    command,
    state,
    verdict: state === "completed" ? card.verdict : null,
    started_at,
    usage: totalOf(card.spend),
    message: state === "running" ? null : message && clip(message, 1000),
    can_resume: !hasEnded(card) && state !== "running" && (state !== "waiting" || card.undecided === 0),
    can_stop: !hasEnded(card),
  };
}

export async function runList(invocation: Invocation, paging: Paging) {
  return pageOf(await shelfOf(invocation).cards(() => {}), paging, rowOf);
}

export function runTimeline(invocation: Invocation, input: { run: string } & Paging): z.infer<typeof Timeline> {
  const shelf = shelfOf(invocation);
  const card = shelf.card(shelf.find(input.run));
  const index = shelf.index(card.run_id);
  const { stints, state } = index;
  const isLive = card.state === "running";
  const duration = isLive ? stints.clockAt(Date.now()) : stints.elapsed;
  const worked = groupBy(stints.all, (it) => it.anima);
  const merged = groupBy(stints.merges, (it) => it.anima);
  const spent = groupBy(card.spend, (it) => it.anima);
  const firstAt = (anima: string) => worked.get(anima)?.[0].start ?? merged.get(anima)?.[0].at ?? duration;
  const animas = [...new Set([...worked.keys(), ...merged.keys(), ...spent.keys()])].sort(
    (a, b) => firstAt(a) - firstAt(b),
  );
  const barOf = ({ task, start, end = duration, state: standing, event }: Stint): Bar => ({
    start,
    end,
    state: standing === "working" && !isLive ? "blocked" : standing,
    title: clip(state.tasks.get(task)?.title ?? "", 120),
    tasks: 1,
    event,
  });
  const laneOf = (anima: string) => {
    const own = worked.get(anima) ?? [];
    return {
      anima,
      bars: joined(own.map(barOf), own.length > MAX_BARS ? duration / MAX_BARS : 0),
      merges: (merged.get(anima) ?? []).slice(-MAX_BARS).map(({ at }) => at),
      usage: totalOf(spent.get(anima) ?? []),
    };
  };
  return {
    ...rowOf(card),
    duration,
    event_count: card.event_count,
    task_count: state.tasks.size,
    peak: stints.peak,
    undecided: card.undecided,
    spent_caps: card.state === "blocked" ? spentCaps(card.message ?? "") : [],
    reports: unifiedIn(shelf.work, `runs/${card.run_id}/`),
    lanes: pageOf(animas, input, laneOf),
    answer: card.command === "ask" || card.command === "chat" ? answerIn(index) : null,
  };
}

const WORST_FIRST: readonly Bar["state"][] = ["failed", "blocked", "working", "completed"];

/** Bars come in the order in which they began. */
function joined(bars: readonly Bar[], gap: number): Bar[] {
  const kept: Bar[] = [];
  for (const bar of bars) {
    const last = kept.at(-1);
    // Work in hand is joined to no earlier work, which would then seem to be going on still.
    const reach = (bar.state === "working") === (last?.state === "working") ? gap : 0;
    if (!last || bar.start >= last.end + reach) kept.push(bar);
    else {
      const worse = WORST_FIRST.indexOf(bar.state) < WORST_FIRST.indexOf(last.state) ? bar : last;
      kept[kept.length - 1] = { ...worse, start: last.start, end: Math.max(last.end, bar.end), tasks: last.tasks + 1 };
    }
  }
  return kept;
}

function answerIn({ state, path }: RunIndex) {
  const result = state.result && Answered.safeParse(whole(path, state.result).payload).data?.result;
  return result?.answer ? { text: result.answer, evidence: result.evidence } : null;
}

export function runLog(invocation: Invocation, input: { run: string } & Paging): z.infer<typeof RunLog> {
  const shelf = shelfOf(invocation);
  const index = shelf.index(shelf.find(input.run));
  const page = windowOf(index.times.length, input);
  const end = page.total - page.offset;
  const from = Math.max(0, end - page.limit);
  const show = (event: LogEvent) => {
    const { id, type, timestamp, actor } = event;
    return { id, type, timestamp, actor, summary: summaryOf(event) };
  };
  const events = index.page(from, end - from, true);
  return { ...page, items: events.reverse().map(show) };
}
