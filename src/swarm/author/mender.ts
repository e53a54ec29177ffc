import {
  type Edit,
  edited,
  editsIn,
  editsReply,
  isIntact,
  nameOf,
  type Passage,
  passagesOf,
} from "../../draft/passages.js";
import type { Remark, SendBack } from "../../draft/remarks.js";
import { InputError } from "../../errors.js";
import { sourceFile } from "../../repo/cite.js";
import type { Document } from "../../spec/document.js";
import { readDocument } from "../../spec/read.js";
import { groupBy } from "../../text/collections.js";
import { MASK } from "../../text/secrets.js";
import { listSome } from "../../text/strings.js";
import { acceptedReview } from "../accept.js";
import { type Brief, dataBlock, digestBlock, replyShape } from "../brief.js";
import type { Reviewed } from "../phases.js";
import type { Subjects } from "../subjects.js";
import { groundBlocks, remarkBlocks } from "./ground.js";
import { interview } from "./interview.js";
import type { Author } from "./loop.js";
import { castOf, checkedBy, commission, once, type Studio } from "./studio.js";

const MAX_PASSAGES = 8;

/** Holds the drafts of existing documents. They keep their format, and every line that no finding touches. */
export class Mender implements Author {
  readonly #texts: Map<string, string>;
  /** The last reading of each path. A text is checked, reviewed and revised in turn, and parsed only once. */
  readonly #readings = new Map<string, { text: string; document: Promise<Document> }>();

  constructor(
    private readonly studio: Studio,
    private readonly subjects: Subjects,
    private readonly originals: ReadonlyMap<string, string>,
  ) {
    this.#texts = new Map(originals);
  }

  changes() {
    return [...this.originals].flatMap(([path, before]) => {
      const after = this.#texts.get(path) ?? before;
      return after === before ? [] : { path, before, after };
    });
  }

  async review(): Promise<Reviewed> {
    const { subjects } = this;
    const { job, ground } = this.studio;
    const drafts = new Map((await this.#documents()).map((document) => [document.path, document]));
    const draft: Subjects = {
      ...subjects,
      documents: subjects.documents.map((document) => drafts.get(document.path) ?? document),
      read: (path) => drafts.get(path)?.file ?? subjects.read(path),
      // No rewrite of the requirements could answer a finding in the code.
      filesFor: (role) =>
        role.subject === "code" ? [] : subjects.filesFor(role).map((file) => drafts.get(file.path)?.file ?? file),
    };
    return acceptedReview(job, draft, ground.facts);
  }

  async revise({ phase, remarks, doubts }: SendBack): Promise<void> {
    const { studio } = this;
    const { job } = studio;
    const heavy = remarks.filter(({ isLight }) => !isLight);
    if (phase === 2) await interview(studio, { remarks: heavy, doubts });
    const documents = await this.#documents();
    const advice = remarks.filter(({ isLight, places }) => isLight && places.length === 0);
    const passages = passagesOf(documents, heavy).filter((it) => this.#isSafe(it));
    if (passages.length === 0) return;

    const [part] = castOf(job, "writer");
    const key = `draft-${studio.sendBacks}/mend`;
    const mended = await once(job, { key, type: "draft.written", actor: part.anima.name }, async () => {
      const task = { key, title: "Mend the requirements", parents: studio.latest };
      const { answers, events } = await commission(job, part, task, mendBrief(studio, documents, passages, advice));
      const checked = answers.map(({ answer, items }) => editsIn(answer, items));
      for (const fault of checked.flatMap(({ faults }) => faults)) job.warn(`${part.role.name}: ${fault}`);
      const byPath = groupBy(
        checked.flatMap(({ value }) => value),
        ({ passage }) => passage.path,
      );
      const value: [string, string][] = [];
      for (const document of documents)
        value.push([document.path, await this.#applied(document, byPath.get(document.path) ?? [])]);
      return { value, parents: events, payload: { name: listSome([...byPath.keys()], 5) } };
    });
    for (const [path, text] of mended.value) this.#texts.set(path, text);
    studio.latest = [mended.event];
  }

  #documents(): Promise<Document[]> {
    return Promise.all([...this.#texts].map(([path, text]) => this.#read(path, text)));
  }

  #read(path: string, text: string): Promise<Document> {
    const last = this.#readings.get(path);
    if (last?.text === text) return last.document;
    const document = readDocument(sourceFile(path, text), this.studio.job.say);
    this.#readings.set(path, { text, document });
    return document;
  }

  /** A model sees a secret only as a mask, and so could not write it back. */
  #isSafe(passage: Passage): boolean {
    const { say, warn } = this.studio.job;
    if (!passage.lines.some((line) => line.includes(MASK))) return true;
    const name = nameOf(passage);
    warn(say(`${name} holds a secret, so it is not rewritten.`, `${name} には秘密情報があるため、書き換えません。`));
    return false;
  }

  /** With all the edits, or else with each that leaves the rest of the document readable. */
  async #applied(document: Document, edits: readonly Edit[]): Promise<string> {
    const { say, warn } = this.studio.job;
    const textWith = (some: readonly Edit[]) => edited(document.file.lines, some);
    const holds = (some: readonly Edit[]) =>
      this.#read(document.path, textWith(some)).then(
        (after) => isIntact(document, after, some),
        (error) => (error instanceof InputError ? false : Promise.reject(error)),
      );
    const sound: Edit[] = [];
    // By halves, so that one bad edit among hundreds does not cost a reading of the document for each.
    const take = async (some: readonly Edit[]): Promise<unknown> => {
      const [first] = some;
      if (!first || (await holds([...sound, ...some]))) return sound.push(...some);
      if (some.length > 1) return take(some.slice(0, some.length >> 1)).then(() => take(some.slice(some.length >> 1)));
      const name = nameOf(first.passage);
      return warn(
        say(
          `The rewrite of ${name} broke the document, and was left out.`,
          `${name} の書き換えは文書を壊すため、採用していません。`,
        ),
      );
    };
    await take(edits);
    return textWith(sound);
  }
}

function mendBrief(
  studio: Studio,
  documents: readonly Document[],
  passages: readonly Passage[],
  advice: readonly Remark[],
): Brief<Passage, Parameters<typeof editsIn>[0]> {
  const block = (passage: Passage) => [
    dataBlock(`passage ${nameOf(passage)}`, passage.lines.join("\n") || "(the end of the file)"),
    ...remarkBlocks(studio, [...advice, ...passage.remarks]),
  ];
  return {
    items: passages,
    maxItems: MAX_PASSAGES,
    render(items, background) {
      const shown = documents.filter(({ path }) => items.some((passage) => passage.path === path));
      return [
        ...groundBlocks(studio, background / 2),
        ...shown.flatMap(({ path, file }) =>
          digestBlock(`all of ${path}`, file.lines, (background * 2) / shown.length),
        ),
        ...items.flatMap(block),
      ].join("\n\n");
    },
    reply: (items) => checkedBy(replyShape("writer_edits", editsReply(items)), (reply) => editsIn(reply, items)),
  };
}
