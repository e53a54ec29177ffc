import * as z from "zod";
import { runReviewRules } from "../checks/review/index.js";
import { runPatternRule } from "../checks/review/patterns.js";
import { oneOf } from "../config/keys.js";
import { CATEGORIES, Evidence, type Fact, type FindingDraft, ReturnPhase, Severity } from "../reduce/shapes.js";
import { maskedLines, type SourceFile } from "../repo/cite.js";
import { groupBy } from "../text/collections.js";
import { remembered } from "../text/remembered.js";
import { maskDeep } from "../text/secrets.js";
import { sha256 } from "../text/strings.js";
import { type Brief, dataBlock, digestBlock, factLines, renderedOnce, replyShape } from "./brief.js";
import { checkEvidence, type Handoff, handOver } from "./handoff.js";
import { comparesPairs, pairRows, renderPairs } from "./pairs.js";
import type { Requirements } from "./requirements.js";
import type { Role } from "./roles.js";
import type { Scene } from "./scene.js";
import type { Subjects } from "./subjects.js";
import type { Assignment, Turn } from "./turn.js";

function replyOf(role: Role) {
  return z.object({
    findings: z.array(
      z.object({
        severity: oneOf("P0", "P1", "P2"),
        category: oneOf(...CATEGORIES, ...role.categories).catch("other"),
        description: z.string().trim().min(1),
        fix: z.string().default(""),
        evidence: z.array(Evidence).default([]),
        return_phase: ReturnPhase.catch(4),
      }),
    ),
    open_questions: z.array(z.string()).default([]),
  });
}
type Reply = z.infer<ReturnType<typeof replyOf>>;

/** A line of a document as a model sees it. */
export interface Row {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  /** 2 at the start of a document, 1 at the start of a story. */
  readonly seam: number;
  /** In a request about pairs, the one that it belongs to. */
  readonly pair?: number;
}

/** A longer line becomes several rows, so that any document can be split to fit. */
const ROW = /[^\n]{1,1500}/gu;

/** What every reviewer is asked to do. */
export function reviewing(
  scene: Scene,
  subjects: Subjects,
  facts: readonly Fact[],
): Assignment<FindingDraft[], Row, Reply> {
  const { say, settings } = scene;
  const known = factLines(facts);
  const starts = new Map(
    subjects.documents.map(({ file, stories }) => [file, new Set(stories.map((story) => story.line))]),
  );
  const rowsOfFile = remembered((file: SourceFile) => rowsOf(file, starts.get(file)));
  const digestOf = remembered((file: SourceFile) => sha256(file.path + file.text));
  const factsDigest = sha256(JSON.stringify(facts));
  // Animas that share a role find the same, and are asked the same.
  const sharedBy = remembered((_role: Role): { found?: FindingDraft[]; brief?: Brief<Row, Reply> } => ({}));

  function runRules(names: readonly string[], role: Role): FindingDraft[] {
    const files = new Set(subjects.filesFor(role));
    const documents = subjects.documents.filter(({ file }) => files.has(file));
    const declared = role.declared.filter((rule) => names.includes(rule.name));
    const builtIn = names.filter((name) => !declared.some((rule) => rule.name === name));
    const drafts = [
      ...runReviewRules(builtIn, { documents, facts, say }, Object.keys(settings.rules)),
      ...declared.flatMap((rule) => runPatternRule(rule, [...files], say)),
    ];
    return maskDeep(drafts).map((draft) => ({
      ...draft,
      severity: Severity.safeParse(settings.rules[draft.rule]).data ?? draft.severity,
    }));
  }

  function briefOf(found: readonly FindingDraft[], role: Role): Brief<Row, Reply> {
    const shape = replyShape("reviewer_reply", replyOf(role));
    return {
      items: subjects.filesFor(role).flatMap(rowsOfFile),
      seam: (row) => row.seam,
      across: (shards) => (comparesPairs(role) ? pairRows(subjects.documents, shards, found) : []),
      render(items, background) {
        if (items[0]?.pair !== undefined) return renderPairs(items, say);
        const files = groupBy(items, (row) => row.path);
        const isShown = ({ evidence: [place] }: FindingDraft) => {
          const shown = files.get(place?.path ?? "");
          return place && shown && place.line >= shown[0].line && place.line <= (shown.at(-1)?.line ?? 0);
        };
        const remarks = found.filter(isShown).map((it) => `${it.severity} ${it.evidence[0]?.path}: ${it.description}`);
        return [
          ...digestBlock("facts about the code", known, background / 2),
          ...[...files].map(([path, lines]) =>
            dataBlock(path, lines.map((row) => `${row.line}| ${row.text}`).join("\n")),
          ),
          ...digestBlock("findings of the rules", remarks, background / 2),
        ].join("\n\n");
      },
      reply: () => shape,
    };
  }

  return {
    phase: "review",
    input: remembered((role: Role) => {
      const declared = role.declared.map((rule) => ({ ...rule, pattern: String(rule.pattern) }));
      return sha256(JSON.stringify([subjects.filesFor(role).map(digestOf), factsDigest, declared, settings.rules]));
    }),
    rules(names, role) {
      const shared = sharedBy(role);
      shared.found ??= runRules(names, role);
      return shared.found;
    },
    brief(found, { role }) {
      const shared = sharedBy(role);
      shared.brief ??= renderedOnce(briefOf(found, role));
      return shared.brief;
    },
  };
}

function rowsOf(file: SourceFile, starts: ReadonlySet<number> = new Set()): Row[] {
  const { path } = file;
  return maskedLines(file)
    .flatMap((whole, i) => (whole.trim() === "" ? [] : (whole.match(ROW) ?? [])).map((text) => ({ text, line: i + 1 })))
    .map((row, i) => ({ path, ...row, seam: i === 0 ? 2 : Number(starts.has(row.line)) }));
}

export function reviewerHandoff(
  { say }: Scene,
  { read }: Requirements,
  turn: Turn<FindingDraft[], Row, Reply>,
): Handoff {
  const byRules = turn.found.map((draft) => ({ origin: "rule" as const, verified: true, ...draft }));
  const byModel = turn.answers.map(({ value: { answer } }) => ({
    drafts: answer.findings.map((finding) => {
      const checked = checkEvidence(finding.evidence, read, say);
      return { rule: "model", subject: finding.description, ...finding, ...checked };
    }),
    questions: answer.open_questions,
  }));
  const { claims, header, handoff } = handOver<FindingDraft>(turn, { drafts: byRules, questions: [] }, byModel);
  return { envelope: { kind: "reviewer", facts: [], findings: claims, ...header }, ...handoff };
}
