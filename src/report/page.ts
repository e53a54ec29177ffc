import type { Finding } from "../reduce/shapes.js";
import { type Contribution, header, none, passesOf, questionList, type Stamp } from "./context.js";
import { factTable } from "./facts.js";
import { findingList } from "./groups.js";
import { blocks, bullets, code, text } from "./markdown.js";

/**
 * One anima's own page: all that it handed over, before any merge.
 * @param findingOf what became of a claim, by its id
 */
export function animaPage(
  contribution: Contribution,
  stamp: Stamp,
  findingOf: (id: string) => Finding | undefined,
): string {
  const { say } = stamp;
  const { envelope, supervisor, extras } = contribution;
  const { agent_id, anima, facts, findings, open_questions, blockers } = envelope;
  const scope = say(`what ${anima} handed over, before the merge`, `${anima} の提出内容（統合前）`);
  const fields = extras.flatMap((extra) => Object.entries(extra));
  const marks = { baseline: say("(In the baseline.)", "（ベースライン）"), waived: say("(Waived.)", "（免除）") };
  const shown = findings.map((claim) => {
    const { fingerprint, suppressed } = findingOf(claim.original_id) ?? {};
    const note = [claim.note ?? [], suppressed ? marks[suppressed] : []].flat().join(" ");
    return { id: claim.original_id, fingerprint, ...claim, note };
  });
  const claims =
    envelope.kind === "explorer"
      ? ["## Facts", facts.length > 0 ? factTable(facts, say, { withKind: true, withQuotes: true }) : none(say)]
      : ["## Findings", findingList(shown, say)];
  return blocks(
    `# ${text(agent_id)}`,
    header(stamp, [], text(scope)),
    bullets([
      `**Status**: ${envelope.status}`,
      ...blockers.map((blocker) => `**Blocker**: ${text(blocker)}`),
      `**Passes**: ${passesOf(contribution, say)}`,
      ...(supervisor ? [`**Reports to**: ${text(supervisor)}`] : []),
    ]),
    claims,
    fields.length > 0 && [
      "## More Fields",
      bullets(
        fields.map(
          ([name, value]) =>
            `**${text(name)}**: ${typeof value === "string" ? text(value) : code(JSON.stringify(value))}`,
        ),
      ),
    ],
    open_questions.length > 0 && ["## Open Questions", questionList(open_questions, say)],
  );
}
