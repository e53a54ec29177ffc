import { VERSION } from "../config/packaged.js";
import type { Aggregate } from "../reduce/result.js";
import type { Evidence, Finding, Severity } from "../reduce/shapes.js";
import { uniqueBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { oneLine } from "../text/strings.js";
import { kindOf } from "./findings.js";
import { RULES } from "./groups.js";
import { uriOf } from "./markdown.js";
import { sinceLine } from "./standing.js";

/** A run's result, as far as the formats for machines need it. */
export interface ForMachines extends Aggregate {
  readonly run_id: string;
  readonly blockers: readonly string[];
}

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LEVELS: Record<Severity, string> = { P0: "error", P1: "warning", P2: "note" };
const MAX_RELATED = 100;

/**
 * SARIF 2.1.0. Unverified and stale findings are left out, as their places may not exist.
 * @param locate turns a path of the project into the one that the reader of the file knows
 */
export function sarifOf(result: ForMachines, say: Say, locate: (path: string) => string): object {
  const { blockers, warnings, since, gate_decision, features } = result;
  const findings = result.findings.filter(({ verified, stale }) => verified && !stale);
  const kinds = uniqueBy(findings, kindOf);
  const ruleIndex = new Map(kinds.map((finding, i) => [kindOf(finding), i]));
  const located = ({ path, line, quote }: Evidence) => ({
    physicalLocation: {
      artifactLocation: { uri: uriOf(locate(path)), uriBaseId: "%SRCROOT%" },
      ...(Number.isInteger(line) &&
        line > 0 && { region: { startLine: line, ...(quote && { snippet: { text: quote } }) } }),
    },
  });
  const resultOf = (finding: Finding) => {
    const { id, severity, category, origin, evidence, suppressed, reason, change, advisory } = finding;
    const related = evidence.slice(1, MAX_RELATED + 1);
    return {
      ruleId: kindOf(finding),
      ruleIndex: ruleIndex.get(kindOf(finding)),
      level: advisory ? "note" : LEVELS[severity],
      message: messageOf(`${finding.description} ${finding.fix}`),
      locations: evidence.slice(0, 1).map(located),
      ...(related.length > 0 && { relatedLocations: related.map((it, i) => ({ id: i + 1, ...located(it) })) }),
      partialFingerprints: { "animaworks/v1": finding.fingerprint },
      ...(change && { baselineState: change }),
      ...(suppressed && {
        suppressions: [
          {
            kind: finding.by_comment ? "inSource" : "external",
            status: "accepted",
            justification:
              reason ||
              (suppressed === "baseline" ? say("In the baseline", "ベースラインに登録済み") : say("Waived", "免除")),
          },
        ],
      }),
      properties: { id, severity, category, origin },
    };
  };
  const told = (level: string) => (text: string) => ({ level, message: messageOf(text) });
  const invocation = {
    executionSuccessful: result.status !== "blocked" && blockers.length === 0,
    toolExecutionNotifications: [
      ...blockers.map(told("error")),
      ...warnings.filter((it) => !blockers.includes(it)).map(told("warning")),
      ...(since ? [told("note")(sinceLine(since, say))] : []),
    ],
  };
  const driver = { name: "AnimaWorks", version: VERSION, rules: kinds.map((finding) => ruleOf(finding, say)) };
  const properties = { run_id: result.run_id, gate_decision, features };
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [{ tool: { driver }, invocations: [invocation], results: findings.map(resultOf), properties }],
  };
}

/** In a SARIF message `[text](target)` is a link and `{0}` a placeholder, and a document's words must be neither. */
function messageOf(words: string) {
  return {
    text: oneLine(words)
      .replace(/\](?=\()/g, "] ")
      .replace(/\{\d+\}/g, "{$&}"),
  };
}

function ruleOf(finding: Finding, say: Say) {
  const { origin, category } = finding;
  const rule = origin === "rule" ? RULES.get(finding.rule) : undefined;
  const about =
    origin === "rule"
      ? say(`A fault that the rule ${finding.rule} finds.`, `ルール ${finding.rule} による指摘です。`)
      : say(`A model's finding of the category "${category}".`, `モデルによる「${category}」の指摘です。`);
  const why = rule ? say(...rule.why) : about;
  return {
    id: kindOf(finding),
    shortDescription: messageOf(why),
    fullDescription: messageOf(rule ? `${why} ${say(...rule.fix)}` : why),
    help: messageOf(
      rule ? say(...rule.fix) : say("Each finding gives its own fix.", "修正方法は各指摘に記載しています。"),
    ),
    defaultConfiguration: { level: LEVELS[rule?.severity ?? finding.severity] },
    properties: { tags: [category] },
  };
}
