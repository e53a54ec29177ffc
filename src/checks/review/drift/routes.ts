const PATH = String.raw`\/[\w:{<[$*][\w\-./:{}<>[\]$*]{0,200}`;
const ENDPOINT = new RegExp(
  String.raw`\b(GET|POST|PUT|PATCH|DELETE)(?: (?:requests?|calls?)(?: is (?:made|sent))?)?(?: to| at| on)?(?: the)?:? ["'“]?(${PATH})|(?<![\w./:}>\]-])(?=\/api\/)(${PATH})`,
  "g",
);
const BARE_PATH = new RegExp(String.raw`(?<![\w./:<>}*~)\]-])${PATH}`, "g");
const OPENS =
  /\b(?:(?:navigat|redirect|go|brows|return)\w{0,4}(?: \w{1,12}){0,2} to|(?:taken|sent|links?) to|(?:visit|open|access)\w{0,3}|(?:am|is|are|lands?) on|(?:page|screen|route|url)(?: at)?)(?: the)?:? ["'“(]?$|(?:画面|ページ) ?[(「]?$/i;
const IS_PAGE = /^["'”)」]? ?(?:(?:page|screen|route)\b|画面|ページ|[にへ](?:遷移|リダイレクト|アクセス|移動)|を開)/i;
const FILE = /\.\w{1,5}$|^\/(?:etc|usr|var|tmp|opt|dev|bin|path)\//;

/** The endpoints that a text names: `POST /orders`, or any path under `/api/`. `/admin/*` is a pattern. */
export function endpointsIn(text: string): { method: string | undefined; path: string }[] {
  if (!text.includes("/")) return [];
  return [...text.matchAll(ENDPOINT)]
    .map(([, method, path, alone]) => ({ method, path: trimmed(path ?? alone ?? "") }))
    .filter(({ path }) => !FILE.test(path) && !/\/\*{1,2}$/.test(path));
}

/** The paths that a text calls pages, or has somebody open. */
export function pagesIn(text: string): string[] {
  if (!text.includes("/")) return [];
  return [...text.matchAll(BARE_PATH)].flatMap(({ 0: found, index }) => {
    const path = trimmed(found);
    const [before, after] = [text.slice(Math.max(0, index - 60), index), text.slice(index + path.length)];
    const isPage = (OPENS.test(before) && !/\b(?:GET|POST|PUT|PATCH|DELETE)\b/.test(before)) || IS_PAGE.test(after);
    return isPage && !/^\S? (?:endpoint|API)\b/i.test(after) && !FILE.test(path) && !/^\/api\b|\*/.test(found)
      ? [path]
      : [];
  });
}

function trimmed(path: string): string {
  return path.replace(/[.:/]{1,5}$|(?<=\w)\*$/, "");
}
