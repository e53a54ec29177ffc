import { REVIEW_RULES } from "../checks/review/index.js";
import { withBaseline } from "../reduce/baseline.js";
import { decided } from "../reduce/settle.js";
import { CATEGORIES, type Fact } from "../reduce/shapes.js";
import { type Silencer, silence, silencersIn } from "../reduce/silence.js";
import { maskedLines } from "../repo/cite.js";
import { clip } from "../text/strings.js";
import { nearest } from "../text/suggest.js";
import { readBaseline } from "./baseline-file.js";
import { type Reviewed, review } from "./phases.js";
import { type Job, rulesOf } from "./scene.js";
import type { Subjects } from "./subjects.js";

const MAX_WARNINGS = 20;

export async function acceptedReview(job: Job, subjects: Subjects, facts: readonly Fact[]): Promise<Reviewed> {
  return accept(job, subjects, await review(job, subjects, facts));
}

/** The review, less what the team has accepted: by a comment beside the fault, by a waiver, or in the baseline. */
export function accept(job: Job, subjects: Subjects, reviewed: Reviewed): Reviewed {
  const { result, handoffs } = reviewed;
  const roles = [...new Set(handoffs.map(({ part }) => part.role))];
  const cited = new Set(result.findings.flatMap(({ evidence }) => evidence.map(({ path }) => path)));
  const judged = new Set(roles.flatMap((role) => subjects.filesFor(role)));
  const silencers = [...new Set([...judged, ...[...cited].flatMap((path) => subjects.read(path) ?? [])])].flatMap(
    (file) =>
      /animaworks-ignore/i.test(file.text) ? silencersIn({ path: file.path, text: maskedLines(file).join("\n") }) : [],
  );
  const { findings, idle } = silence(result.findings, silencers);

  const paths = new Set([...judged].map(({ path }) => path));
  const unnamed = silencers.flatMap((silencer) => (silencer.names.length === 0 ? { silencer, name: "" } : []));
  // A branch's review leaves the old findings out, and an unfinished one lacks some, so neither can call a comment idle.
  const ran = subjects.branch || result.gaps.length > 0 ? [] : roles.flatMap((role) => rulesOf(job, role));
  const warnings = [...unnamed, ...idle]
    .filter(({ silencer }) => paths.has(silencer.path) && !silencer.isFenced)
    .flatMap(complainer(job, new Set(ran.map((rule) => rule.toLowerCase()))));
  for (const warning of warnings.slice(0, MAX_WARNINGS)) job.warn(warning);
  const more = warnings.length - MAX_WARNINGS;
  if (more > 0)
    job.warn(job.say(`${more} more comments silence nothing.`, `効果のないコメントがほかに ${more} 件あります。`));

  return { ...reviewed, result: decided({ ...result, findings: withBaseline(findings, readBaseline(job.work)) }) };
}

/** A model finds a fault in one run and not in the next, so a comment for it is never called idle. */
function complainer({ say, team }: Job, ran: ReadonlySet<string>) {
  const rules = [...REVIEW_RULES.map(({ name }) => name), ...team.roles.flatMap((role) => role.rules)];
  const others = ["model", ...CATEGORIES, ...team.roles.flatMap((role) => role.categories)];
  const known = new Set([...rules, ...others].map((name) => name.toLowerCase()));
  return ({ silencer: { path, line, target }, name }: { silencer: Silencer; name: string }): string[] => {
    const at = (en: string, ja: string) => [`${path}:${line}: ${say(en, ja)}`];
    if (name === "") {
      return at(
        "animaworks-ignore names no rule. Write `animaworks-ignore RULE: reason`.",
        "animaworks-ignore にルール名がありません。`animaworks-ignore ルール名: 理由` の形で書いてください。",
      );
    }
    if (ran.has(name)) {
      return at(
        `animaworks-ignore silences nothing, as ${name} finds no fault at line ${target}. Remove the comment, or move it to the line before the fault.`,
        `${target} 行目に ${name} の指摘はないため、この animaworks-ignore には効果がありません。削除するか、指摘された行の直前に移してください。`,
      );
    }
    if (known.has(name) || /^[0-9a-f]{16}$/.test(name)) return [];
    const [shown, meant] = [clip(name, 60), nearest(clip(name, 60), rules)];
    return at(
      `animaworks-ignore names "${shown}", which is no rule. ${meant ? `Did you mean "${meant}"?` : "`animaworks rules` lists them."}`,
      `animaworks-ignore の「${shown}」というルールはありません。${meant ? `「${meant}」の誤りではありませんか？` : "`animaworks rules` で一覧を確認できます。"}`,
    );
  };
}
