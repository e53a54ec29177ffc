import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { fact } from "../facts.js";
import type { Survey } from "../survey.js";
import { type NextConfig, readConfig } from "./config.js";

/** A file that Next.js serves at `url`, if it exports the right thing. */
export interface FileRoute {
  file: SourceFile;
  url: string;
  role: "page" | "handler" | "api";
  base: NextConfig["base"];
}

type Served = Pick<FileRoute, "url" | "role">;

export async function nextRoutes(survey: Survey): Promise<{ routes: FileRoute[]; questions: string[] }> {
  const routes: FileRoute[] = [];
  const questions: string[] = [];
  for (const workspace of workspaces(survey)) {
    const file = survey.files(NEXT_CONFIG).find(({ path }) => path.replace(NEXT_CONFIG, "") === workspace);
    const matters = file && /\b(?:basePath|pageExtensions)\b/.test(file.text);
    const config = matters ? readConfig(file, (await survey.parser([file]))(file)) : {};
    routes.push(...routesIn(survey, workspace, config));
    if (!config.doubt) continue;
    const where = `${config.doubt.path}:${config.doubt.line}`;
    questions.push(
      survey.say(
        `Which base path is set at ${where}? It is worked out at run time, so the app's paths are listed without it.`,
        `${where} で設定されるベースパスは何ですか。実行時に決まる値のため、このアプリのパスはベースパスを付けずに載せています。`,
      ),
    );
  }
  return { routes, questions };
}

/** A page, or with a method an endpoint. The base path is cited after the route's own lines. */
export function routeFact({ url, base }: FileRoute, method: string, value: string, ...evidence: Evidence[]): FactDraft {
  const cited = [...evidence, ...(base ? [base.evidence] : [])];
  const found = method ? fact("endpoint", `${method} ${url}`, value, ...cited) : fact("page", url, value, ...cited);
  return base?.isDefault ? { ...found, confidence: "medium" } : found;
}

function routesIn(survey: Survey, workspace: string, { base, extensions }: NextConfig): FileRoute[] {
  const within = (folder: string) => survey.paths.filter((path) => path.startsWith(workspace + folder));
  const hasMdx = survey.workspacesWith("@next/mdx").concat(survey.workspacesWith("nextra")).includes(workspace);
  const endings = [...(extensions ?? ["js", "jsx", "ts", "tsx", ...(hasMdx ? ["mdx"] : [])])];
  endings.sort((a, b) => b.length - a.length);
  return (["app", "pages"] as const).flatMap((router) => {
    // Next.js reads `src/app` only if there is no `app`.
    const folder = within(`${router}/`).length > 0 ? `${router}/` : `src/${router}/`;
    return within(folder).flatMap((path) => {
      const ending = endings.find((one) => path.endsWith(`.${one}`));
      if (!ending || path.endsWith(".d.ts")) return [];
      const segments = path.slice(workspace.length + folder.length, -ending.length - 1).split("/");
      const route = router === "app" ? appRoute(segments) : pagesRoute(segments);
      const file = route && survey.repo.read(path);
      if (!route || !file) return [];
      return { ...route, url: base ? (base.path + route.url).replace(/(?<=.)\/$/, "") : route.url, file, base };
    });
  });
}

/** A monorepo may declare `next` once at its root; a `next.config` then marks each app. */
function workspaces(survey: Survey): string[] {
  const declaring = survey.workspacesWith("next");
  const configured = survey.paths
    .filter((path) => NEXT_CONFIG.test(path) && declaring.some((folder) => path.startsWith(folder)))
    .map((path) => path.replace(NEXT_CONFIG, ""));
  return [...new Set([...declaring, ...configured])];
}

const NEXT_CONFIG = /(?<=^|\/)next\.config\.[cm]?[jt]s$/;

function appRoute(segments: string[]): Served | undefined {
  const name = segments.at(-1);
  const folders = segments.slice(0, -1);
  if (name !== "page" && name !== "route") return undefined;
  // `_private` folders are not served, and `(.)photo` only intercepts a page that stands elsewhere.
  if (folders.some((folder) => /^(?:_|\(\.{1,3}\))/.test(folder))) return undefined;
  // A slot's catch-all only fills the slot on other pages.
  if (folders.some((folder) => folder.startsWith("@")) && folders.at(-1)?.includes("[...")) return undefined;
  const shown = folders.filter((folder) => !/^(?:\(.*\)$|@)/.test(folder)).map((one) => one.replace(/^%5F/i, "_"));
  return { url: urlOf(shown), role: name === "page" ? "page" : "handler" };
}

function pagesRoute(segments: string[]): Served | undefined {
  if (
    /^(?:_app|_document|_error|404|500)$/.test(segments.join("/")) ||
    /^_(?:middleware|meta)$/.test(segments.at(-1) ?? "")
  ) {
    return undefined;
  }
  const url = urlOf(segments.at(-1) === "index" ? segments.slice(0, -1) : segments);
  return { url, role: segments[0] === "api" ? "api" : "page" };
}

function urlOf(segments: string[]): string {
  return `/${segments.map((segment) => segment.replace(/^\[{1,2}(?:\.{3})?([^[\]]+)\]{1,2}$/, ":$1")).join("/")}`;
}
