import { linguistMarks } from "./attributes.js";
import { digestOf } from "./digests.js";
import { languageOf } from "./languages.js";
import { folderOf } from "./paths.js";
import type { Repo, Skipped } from "./repo.js";

// A shop has vendors and a CI tool has builds: below these folders, an ordinary word is the product's own.
const FEATURES = /(?:^|\/)(?:app|pages|routes|api|modules|features|controllers|components|java|kotlin)\//i;
const SOURCES = new RegExp(`${FEATURES.source}|(?:^|/)(?:src|lib|internal|pkg|models?|routers?)/`, "i");
/** Below these, a folder is a package or a namespace of the product, whatever it is called. */
const PACKAGES = /(?:^|\/)(?:src\/main\/(?:java|kotlin|scala)|app\/(?:controllers|models|views|Http|Models))\//;
const ROUTE_FILE = /^(?:(?:page|route)\.[jt]sx?|\+(?:page|server)\..+)$/;

interface Place {
  readonly repo: Repo;
  /** The path down to the folder, and the folder's own, each with a closing slash. */
  readonly above: string;
  readonly folder: string;
  /** The file that is being judged is a page or an endpoint by its place. */
  readonly isRoute: boolean;
}

const inSources = ({ above }: Place) => SOURCES.test(above);
const under = (end: RegExp) => (place: Place) => !end.test(place.above);

const FOLDERS: { reason: string; name: RegExp; unless?: (place: Place) => boolean }[] = [
  {
    reason: "tests",
    name: /^(?:__(?:tests?|mocks|fixtures|snapshots)__|testdata|\.storybook|.+\.(?:unit|integration|functional)?tests?)$/,
  },
  {
    reason: "tests",
    name: /^(?:tests?|e2e|cypress|(?:e2e|unit|integration|functional|acceptance)[-_]tests?)$/,
    unless: ({ above, isRoute }) => isRoute && FEATURES.test(above),
  },
  { reason: "tests", name: /^(?:spec|fixtures?|mocks?)$/, unless: ({ above }) => FEATURES.test(above) },
  {
    reason: "tests",
    name: /^(?:(?:android|integration|functional|common|jvm|int)test|testfixtures)$/,
    unless: under(/(?:^|\/)src\/$/),
  },
  {
    reason: "tooling",
    name: /^\.(?:claude|cursor|codex|gemini|agents?|kiro|specify|windsurf|roo|opencode|bmad.*|mvn|idea)$|^_bmad$/,
  },
  { reason: "examples", name: /^_?(?:examples?|samples?|demos?)$/, unless: inSources },
  { reason: "vendored", name: /^(?:third[-_]?party|bower_components|site-packages|venv|\.(?:yarn|tox|nox|eggs))$/ },
  {
    reason: "vendored",
    name: /^(?:_?vendors?|vendored)$/,
    // Composer and Go leave their own mark, wherever the project lies.
    unless: ({ repo, above, folder }) =>
      FEATURES.test(above) && !["autoload.php", "modules.txt"].some((mark) => repo.has(folder + mark)),
  },
  { reason: "vendored", name: /^lib$/, unless: under(/(?:^|\/)wwwroot\/$/) },
  {
    reason: "generated",
    name: /^(?:generated|__generated__|htmlcov|.+\.egg-info|\.(?:next|nuxt|vite|output|svelte-kit|turbo|contentlayer|gradle))$/,
  },
  { reason: "generated", name: /^(?:dist|build|out|target|coverage|staticfiles)$/, unless: inSources },
  { reason: "generated", name: /^(?:debug|release)$/, unless: under(/(?:^|\/)(?:bin|obj)\/$/) },
  { reason: "generated", name: /^cache$/, unless: under(/(?:^|\/)(?:bootstrap|var|tmp)\/$/) },
  { reason: "generated", name: /^framework$/, unless: under(/(?:^|\/)storage\/$/) },
];

const NAMES: { reason: string; name: RegExp; unless?: RegExp }[] = [
  {
    reason: "tests",
    name: /\.(?:test|(?:e2e-)?spec|cy|stories)\.[cm]?[jt]sx?$|_(?:test|spec)\.(?:go|py|rb|exs)$|^(?:test_.*|tests|conftest)\.py$/,
    unless: /(?:^|\/)(?:app\/models|routers|routes|endpoints|views)\/[^/]+\.(?:rb|py)$(?<!\/test_[^/]+)/,
  },
  // A clinic's LabTest is an entity.
  {
    reason: "tests",
    name: /\wTests?\.(?:java|kt|php|cs)$/,
    unless: /(?:^|\/)(?:src\/main|app|Models|Entit(?:y|ies))\//,
  },
  { reason: "minified", name: /[.-]min\.(?:[cm]?js|css)$|\.bundle\.js$/ },
  {
    reason: "generated",
    name: /\.(?:gen|generated|pb|g|Designer)\.\w+$|_pb2(?:_grpc)?\.py$|\.(?:js|css)\.map$|^\.pnp\.|^_ide_helper/,
  },
];

/** Rails writes it and marks it so, yet nothing else names the columns. */
const SCHEMA = /(?:^|\/)db\/(?:\w*schema\.rb|\w*structure\.sql)$/;

/** Says why a file is no part of the product, naming its folder if the whole of that is left out. */
export function leftOutOf(repo: Repo): (path: string) => Skipped | undefined {
  const marksOf = linguistMarks(repo);
  const home = loneDemo(repo);
  const known = new Map<string, Skipped | undefined>();

  function byFolder(folder: string, isRoute: boolean): Skipped | undefined {
    if (folder === "" || folder === home) return undefined;
    const key = isRoute ? `/${folder}` : folder;
    if (known.has(key)) return known.get(key);
    const above = folderOf(folder);
    const out = byFolder(above, isRoute) ?? byOwnName({ repo, above, folder, isRoute });
    known.set(key, out);
    return out;
  }

  return (path) => {
    const folder = folderOf(path);
    const name = path.slice(folder.length);
    const inFolder = byFolder(folder, ROUTE_FILE.test(name) || /(?:^|\/)pages\//.test(folder));
    if (!inFolder && SCHEMA.test(path)) return undefined;
    const marks: Partial<Record<string, boolean>> = marksOf(path);
    const stands = (reason: string | undefined) => (reason && marks[reason] !== false ? reason : undefined);
    if (stands(inFolder?.reason)) return inFolder;
    const reason =
      ["vendored", "generated"].find((mark) => marks[mark]) ??
      stands(NAMES.find((one) => one.name.test(name) && !one.unless?.test(path))?.reason) ??
      stands(languageOf(path) && digestOf(repo, path).madeBy);
    return reason ? { path, reason } : undefined;
  };
}

function byOwnName(place: Place): Skipped | undefined {
  const { above, folder } = place;
  const own = folder.slice(above.length, -1).toLowerCase();
  const match = FOLDERS.find(({ name, unless }) => name.test(own) && !unless?.(place));
  if (!match || (match.reason !== "generated" && PACKAGES.test(above))) return undefined;
  return { path: folder.slice(0, -1), reason: match.reason };
}

/** Project generators call their folder `demo`. If it holds all the code, it is an example of nothing. */
function loneDemo({ files }: Repo): string | undefined {
  const home = /^(?:demo|example|sample)\//i.exec(
    files.find((path) => path.includes("/") && languageOf(path)) ?? "",
  )?.[0];
  return home && files.every((path) => path.startsWith(home) || !path.includes("/") || !languageOf(path))
    ? home
    : undefined;
}
