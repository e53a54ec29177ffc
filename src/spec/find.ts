import picomatch from "picomatch";
import { globMatcher, slowGlobs } from "../repo/globs.js";
import { lastName, withSlashes } from "../repo/paths.js";
import type { Repo } from "../repo/repo.js";
import { filterInTime } from "../text/patience.js";
import { ENDINGS, endingOf } from "./read.js";

const USUAL_PLACES = [
  "docs/requirements/",
  "docs/prd/",
  "docs/stories/",
  "specs/*/spec.md",
  ".kiro/specs/*/requirements.md",
  "openspec/specs/",
  "_bmad-output/",
  "features/",
  "**/requirements.md",
  "**/user-stories.*",
];

/** Searched with those, but too rare to be worth naming in a message. */
const VARIANTS = ["**/user_stories.*", "**/userstories.*", "{.*/specs,.specs,docs/.specs}/*/{spec,requirements}.md"];

/** These often repeat what the usual places hold, so they count only where those hold nothing. */
const OTHER_PLACES = [
  "openspec/changes/*/specs/**/spec.md",
  "{*,*/*}/openspec/{specs,changes/*/specs}/**/spec.md",
  "docs/specs/*/spec.md",
  ".specify/{,memory/}spec.md",
  ".kiro/specs/**/requirements.md",
  ".planning/requirements.md",
  ".steering/*/requirements.md",
  "{,docs/,doc/,docs/*/}{product,functional,non-functional,software,system,business}[-_]requirements.md",
  "{,docs/,doc/,docs/*/}{prd,srs,epics,stories,user stories,userstories,*[-_.]prd,prd[-_.]*}.md",
  "{,docs/,doc/,docs/*/}*{要件定義,要求仕様,ユーザーストーリー}*.md",
  "{,docs/}{jira*,*backlog,stories,requirements}.{csv,tsv}",
  "{requirements,stories,user-stories}/*.md",
  "**/*.feature",
];

/** Documents that cannot be read. Left unnamed, they would let the gate pass on a part of the requirements. */
const FOREIGN = /^docs\/(?:requirements|stories)\/[^/]*\.(?:docx?|xlsx?|od[ts]|pdf|rtf|rst|adoc)$/i;
/** The name says that the file holds requirements, so it must yield some. */
const HOLDS_THEM = /(?:^|\/)(?:spec|requirements|prd|srs|(?:user[-_ ]?)?stories)\.\w+$|\.(?:feature|csv|tsv)$/i;
/** So do these, but for a chapter of a PRD that was split. */
const SUGGESTS_THEM =
  /[-_. ](?:spec|requirements|prd|srs|stor(?:y|ies))\.\w+$|(?:^|\/)(?:story|us)[-_ ]?\d[^/]*$|(?:^|\/)stories\/\d+\.\d[^/]*$|(?:要件(?:定義書?)?|ストーリー)\.\w+$/i;
/** These may quote criteria or have their own, and leave the stories to other files. */
const SIDE_FILE =
  /(?:^|[-_./ ])(?:epics?(?:[-_.\d][^/]*)?|plans?|todo(?:list)?|q&?n?a|faq|notes?|summary|report|status|roadmap|minutes)\.md$/i;
const PROPOSAL = /(?:^|\/)(?:rfcs?|adrs?|decisions|proposals?)[-_./\d]/i;

const OTHER_FOLDER =
  /(?:^|\/)[._]?(?:archived?|archives|templates?|checklists?|plans?|tasks|fixtures?|__fixtures__|testdata|vendor)\//i;
/** Whole names only: `pricing-plans.md` and `1.2.create-task.md` are requirements. */
const OTHER_FILE =
  /^(?:\d{1,4}[-_.])?(?:readme(?:\..*)?|changelog|license|agents|claude|index|toc|(?:(?:implementation|test|project|sprint|release)[-_])?plan|tasks|task[-_]list|todo|design|research|next[-_]steps|checklist[-_]results(?:[-_]report)?|architecture|checklist|_?template|.*[-_.](?:template|tmpl))$/i;
/** BMAD writes its reports and designs beside the PRD, the epics and the stories. */
const BMAD_DOCUMENT =
  /(?:^|[-_./])(?:prd|epics?|stor(?:y|ies)|requirements)(?:[-_./]|$)|\/\d{1,3}[-.]\d{1,3}[a-z]?[-.][^/]*$/i;
const BMAD_REPORT = /retro|report|validation|review|checklist|test-design|traceability/i;

const SETTING = '"requirements" in config.json';

/** The requirement documents of a project, and the places that were searched for them. */
export function findRequirements(repo: Repo, globs?: readonly string[]): { paths: string[]; lookedIn: string[] } {
  const unwanted = (globs ?? []).filter((glob) => glob.startsWith("!")).map((glob) => matcher(glob.slice(1)));
  const wanted = (globs ?? []).filter((glob) => !glob.startsWith("!")).map(matcher);
  const tooSlow = () => slowGlobs(globs ?? [], SETTING);
  const isKept = (path: string) => !unwanted.some(({ names, inside }) => names(path) || inside(path) !== undefined);
  const files = unwanted.length > 0 ? filterInTime(repo.files, isKept, tooSlow) : repo.files;
  if (wanted.length === 0) return { paths: usual(files), lookedIn: [...USUAL_PLACES] };
  // A glob is taken at its word. Only from a folder are the documents picked out.
  const isWanted = (path: string) =>
    wanted.some(({ names, inside }) => names(path) || isRequirements(inside(path) ?? ""));
  const paths = filterInTime(files, isWanted, tooSlow);
  return { paths, lookedIn: [...(globs ?? [])] };
}

/** The usual places that `.gitignore` keeps out of the search. */
export function ignoredPlaces(repo: Repo): string[] {
  const inside = ["", "/spec.md", "/a/spec.md", "/specs/a/spec.md", "/specs/a/requirements.md", "/epics.md"];
  return repo.skipped
    .filter(({ reason }) => reason.includes(".gitignore"))
    .map(({ path }) => path)
    .filter((path) => {
      // What an ignored folder holds is unknown, so its name must suggest requirements.
      if (/(?:^|\/)(?:docs|\.kiro|\.specify|openspec|_bmad-output|specs|stories|prd|requirements)$/i.test(path))
        return path === "docs" || usual(inside.map((rest) => path + rest)).length > 0;
      return ENDINGS.includes(endingOf(path)) && usual([path]).length > 0;
    });
}

/** Whether a file in which nothing was read may be a chapter or a note beside the requirements. */
export function mayBeChapter(path: string): boolean {
  return !HOLDS_THEM.test(path) && (/(?:^|\/)prd\//i.test(path) || !SUGGESTS_THEM.test(path));
}

/** An epic's outline, a plan or a proposal may have goals and criteria of its own. */
export function mayBeOutline(path: string): boolean {
  return SIDE_FILE.test(path) || PROPOSAL.test(path);
}

function usual(files: readonly string[]): string[] {
  const documents = files.filter(isRequirements);
  const within = (places: readonly string[]) => {
    const matches = picomatch(
      places.map((place) => place.replace(/\/$/, "/**")),
      { nocase: true },
    );
    return documents.filter((path) => matches(path));
  };
  const found = within([...USUAL_PLACES, ...VARIANTS]);
  const stem = (path: string) => path.slice(0, path.lastIndexOf("."));
  const stems = new Set(found.map(stem));
  // A PDF beside the markdown of its name is only a print of it.
  const foreign = files.filter(
    (path) => FOREIGN.test(path) && !stems.has(stem(path)) && isRequirements(`${stem(path)}.md`),
  );
  return [...(found.length > 0 ? found : within(OTHER_PLACES)), ...foreign];
}

function matcher(glob: string) {
  const place = withSlashes(glob)
    .replace(/^(?:\.[\\/])+/, "")
    .replace(/[\\/]$/, "");
  const folder = place === "" || place === "." ? "" : `${place.replaceAll("\\", "/")}/`;
  const matches = folder === "" ? () => false : globMatcher([place], SETTING);
  return {
    names: (path: string) => `${path}/` === folder || matches(path),
    inside: (path: string) => (path.startsWith(folder) ? path.slice(folder.length) : undefined),
  };
}

function isRequirements(path: string): boolean {
  const ending = endingOf(path);
  if (!ENDINGS.includes(ending)) return false;
  const name = lastName(path).slice(0, -ending.length);
  // A spec may be about plans, tasks or templates: `openspec/specs/tasks/spec.md`.
  const folders = path.replace(
    /(?<=(?:^|\/)specs\/)(?:plans?|tasks|templates|checklists?)\/(?=(?:spec|requirements)\.md$)/i,
    "",
  );
  if (OTHER_FOLDER.test(folders) || OTHER_FILE.test(name)) return false;
  // `features/` is also a usual name for source code, with its notes and data.
  if (/^features\//i.test(path)) return /\.(?:feature|md)$/i.test(path);
  if (!/^_bmad-output\//i.test(path)) return true;
  return BMAD_DOCUMENT.test(path) && (/^\d/.test(name) || !BMAD_REPORT.test(name));
}
