import * as vscode from "vscode";
import type { Finding } from "../../../src/reduce/shapes.js";
import { groupBy } from "../../../src/text/collections.js";
import { type Mark, marksOf, type Span } from "../client/marks.js";
import type { Review } from "../client/project.js";
import { throttled } from "../client/throttle.js";
import type { Folder } from "./folder.js";
import type { Folders } from "./folders.js";

const { l10n } = vscode;

/** The findings of each folder's current review, for as long as its daemon is there to keep them true. */
export function showFindings(folders: Folders): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("animaworks");
  let drawn: (Review | null)[] = [];
  const draw = throttled(async () => {
    const { connected } = folders;
    const reviews = connected.map(({ project }) => project.review);
    if (reviews.length === drawn.length && reviews.every((review, i) => review === drawn[i])) return;
    drawn = reviews;
    const files: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const [i, folder] of connected.entries()) {
      const marks = await marksOf(folder.project.root, reviews[i]?.findings ?? []);
      for (const [path, own] of groupBy(marks, ({ at }) => at.path)) {
        files.push([vscode.Uri.joinPath(folder.uri, path), own.map((mark) => diagnosticOf(folder, mark))]);
      }
    }
    collection.clear();
    // File by file, since the editor silently drops what one call holds past about 1,100.
    for (const [uri, diagnostics] of files) collection.set(uri, [...(collection.get(uri) ?? []), ...diagnostics]);
  }, 0);
  return vscode.Disposable.from(collection, folders.onDidChange(draw));
}

function placeOf({ uri }: Folder, { path, line, from, to }: Span): vscode.Location {
  return new vscode.Location(vscode.Uri.joinPath(uri, path), new vscode.Range(line, from, line, to));
}

function diagnosticOf(folder: Folder, { finding, level, at, others }: Mark): vscode.Diagnostic {
  const { severity, description, fix, rule, origin, reason } = finding;
  const standing = standingOf(finding);
  const lines = [
    `${severity}${standing ? ` (${standing})` : ""}: ${description}`,
    reason ? l10n.t("Reason: {0}", reason) : fix && l10n.t("Fix: {0}", fix),
  ];
  const message = lines.filter(Boolean).join("\n");
  const diagnostic = new vscode.Diagnostic(placeOf(folder, at).range, message, vscode.DiagnosticSeverity[level]);
  diagnostic.source = origin === "model" ? l10n.t("AnimaWorks model") : "AnimaWorks";
  diagnostic.code = rule;
  diagnostic.relatedInformation = others.map(
    (span) => new vscode.DiagnosticRelatedInformation(placeOf(folder, span), span.quote),
  );
  return diagnostic;
}

function standingOf({ suppressed, verified, stale, advisory }: Finding): string | undefined {
  if (suppressed) return suppressed === "waived" ? l10n.t("waived") : l10n.t("in the baseline");
  if (!verified) return l10n.t("unverified");
  if (stale) return l10n.t("stale");
  return advisory ? l10n.t("advisory") : undefined;
}
