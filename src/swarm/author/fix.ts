/** `review --fix`: the project's own requirements go through the writer, the gate and a person's approval. */
import { remarksOf, type SendBack } from "../../draft/remarks.js";
import { isCounted } from "../../reduce/gate.js";
import type { Fact } from "../../reduce/shapes.js";
import { CSV, MARKDOWN } from "../../spec/format.js";
import { maskSecrets } from "../../text/secrets.js";
import { listSome } from "../../text/strings.js";
import { acceptedReview } from "../accept.js";
import { recordGate } from "../gate-record.js";
import type { Reviewed } from "../phases.js";
import type { Job, Scene } from "../scene.js";
import { loadSubjects, type Subjects } from "../subjects.js";
import { refine } from "./loop.js";
import { Mender } from "./mender.js";
import { authoredOf, STORIES, untilHalted } from "./outcome.js";
import { staysInside } from "./promote.js";
import { castOf, once, openStudio } from "./studio.js";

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
  let begun = job.run.recall<Start>("ground", null);
  if (!begun) {
    const facts = await factsOf(job);
    const reviewed = await acceptedReview(job, subjects, facts);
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
  const reviewed = await acceptedReview(job, reached.promoted ? await loadSubjects(job, named) : subjects, facts);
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
  const remarks = remarksOf(findings, documents).map((remark) => ({ ...remark, isLight: false }));
  return {
    facts,
    originals: touched.flatMap((it) => (kept.includes(it) ? [] : [[it.path, maskSecrets(it.file.text)] as const])),
    back: { phase: needsAnswers ? 2 : 4, remarks, doubts: result.open_questions, blocking: [], by: "person" },
  };
}
