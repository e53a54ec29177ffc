/** `review --fix`: the project's own requirements go through the writer, the gate and a person's approval. */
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
import { type Remark, remarksOf, type SendBack } from "../../draft/remarks.js";
import { InputError } from "../../errors.js";
import { isCounted } from "../../reduce/gate.js";
import type { Fact } from "../../reduce/shapes.js";
import { sourceFile } from "../../repo/cite.js";
import type { Document } from "../../spec/document.js";
import { CSV } from "../../spec/format.js";
import { MARKDOWN } from "../../spec/markdown.js";
import { readDocument } from "../../spec/read.js";
import { MASK, maskSecrets } from "../../text/secrets.js";
import { groupBy, listSome } from "../../text/strings.js";
import { accept } from "../accept.js";
import { type Brief, dataBlock, digestBlock, replyShape } from "../brief.js";
import { recordGate } from "../gate-record.js";
import { type Reviewed, review } from "../phases.js";
import type { Job, Scene } from "../scene.js";
import { loadSubjects, type Subjects } from "../subjects.js";
import { groundBlocks, remarkBlocks } from "./ground.js";
import { interview } from "./interview.js";
import { type Author, refine } from "./loop.js";
import { authoredOf, STORIES, untilHalted } from "./outcome.js";
import { staysInside } from "./promote.js";
import { castOf, checkedBy, commission, once, openStudio, type Studio } from "./studio.js";

const MAX_PASSAGES = 8;

interface Start {
  readonly facts: readonly Fact[];
  /** By path, as they were first read, with their secrets masked. */
  readonly originals: readonly (readonly [path: string, text: string])[];
  readonly back: SendBack;
}

type FactsOf = (job: Job) => Promise<readonly Fact[]>;

export function prepareFix(scene: Scene, named: readonly string[], subjects: Subjects, factsOf: FactsOf) {
  for (const kind of ["writer", "interviewer"] as const) castOf(scene, kind);
  return (job: Job) => runFix(job, named, subjects, factsOf);
}

async function runFix(job: Job, named: readonly string[], subjects: Subjects, factsOf: FactsOf) {
  const judged = async (given: Subjects, facts: readonly Fact[]) => accept(job, given, await review(job, given, facts));
  let begun = job.run.recall<Start>("ground", null);
  if (!begun) {
    const facts = await factsOf(job);
    const reviewed = await judged(subjects, facts);
    const start = startOf(job, subjects, reviewed, facts);
    if (reviewed.result.gaps.length > 0) return { reviewed };
    if (start.originals.length === 0) {
      job.warn(job.say("There is nothing for the writer to mend.", "Writer が直せる指摘はありません。"));
      return { reviewed };
    }
    const parents = [await recordGate(job, reviewed)];
    begun = await once(job, { key: "ground", type: "draft.begun", actor: "system" }, () => ({ value: start, parents }));
  }
  const { facts, originals, back } = begun.value;
  const goal = job.say("Mend the findings in the requirements", "要件への指摘を直す");
  const studio = openStudio(job, { goal, facts, open_questions: [], known: [] }, begun.event);
  const author = new Mender(studio, subjects, new Map(originals));

  const reached = await untilHalted(async () => {
    await author.revise(back);
    return refine(studio, author);
  });

  const changes = author.changes();
  const isSole = changes.length === 1 && MARKDOWN.test(changes[0]?.path ?? "");
  const drafts = changes.map(({ path, after }) => ({
    name: isSole ? STORIES : `drafts/${path}`,
    type: "user_stories",
    text: after,
  }));
  if (changes.length === 0 && !reached.halt)
    job.warn(job.say("The writer changed nothing.", "Writer は何も変更しませんでした。"));
  // The verdict is always on the files as they are. Both before and after promotion, that review is in the log already.
  const reviewed = await judged(reached.promoted ? await loadSubjects(job, named) : subjects, facts);
  return { reviewed, authored: authoredOf(studio, reached, drafts, changes) };
}

function startOf(
  { root, say, warn }: Job,
  { documents }: Subjects,
  { result }: Reviewed,
  facts: readonly Fact[],
): Start {
  // Planned work is no fault of the text.
  const findings = result.findings.filter((it) => isCounted(it) && !(it.category === "drift" && it.severity === "P2"));
  const cited = new Set(findings.flatMap(({ evidence }) => evidence.map(({ path }) => path)));
  const touched = documents.filter(({ path }) => cited.has(path));
  const kept = touched.filter(({ path, format }) => format === CSV || !staysInside(root, path));
  if (kept.length > 0) {
    const paths = listSome(
      kept.map(({ path }) => path),
      5,
    );
    warn(
      say(
        `${paths}: a tracker's export and a file outside the project are not rewritten. Mend them at their source.`,
        `${paths}: トラッカーのエクスポートとプロジェクト外のファイルは書き換えません。元の場所で直してください。`,
      ),
    );
  }
  const needsAnswers = findings.some(({ severity, return_phase }) => severity !== "P2" && return_phase === 2);
  const remarks = remarksOf(findings).map((remark) => ({ ...remark, isLight: false }));
  return {
    facts,
    originals: touched.flatMap((it) => (kept.includes(it) ? [] : [[it.path, maskSecrets(it.file.text)] as const])),
    back: { phase: needsAnswers ? 2 : 4, remarks, doubts: result.open_questions, blocking: [], by: "person" },
  };
}

/** Holds the drafts of existing documents. They keep their format, and every line that no finding touches. */
class Mender implements Author {
  readonly #texts: Map<string, string>;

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
    return accept(job, draft, await review(job, draft, ground.facts));
  }

  async revise({ phase, remarks, doubts }: SendBack): Promise<void> {
    const { studio } = this;
    const { job } = studio;
    const heavy = remarks.filter(({ isLight }) => !isLight);
    if (phase === 2) await interview(studio, { remarks: heavy, doubts });
    const documents = await this.#documents();
    const advice = remarks.filter(({ isLight, places }) => isLight && places.length === 0);
    const passages = documents.flatMap((document) => passagesOf(document, heavy)).filter((it) => this.#isSafe(it));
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
    return Promise.all(
      [...this.#texts].map(([path, text]) => readDocument(sourceFile(path, text), this.studio.job.say)),
    );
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
      readDocument(sourceFile(document.path, textWith(some)), say).then(
        (after) => isIntact(document, after, some),
        (error) => (error instanceof InputError ? false : Promise.reject(error)),
      );
    if (await holds(edits)) return textWith(edits);
    const sound: Edit[] = [];
    for (const edit of edits) {
      const name = nameOf(edit.passage);
      if (await holds([...sound, edit])) sound.push(edit);
      else
        warn(
          say(
            `The rewrite of ${name} broke the document, and was left out.`,
            `${name} の書き換えは文書を壊すため、採用していません。`,
          ),
        );
    }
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
