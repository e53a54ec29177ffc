import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../errors.js";
import { type SourceFile, sourceFile } from "../repo/cite.js";
import { projectPath, Repo, relativePath } from "../repo/repo.js";
import type { Document } from "../spec/document.js";
import { findRequirements, ignoredPlaces, mayBeChapter, mayBeOutline } from "../spec/find.js";
import { nothingRead, takenAsContext, takenAsReports, unreadWarnings } from "../spec/messages.js";
import { readDocument } from "../spec/read.js";
import { isReport } from "../spec/reports.js";
import { MB, readText } from "../text/file.js";
import { andMore } from "../text/locale.js";
import { checkLines, overLimit } from "../text/size.js";
import { listSome } from "../text/strings.js";
import type { Scene } from "./scene.js";

const MAX_DOCUMENT_BYTES = 8 * MB;
const MAX_DOCUMENT_LINES = 300_000;
/** In all documents together. */
const MAX_STATEMENTS = 50_000;

export interface Requirements {
  /** Those in which something was read. */
  readonly documents: readonly Document[];
  /** What could not be read, or that nothing was found. While there is a gap, the gate cannot pass. */
  readonly gaps: readonly string[];
  /** Whether any file was named or found. */
  readonly found: boolean;
  /** A document, or else any file of the project. */
  readonly read: (path: string) => SourceFile | undefined;
}

/** Reads the named files, or else those that the config's globs or the usual places hold. */
export async function loadRequirements(
  scene: Pick<Scene, "root" | "repo" | "settings" | "say" | "warn">,
  named: readonly string[],
): Promise<Requirements> {
  const { root, say } = scene;
  const gaps: string[] = [];
  const paths = named.length > 0 ? named.flatMap((name) => namedPaths(root, name)) : searchPaths(scene, gaps);
  const noteGap = (error: unknown) => {
    if (!(error instanceof InputError) || ["too_large", "too_deep"].includes(error.code)) throw error;
    // One broken file must not hide the others.
    gaps.push(error.message);
    return [];
  };
  // All are opened before any is parsed, so that one over the limit is refused at once.
  const sources = [...new Set(paths)].flatMap((path) => {
    try {
      return [openDocument(root, path)];
    } catch (error) {
      return noteGap(error);
    }
  });
  const all: Document[] = [];
  let statements = 0;
  for (const source of sources) {
    for (const document of await readDocument(source, say).then((it) => [it], noteGap)) {
      all.push(document);
      statements += document.stories.length + document.requirements.length;
    }
    if (statements > MAX_STATEMENTS) {
      const what = `What is read, up to ${source.path},`;
      throw overLimit(what, MAX_STATEMENTS, "stories and requirements", "Review fewer at a time");
    }
  }
  const holdsAny = (document: Document) => document.stories.length + document.requirements.length > 0;
  const namedFiles = new Set(named.map((name) => projectPath(root, name)));
  const isChosen = (path: string) => namedFiles.has(path) || scene.settings.requirements?.includes(path) === true;
  const reports = new Set(all.filter((document) => !isChosen(document.path) && isReport(document)));
  // With nothing else to review, what looks like a report may be all that the project has.
  if (!all.some((document) => holdsAny(document) && !reports.has(document))) reports.clear();
  const documents = all.filter((document) => holdsAny(document) && !reports.has(document));
  const context: string[] = [];
  for (const document of all) {
    if (reports.has(document)) continue;
    for (const warning of unreadWarnings(document, say)) scene.warn(warning);
    if (holdsAny(document)) continue;
    if (documents.length > 0 && !isChosen(document.path) && isContext(document)) context.push(document.path);
    else gaps.push(nothingRead(document, say));
  }
  if (context.length > 0) scene.warn(takenAsContext(context, say));
  if (reports.size > 0) scene.warn(takenAsReports([...reports], say));
  const files = new Map(documents.map(({ path, file }) => [path, file]));
  return { documents, gaps, found: paths.length > 0, read: (path) => files.get(path) ?? scene.repo.read(path) };
}

function isContext({ path, format, file, unread = [] }: Document): boolean {
  if (file.text.trim() === "" || format === "unknown") return false;
  if (mayBeOutline(path)) return unread.every(({ kind }) => kind === "criterion" || kind === "statement");
  return mayBeChapter(path) && unread.length === 0;
}

function openDocument(root: string, path: string): SourceFile {
  const text = readText(resolve(root, path), path, MAX_DOCUMENT_BYTES);
  checkLines(text, path, MAX_DOCUMENT_LINES);
  return sourceFile(path, text);
}

/** A named file may lie anywhere, since the user named it. A named folder stands for the documents in it. */
function namedPaths(root: string, name: string): string[] {
  const path = resolve(root, projectPath(root, name));
  if (!existsSync(path)) throw new InputError("not_found", `${name} does not exist. Check the path.`);
  if (!statSync(path).isDirectory()) return [relativePath(root, path)];
  const inside = findRequirements(new Repo(path), ["."]).paths;
  if (inside.length === 0)
    throw new InputError("not_found", `${name} holds no requirements file. Name a file instead.`);
  return inside.map((file) => relativePath(root, join(path, file)));
}

function searchPaths({ repo, settings, say }: Pick<Scene, "repo" | "settings" | "say">, gaps: string[]): string[] {
  const { paths, lookedIn } = findRequirements(repo, settings.requirements);
  if (paths.length === 0) {
    const places = lookedIn.join(", ");
    const hidden = listSome(ignoredPlaces(repo), 5, andMore(say));
    const cause =
      hidden &&
      say(
        ` Not searched, as .gitignore lists it: ${hidden}. To read it all the same, name it on the command line.`,
        `.gitignore に載っているため探していません: ${hidden}。読むには、コマンドラインで指定してください。`,
      );
    gaps.push(
      say(
        `No requirements were found. Looked in: ${places}. Add a file there, run \`animaworks init --requirements\` to start one, or set "requirements" in config.json.${cause}`,
        `要件が見つかりません。探した場所: ${places}。ファイルを追加するか、\`animaworks init --requirements\` でひな形を作るか、config.json の "requirements" を設定してください。${cause}`,
      ),
    );
  }
  return paths;
}
