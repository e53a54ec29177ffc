import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { filesMatching } from "../checks/review/patterns.js";
import { attempt, InputError } from "../errors.js";
import { unpaired } from "../reduce/branch.js";
import { bareWords } from "../reduce/fingerprint.js";
import type { Evidence } from "../reduce/shapes.js";
import { type SourceFile, sourceFile } from "../repo/cite.js";
import { type Fork, forkFrom, readBlobs } from "../repo/git.js";
import { type Repo, relativePath } from "../repo/repo.js";
import type { Document } from "../spec/document.js";
import { findRequirements } from "../spec/find.js";
import { readDocument } from "../spec/read.js";
import { decode } from "../text/decode.js";
import { realPath } from "../text/file.js";
import { byText } from "../text/strings.js";
import type { Role } from "./roles.js";
import type { Scene } from "./scene.js";
import type { Subjects } from "./subjects.js";

/** What a branch did to the subjects of a review. */
export interface Branch {
  readonly ref: string;
  readonly base: string;
  /** Added, edited or deleted. */
  readonly changed: string[];
  /** The subjects as they were when the branch began. */
  readonly before: Subjects;
  /** Only the files with something new in them, which are all that a model is paid to read. */
  readonly edited: Subjects;
  /** Whether a place is in a story or requirement that the branch wrote or reworded, or on another line of its own. */
  touches(place: Evidence): boolean;
}

/** Compares the files as they are now, committed or not, with those at the commit where the branch left `ref`. */
export async function withBranch(scene: Scene, subjects: Subjects, ref: string): Promise<Subjects> {
  const { root, team, say } = scene;
  const fork = await forkFrom(root, ref);
  const codeRoles = team.partsOf("reviewer").flatMap(({ role }) => (role.subject === "code" ? role : []));
  const code = [...new Set(codeRoles.flatMap((role) => subjects.filesFor(role)))];
  const present = [...subjects.documents.map(({ file }) => file), ...code];
  const gone = goneFiles(scene, fork);
  const former = formerDocuments(scene, subjects, gone);

  // Code that only moved is as it was. A document that moved may now share a feature, and so its ids, with another.
  const [moved, isCode] = [new Set(gone.values()), new Set(code)];
  const suspects = present.filter((file) => {
    const id = blobIdOf(file.text, fork);
    return id !== storedId(root, fork, file.path) && !(isCode.has(file) && moved.has(id));
  });
  const earlier = await filesAt(root, fork, [...suspects.map(({ path }) => path), ...former]);
  const differing = new Set(suspects.filter(({ path, text }) => earlier.get(path)?.text !== text));

  const rewritten = subjects.documents.filter(({ file }) => differing.has(file));
  const lost = former.filter((path) => earlier.get(path)?.text !== scene.repo.read(path)?.text);
  const replaced: Document[] = [];
  for (const path of [...rewritten.map((it) => it.path), ...lost]) {
    const file = earlier.get(path);
    const document = file && (await readDocument(file, say).catch(unlessBadInput));
    if (document && itemsOf(document).length > 0) replaced.push(document);
  }
  const touched = touchedLines(rewritten, replaced, differing, earlier);
  const narrowed = (documents: readonly Document[], codeFor: Subjects["filesFor"]): Subjects => ({
    ...subjects,
    documents,
    filesFor: (role: Role) =>
      role.subject === "code" ? codeFor(role) : filesMatching(documents, role).map(({ file }) => file),
  });
  const changedCode = (role: Role) => subjects.filesFor(role).filter((file) => differing.has(file));
  const untouched = subjects.documents.filter(({ file }) => !differing.has(file));
  const { gaps, broken } = await gapsOfBranch(scene, subjects, fork);
  const paths = [...[...differing, ...replaced].map(({ path }) => path), ...broken];
  const branch: Branch = {
    ref,
    base: fork.commit,
    changed: [...new Set(paths)].sort(byText),
    before: narrowed(
      [...untouched, ...replaced].sort((a, b) => byText(a.path, b.path)),
      (role) => changedCode(role).flatMap(({ path }) => earlier.get(path) ?? []),
    ),
    edited: narrowed(
      rewritten.filter(({ path }) => touched.get(path)?.size),
      changedCode,
    ),
    touches: ({ path, line }) => touched.get(path)?.has(line) ?? false,
  };
  return { ...narrowed(subjects.documents, changedCode), gaps, branch };
}

/** A file that was just as unreadable before is no fault of the branch: it is named, and does not block. */
async function gapsOfBranch({ root, repo, warn }: Scene, { gaps, found }: Subjects, fork: Fork) {
  const namedIn = (gap: string) => (found ? repo.files.findLast((path) => gap.startsWith(path)) : undefined);
  const paths = gaps.flatMap((gap) => namedIn(gap) ?? []);
  const earlier = await filesAt(root, fork, paths);
  const isAsBefore = (path: string) =>
    repo.has(path) &&
    (attempt(() => blobIdOf(readFileSync(resolve(root, path)), fork) === storedId(root, fork, path)) ||
      (earlier.has(path) && earlier.get(path)?.text === repo.read(path)?.text));
  const old = new Set(gaps.filter((gap) => isAsBefore(namedIn(gap) ?? "")));
  for (const gap of old) warn(gap);
  return { gaps: gaps.filter((gap) => !old.has(gap)), broken: paths.filter((path) => !isAsBefore(path)) };
}

/** The project's files that the branch deleted or moved, with the ids of their contents. */
function goneFiles({ root, repo }: Scene, { blobs, prefix }: Fork): Map<string, string> {
  const inside = [...blobs].flatMap(([path, id]) =>
    path.startsWith(prefix.normalize("NFC")) ? [[path.slice(prefix.normalize("NFC").length), id] as const] : [],
  );
  const listed = new Set(repo.files.map((path) => path.normalize("NFC")));
  return new Map(inside.filter(([path]) => !listed.has(path) && !existsSync(resolve(root, path))));
}

/** The files that may have held requirements, and hold none now: deleted, moved or emptied. */
function formerDocuments({ repo, settings }: Scene, { named, documents }: Subjects, gone: ReadonlyMap<string, string>) {
  // Documents are found by their names alone, so a longer list of names can stand for the project as it was.
  const restored: Repo = Object.create(repo, { files: { value: [...repo.files, ...gone.keys()] } });
  const current = new Set(documents.map(({ path }) => path));
  return findRequirements(restored, named ?? settings.requirements).paths.filter((path) => !current.has(path));
}

/** Git holds a link as its target's name, so it is the target that is looked up. */
function storedId(root: string, { blobs, prefix }: Fork, path: string): string | undefined {
  const real = attempt(() => relativePath(root, realPath(resolve(root, path)))) ?? path;
  return blobs.get(posix.join(prefix, real).normalize("NFC"));
}

/** The id that git gives this content. Most files are saved as plain UTF-8, so their text spares reading them back. */
function blobIdOf(content: string | Buffer, { commit }: Fork): string {
  const hash = createHash(commit.length > 40 ? "sha256" : "sha1");
  return hash
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest("hex");
}

async function filesAt(root: string, fork: Fork, paths: readonly string[]): Promise<Map<string, SourceFile>> {
  const ids = paths.flatMap((path) => {
    const id = storedId(root, fork, path);
    return id ? { path, id } : [];
  });
  const blobs = await readBlobs(root, fork, [...new Set(ids.map(({ id }) => id))]);
  return new Map(
    ids.flatMap(({ path, id }) => {
      const text = decode(blobs.get(id) ?? new Uint8Array());
      return text === undefined ? [] : [[path, sourceFile(path, text)]];
    }),
  );
}

function unlessBadInput(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

function itemsOf({ path, file, stories, requirements }: Document) {
  return [...stories, ...requirements].map(({ line, endLine }) => {
    const lines = file.lines.slice(line - 1, endLine).map(bareWords);
    return { path, line, endLine, words: lines.filter(Boolean).join(" ") };
  });
}

/** A story that was only moved or renumbered is untouched. Of one that is reworded anywhere, every line is touched. */
function touchedLines(
  rewritten: readonly Document[],
  replaced: readonly Document[],
  differing: ReadonlySet<SourceFile>,
  earlier: ReadonlyMap<string, SourceFile>,
): Map<string, Set<number>> {
  const wordsOf = (file: SourceFile | undefined) => file?.lines.map(bareWords) ?? [];
  const inDocuments = new Set(replaced.flatMap(({ file }) => wordsOf(file)));
  const documents = new Set(rewritten.map(({ file }) => file));
  const touched = new Map(
    [...differing].map((file) => {
      const known = documents.has(file) ? inDocuments : new Set(wordsOf(earlier.get(file.path)));
      return [file.path, new Set(wordsOf(file).flatMap((words, i) => (words === "" || known.has(words) ? [] : i + 1)))];
    }),
  );
  const reworded = unpaired(rewritten.flatMap(itemsOf), replaced.flatMap(itemsOf), [
    ({ path, words }) => `${path}\n${words}`,
    ({ words }) => words,
  ]);
  for (const { path, line, endLine } of reworded) for (let at = line; at <= endLine; at++) touched.get(path)?.add(at);
  return touched;
}
