import { isCounted } from "../reduce/gate.js";
import type { Say } from "../text/locale.js";
import { clip, oneLine } from "../text/strings.js";
import { kindOf } from "./findings.js";
import type { ForMachines } from "./sarif.js";
import { sinceLine } from "./standing.js";
import { urgentFirst } from "./verdict.js";

const MAX_RELATED = 10;

/** One workflow command of GitHub Actions for each finding that counts. GitHub shows only the first few of each level. */
export function annotationsOf(result: ForMachines, say: Say, locate: (path: string) => string): string[] {
  const { blockers, since } = result;
  const annotations = urgentFirst(result.findings.filter(isCounted), result).map(({ finding, isRejected }) => {
    const { severity, description, fix, evidence, fingerprint } = finding;
    const [place, ...others] = evidence;
    const level = severity === "P2" ? "notice" : severity === "P0" || isRejected ? "error" : "warning";
    const related = others.slice(0, MAX_RELATED).map(({ path, line }) => `${locate(path)}:${line}`);
    const where = place && { file: locate(place.path), ...(place.line > 0 && { line: String(place.line) }) };
    return workflowCommand(level, { ...where, title: `${severity} ${kindOf(finding)}` }, [
      description,
      fix,
      related.length > 0 ? `${say("See also", "関連箇所")}: ${related.join(", ")}` : "",
      `Fingerprint: ${fingerprint}`,
    ]);
  });
  return [
    ...blockers.map((blocker) =>
      workflowCommand("error", { title: say("Review blocked", "レビュー未完了") }, [blocker]),
    ),
    ...(since?.changed.length === 0
      ? [workflowCommand("notice", { title: "AnimaWorks" }, [sinceLine(since, say)])]
      : []),
    ...annotations,
  ];
}

/** A line end, or a comma in a property, would let a document's text or name forge a command of its own. */
export function workflowCommand(level: string, properties: Record<string, string>, lines: readonly string[]): string {
  const escaped = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);
  const given = Object.entries(properties).map(([name, value]) => `${name}=${escaped(value, /[%:,\p{Cc}]/gu)}`);
  const message = lines.flatMap((line) => clip(oneLine(line), 2000) || []).join("\n");
  return `::${level} ${given.join(",")}::${escaped(message, /[%\n]/g)}`;
}
