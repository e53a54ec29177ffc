import { existsSync } from "node:fs";
import { join } from "node:path";
import { filesMatching } from "../../checks/review/patterns.js";
import { partsOf, type SendBack } from "../../draft/remarks.js";
import type { Draft } from "../../draft/shapes.js";
import { sourceFile } from "../../repo/cite.js";
import { type Heading, storiesDocument, storyMap } from "../../report/draft.js";
import type { Document } from "../../spec/document.js";
import { readMarkdown } from "../../spec/markdown.js";
import { fold } from "../../text/strings.js";
import { acceptedReview } from "../accept.js";
import type { Reviewed } from "../phases.js";
import type { Job } from "../scene.js";
import type { Subjects } from "../subjects.js";
import { interview } from "./interview.js";
import type { Author } from "./loop.js";
import { STORIES } from "./outcome.js";
import { plan } from "./planning.js";
import type { Studio } from "./studio.js";
import { write } from "./writing.js";

const FOLDER = "docs/requirements";

/** Holds the draft of a new document. */
export class StoryAuthor implements Author {
  /** Where it is to go. Blank until the stories are written. */
  path = "";
  /** Of the draft as it stands. */
  reviewed: Reviewed | undefined;

  constructor(
    private readonly studio: Studio,
    private draft: Draft,
    private readonly mode: string,
    private readonly fromCode: boolean,
  ) {}

  async begin(): Promise<void> {
    const { studio, fromCode } = this;
    this.draft = await plan(studio, this.draft, {
      open: { stories: [], nfrs: [], framing: true },
      remarks: [],
      fromCode,
    });
    const stories = this.draft.stories.items.map(({ id }) => id);
    this.draft = await write(studio, this.draft, { stories, nfrs: [], remarksOn: () => [] });
    const name = () => freePath(studio.job, this.draft.title);
    this.path = (
      await studio.job.run.step("draft/path", null, name, { actor: "system", parents: studio.latest })
    ).value;
  }

  async revise({ phase, remarks, doubts }: SendBack): Promise<void> {
    const { studio, fromCode } = this;
    const document = this.#document();
    const touched = remarks.map((remark) => ({ remark, ...partsOf(remark, document) }));
    const heavy = touched.filter(({ remark }) => !remark.isLight);
    const told = heavy.map(({ remark }) => remark);
    const open = {
      stories: [...new Set(heavy.flatMap(({ stories }) => stories))],
      nfrs: [...new Set(heavy.flatMap(({ nfrs }) => nfrs))],
      framing: heavy.some(({ framing }) => framing),
    };
    if (phase === 2) await interview(studio, { remarks: told, doubts });
    // Only the planner can change the framing or drop a story, whichever phase the finding names.
    const replans = phase <= 3 || open.framing || told.some(({ category }) => category === "duplicate");
    const general = remarks.filter(({ places }) => places.length === 0);
    const mapped = replans
      ? await plan(studio, this.draft, { open, remarks: [...new Set([...general, ...told])], fromCode })
      : this.draft;

    const isNew = (id: string) => !this.draft.stories.items.some((story) => story.id === id);
    const concerns = (story: string | null, { stories, nfrs, lacksNfrs }: (typeof touched)[number]) =>
      story === null ? lacksNfrs || nfrs.length > 0 : stories.includes(story);
    this.draft = await write(studio, mapped, {
      stories: mapped.stories.items.flatMap(({ id }) => (isNew(id) || open.stories.includes(id) ? id : [])),
      nfrs: heavy.some((it) => concerns(null, it)) ? open.nfrs : undefined,
      remarksOn: (story) => touched.flatMap((it) => (concerns(story, it) ? it.remark : [])),
    });
    this.reviewed = undefined;
  }

  async review(): Promise<Reviewed> {
    const { job, ground } = this.studio;
    const document = this.#document();
    const { file } = document;
    const subjects: Subjects = {
      ...{ documents: [document], gaps: [], found: true, covers: (path) => path === file.path },
      read: (path) => (path === file.path ? file : job.repo.read(path)),
      filesFor: (role) =>
        role.subject === "requirements" && filesMatching([{ path: this.path }], role).length > 0 ? [file] : [],
    };
    // Without its subjects, a review is not remembered as the project's last one.
    this.reviewed = { ...(await acceptedReview(job, subjects, ground.facts)), subjects: undefined };
    return this.reviewed;
  }

  changes() {
    return this.path ? [{ path: this.path, before: null, after: this.#text("Approved") }] : [];
  }

  papers(isApproved: boolean) {
    const { asked, job } = this.studio;
    if (this.draft.stories.items.length === 0) return [];
    const map = { name: "04_story_map.md", type: "story_map", text: storyMap(this.draft, asked, job.say) };
    const text = this.#text(isApproved ? "Approved" : "In Review");
    return this.path ? [map, { name: STORIES, type: "user_stories", text }] : [map];
  }

  #text(status: Heading["status"]): string {
    return storiesDocument(this.draft, { status, mode: this.mode, asked: this.studio.asked }, this.studio.job.say);
  }

  #document(): Document {
    return readMarkdown(sourceFile(this.studio.job.work.shown(STORIES), this.#text("In Review")));
  }
}

/** Named after the title, with a number if that name is taken. */
function freePath({ root }: Job, title: string): string {
  const words = fold(title).match(/[\p{L}\p{N}]+/gu) ?? [];
  const stem = [...words.slice(0, 6).join("-")].slice(0, 50).join("");
  for (let n = 1; ; n++) {
    // With an ending of its own, no title can make it pass for a template or a README, which are never read.
    const path = `${FOLDER}/${[stem, "stories", n > 1 && n].filter(Boolean).join("-")}.md`;
    if (!existsSync(join(root, path))) return path;
  }
}
