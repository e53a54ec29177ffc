import type { Remark } from "../../draft/remarks.js";
import type { Draft, DraftStory, Numbered } from "../../draft/shapes.js";
import { NfrsReply, type StoriesReply, storiesReply, withNfrs, withStories } from "../../draft/writing.js";
import { maskedLines } from "../../repo/cite.js";
import { groupBy } from "../../text/collections.js";
import { clip } from "../../text/strings.js";
import { type Brief, dataBlock, digestBlock, replyShape } from "../brief.js";
import { allFinished } from "../finished.js";
import type { Scene } from "../scene.js";
import { groundBlocks, remarkBlocks } from "./ground.js";
import { mapLines } from "./planning.js";
import { castOf, checkedBy, commission, once, type Studio } from "./studio.js";

type Story = Numbered<DraftStory>;
type Told = Pick<Studio, "ground" | "asked" | "sendBacks">;

export interface Writing {
  readonly stories: readonly string[];
  /** Those that may change, or `undefined` if the non-functional requirements are to be left alone. */
  readonly nfrs: readonly string[] | undefined;
  /** The remarks on a story, or with `null` on the non-functional requirements. */
  remarksOn(story: string | null): readonly Remark[];
}

/** A reply with the criteria of more stories than this would be cut off. */
const MAX_STORIES = 6;
const LINES_AROUND = { before: 5, after: 40 };

const NFRS_REPLY = replyShape("writer_nfrs", NfrsReply);

function storiesBrief(
  { repo }: Scene,
  studio: Told,
  draft: Draft,
  stories: readonly Story[],
  remarksOn: Writing["remarksOn"],
): Brief<Story, StoriesReply> {
  const storyLine = ({ id, title, persona, want, benefit, criteria }: Story) => {
    const who = draft.personas.find((it) => it.id === persona);
    return JSON.stringify({ id, title, persona: who, want, benefit, criteria: criteria.items });
  };
  const codeOf = ({ evidence }: Story) =>
    evidence.flatMap(({ path, line }) => {
      const file = repo.read(path);
      const from = Math.max(0, line - LINES_AROUND.before);
      const lines = file ? maskedLines(file).slice(from, line + LINES_AROUND.after) : [];
      return lines.map((text, i) => `${path}:${from + i + 1}| ${clip(text, 200)}`);
    });
  return {
    items: stories,
    maxItems: MAX_STORIES,
    render: (items, background) =>
      [
        ...groundBlocks(studio, background, items.map(({ want }) => want).join(" ")),
        ...digestBlock("non-goals", draft.non_goals, background / 4),
        ...digestBlock("the map", mapLines(draft), background / 2),
        ...digestBlock("the code that the stories cite", [...new Set(items.flatMap(codeOf))], background),
        dataBlock("stories to write", items.map(storyLine).join("\n")),
        ...remarkBlocks(studio, [...new Set(items.flatMap(({ id }) => remarksOn(id)))]),
      ].join("\n\n"),
    reply(items) {
      const ids = items.map(({ id }) => id);
      return checkedBy(replyShape("writer_stories", storiesReply(ids)), (reply) => withStories(draft, reply, ids));
    },
  };
}

function nfrsBrief(studio: Told, draft: Draft, { nfrs = [], remarksOn }: Writing): Brief<null, NfrsReply> {
  const lines = draft.nfrs.items.map((nfr) => JSON.stringify({ ...nfr, open_to_change: nfrs.includes(nfr.id) }));
  return {
    items: [null],
    render: (_, background) =>
      [
        ...groundBlocks(studio, background),
        ...digestBlock("the map", mapLines(draft), background),
        dataBlock("non-functional requirements to write", lines.join("\n") || "(none yet)"),
        ...remarkBlocks(studio, remarksOn(null)),
      ].join("\n\n"),
    reply: () =>
      checkedBy(NFRS_REPLY, (reply) => {
        const value = withNfrs(draft, reply, nfrs);
        return { value, faults: value.nfrs.items.length === 0 ? ['"nfrs" needs at least one requirement.'] : [] };
      }),
  };
}

/** Phase 4: the epics and the non-functional requirements in parallel, dealt among the writers. */
export async function write(studio: Studio, draft: Draft, writing: Writing): Promise<Draft> {
  const { job, latest: parents } = studio;
  const writers = castOf(job, "writer");
  const ask = <Item, Answer>(name: string, turn: number, brief: Brief<Item, Answer>) => {
    const part = writers[turn % writers.length] ?? writers[0];
    const [key, actor] = [`draft-${studio.sendBacks}/write/${name}`, part.anima.name];
    return once(job, { key, type: "draft.written", actor }, async () => {
      const { answers, events } = await commission(job, part, { key, title: `Write ${name}`, parents }, brief);
      return { value: { actor, replies: answers.map(({ answer }) => answer) }, parents: events, payload: { name } };
    });
  };
  const open = draft.stories.items.filter(({ id }) => writing.stories.includes(id));
  const epics = [...groupBy(open, ({ epic }) => epic)];
  const stories = epics.map(([epic, own], i) => ask(epic, i, storiesBrief(job, studio, draft, own, writing.remarksOn)));
  const nfrs = writing.nfrs && ask("NFRs", epics.length, nfrsBrief(studio, draft, writing));
  const steps = await allFinished<{ event: string } | undefined>([...stories, nfrs]);

  let written = draft;
  for (const { value, event } of await Promise.all(stories)) {
    for (const reply of value.replies) {
      written = withStories(written, reply, writing.stories).value;
      for (const { id } of reply.stories) await noteStory(studio, written, id, { actor: value.actor, event });
    }
  }
  for (const reply of (await nfrs)?.value.replies ?? []) written = withNfrs(written, reply, writing.nfrs ?? []);
  studio.latest = [...parents, ...steps.flatMap((step) => step?.event ?? [])];
  return written;
}

/** Gives `why` an event for the story, under its writer's reply and the answers that it rests on. */
async function noteStory({ job, asked }: Studio, draft: Draft, id: string, by: { actor: string; event: string }) {
  const story = draft.stories.items.find((it) => it.id === id);
  const answers = asked.flatMap((question) => (story?.answers.includes(question.id) && question.answer?.event) || []);
  const payload = { story_id: id, title: story?.title, evidence: story?.evidence };
  await job.run.note(`story/${id}`, "story.written", payload, { actor: by.actor, parents: [by.event, ...answers] });
}
