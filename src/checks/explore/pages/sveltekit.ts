import type { SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";

/** The files under `src/routes` whose name matches, each with the path that SvelteKit serves it at. */
export function sveltekitRoutes(survey: Survey, name: RegExp): { file: SourceFile; segments: string[] }[] {
  const workspaces = survey.workspacesWith("@sveltejs/kit");
  if (workspaces.length === 0) return [];
  return survey.files(name).flatMap((file) => {
    const root = /(?:^|\/)src\/routes\//.exec(file.path);
    if (!root || !workspaces.some((folder) => file.path.startsWith(folder))) return [];
    const folders = file.path
      .slice(root.index + root[0].length)
      .split("/")
      .slice(0, -1);
    return { file, segments: folders.filter((folder) => !/^\(.*\)$/.test(folder)).map(segmentOf) };
  });
}

function segmentOf(folder: string): string {
  return folder
    .replace(/\[{1,2}(?:\.{3})?(\w{1,100})(?:=\w{1,100})?\]{1,2}/g, ":$1")
    .replace(/\[[xu]\+([\da-f]{2,5})\]/gi, (_all, code) => String.fromCodePoint(Number.parseInt(code, 16)));
}
