import { MapReply, type MapRules, withMap } from "../../draft/map.js";
import type { Remark } from "../../draft/remarks.js";
import type { Draft, Open } from "../../draft/shapes.js";
import type { Evidence, Fact } from "../../reduce/shapes.js";
import { checkCitation } from "../../repo/evidence.js";
import { clip } from "../../text/strings.js";
import { type Brief, dataBlock, digestBlock, replyShape } from "../brief.js";
import type { Scene } from "../scene.js";
import { groundBlocks, remarkBlocks } from "./ground.js";
import { castOf, checkedBy, commission, Halt, once, type Studio } from "./studio.js";

export interface Planning {
  readonly open: Open;
  readonly remarks: readonly Remark[];
  /** The stories describe what the code does already, and must cite it. */
  readonly fromCode: boolean;
}

/** A reply about more than this many things would be cut off. */
const MAX_DESCRIBED = 40;

const REPLY = replyShape("planner_reply", MapReply);

/** What the code does, as a user meets it. Where no route was found, its entities and rules stand in. */
function behaviourIn(facts: readonly Fact[]): Fact[] {
  const cited = facts.filter(({ verified, evidence }) => verified && evidence.length > 0);
  const of = (...kinds: string[]) => cited.filter(({ kind }) => kinds.includes(kind));
  return [of("endpoint", "page", "operation"), of("entity", "rule", "state")].find((it) => it.length > 0) ?? cited;
}

export function mapLines({ epics, stories, personas }: Draft, shown = stories.items): string[] {
  return shown.map(({ id, epic, title, persona, want, benefit, priority, depends_on, answers }) => {
    const names = {
      epic: epics.find((it) => it.id === epic)?.title,
      persona: personas.find((it) => it.id === persona)?.name,
    };
    return JSON.stringify({ key: id, ...names, title, want, benefit, priority, depends_on, answers });
  });
}

function rulesOf(scene: Scene, { asked }: Pick<Studio, "asked">, draft: Draft, { open, fromCode }: Planning): MapRules {
  const holds = (citation: Evidence) => {
    const checked = checkCitation(citation, (path) => scene.repo.read(path));
    return typeof checked === "string" ? [] : checked;
  };
  return {
    shown: draft.stories.items.map(({ id }) => id),
    open,
    questions: asked.map(({ id }) => id),
    check: (cited) => cited.flatMap(holds),
    needsEvidence: fromCode,
  };
}

function planBrief(
  scene: Scene,
  studio: Pick<Studio, "ground" | "asked" | "sendBacks">,
  draft: Draft,
  planning: Planning,
): Brief<Fact, MapReply> {
  const { open, remarks, fromCode } = planning;
  const { title, overview, personas, non_goals, metrics } = draft;
  const isFirst = draft.stories.items.length === 0;
  const [opened, others] = [true, false].map((is) =>
    draft.stories.items.filter(({ id }) => open.stories.includes(id) === is),
  );
  // Where the map does not fit, the stories that may change come first.
  const shown = [...(opened ?? []), ...(others ?? [])];
  const framing = JSON.stringify({ title, overview, personas, non_goals, metrics });
  const cited = shown.map(({ id, evidence }) => JSON.stringify({ key: id, evidence }));
  const current = (background: number) => [
    ...digestBlock("the map", [framing, ...mapLines(draft, shown)], background * 3),
    ...(fromCode ? digestBlock("what its stories cite", cited, background) : []),
    dataBlock(
      "open to change",
      [...open.stories, ...(open.framing ? ["overview, personas, non_goals, metrics"] : [])].join(", "),
    ),
  ];
  const factLine = ({ kind, key, value, evidence }: Fact) =>
    JSON.stringify({ kind, key, value: clip(value, 300), evidence: evidence.slice(0, 2) });
  return {
    items: fromCode && isFirst ? behaviourIn(studio.ground.facts) : [],
    maxItems: MAX_DESCRIBED,
    render: (facts, background) =>
      [
        ...groundBlocks(studio, background),
        ...(facts.length > 0 ? [dataBlock("what the code does", facts.map(factLine).join("\n"))] : []),
        ...(isFirst ? [] : current(background)),
        ...remarkBlocks(studio, remarks, background * 2),
      ].join("\n\n"),
    reply: () => checkedBy(REPLY, (reply) => withMap(draft, reply, rulesOf(scene, studio, draft, planning))),
  };
}

/** Phase 3: makes the story map, or changes its open parts. */
export async function plan(studio: Studio, draft: Draft, planning: Planning): Promise<Draft> {
  const { job } = studio;
  const [part] = castOf(job, "planner");
  const key = `draft-${studio.sendBacks}/plan`;
  const planned = await once(job, { key, type: "map.planned", actor: part.anima.name }, async () => {
    const task = { key, title: "Story map", parents: studio.latest };
    const { answers, events } = await commission(job, part, task, planBrief(job, studio, draft, planning));
    const rules = rulesOf(job, studio, draft, planning);
    let value = draft;
    for (const { answer } of answers) {
      const mapped = withMap(value, answer, rules);
      for (const fault of mapped.faults) job.warn(`${part.role.name}: ${fault}`);
      value = mapped.value;
    }
    const stories = value.stories.items.map(({ id }) => id);
    if (stories.length > 0) return { value, parents: events, payload: { title: value.title, stories } };
    throw new Halt(
      [],
      [
        job.say(
          "The planner gave no story that could be used. Start again with a more specific goal, another model or --no-cache.",
          "Planner から使えるストーリーが得られませんでした。ゴールを具体的にするか、別のモデルか --no-cache でやり直してください。",
        ),
      ],
    );
  });
  studio.latest = [planned.event];
  return planned.value;
}
