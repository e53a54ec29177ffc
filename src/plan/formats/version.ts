/** Every export says that it is one, and of which version. */
import { InputError } from "../../errors.js";
import { quote } from "../loose.js";

export const VERSION = 1;
export const VERSION_KEY = "animaworks_plan";
/** A comment in markdown and Mermaid, and the name of a CSV's last column. */
export const STAMP = `AnimaWorks plan v${VERSION}`;

export function versionIn(text: string): number | undefined {
  const digits = /\bAnimaWorks plan v(\d{1,4})\b/i.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function checkVersion(shown: string, version: unknown): void {
  if (!(Number(version) > VERSION)) return;
  throw new InputError(
    "newer_export",
    `${shown} is an export of version ${quote(version)}, and this AnimaWorks reads version ${VERSION}. Update AnimaWorks.`,
  );
}

export function isExport(text: string): boolean {
  const [firstLine = ""] = text.split("\n", 1);
  return (
    /^(?:<!-- |%% |"?Issue id"?[,;\t].*)AnimaWorks plan v\d/.test(firstLine) ||
    /^\{\s*"animaworks_plan":/.test(text.slice(0, 100))
  );
}
