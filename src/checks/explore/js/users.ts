import type { SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";

/** The scripts that match `hint` and may use one of the packages: they name it, or their workspace depends on it. */
export function scriptsUsing(survey: Survey, packages: readonly string[], hint: RegExp): SourceFile[] {
  const folders = packages.flatMap((name) => survey.workspacesWith(name));
  const starts = packages.flatMap((name) => [`"${name}`, `'${name}`]);
  const isUser = ({ path, text }: SourceFile) =>
    folders.some((folder) => path.startsWith(folder)) || starts.some((start) => text.includes(start));
  return survey.files(SCRIPT, hint).filter(isUser);
}
