import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { MAX_TEXT } from "../budget.js";
import { SCRIPT } from "../syntax/languages.js";
import { bag, FOREIGN, force, is, native, UNKNOWN, type Value } from "../trace/values.js";
import { standIn, textsOf } from "./values.js";

/** What Node.js gives to code that works out where its own files are. */

/** Stands for the project's folder in a traced file name. */
const ROOT = "<root>";

/** The folder of the project that a traced file name means, with a closing slash, or "" for the root. */
export function folderNamed(value: Value): string | undefined {
  if (typeof value !== "string") return undefined;
  const path = posix.normalize(`${value}/`);
  return path.startsWith(`${ROOT}/`) ? path.slice(ROOT.length + 1) : undefined;
}

/** `workspace` is the folder that the app is taken to be started in. */
export function nodeGlobal(name: string, file: SourceFile, workspace: string, env: Value): Value {
  const filename = `${ROOT}/${file.path}`;
  const dirname = posix.dirname(filename);
  switch (name) {
    case "__filename":
      return filename;
    case "__dirname":
      return dirname;
    case "import.meta":
      return standIn({ url: filename, filename, dirname, env }, UNKNOWN);
    case "process":
    case "Bun":
      return standIn({ env, cwd: native(() => `${ROOT}/${workspace}`) }, UNKNOWN);
    case "URL":
      return url;
    default:
      return undefined;
  }
}

export function nodePackage(name: string, workspace: string): Value {
  if (name === "url") return standIn({ URL: url, fileURLToPath: native(([one]) => pathOfUrl(force(one))) }, UNKNOWN);
  if (name === "desm") return standIn({ join: besideFile, dirname }, UNKNOWN, dirname.call);
  if (name !== "path" && name !== "path/posix") return undefined;
  const resolve = ofTexts((parts) => {
    const last = parts.findLastIndex((part) => part.startsWith(ROOT) || part.startsWith("/"));
    return posix.join(...(last < 0 ? [ROOT, workspace, ...parts] : parts.slice(last)));
  });
  const members = {
    join: ofTexts((parts) => posix.join(...parts)),
    basename: ofTexts(([path = "", ending]) => posix.basename(path, ending)),
    extname: ofTexts(([path = ""]) => posix.extname(path)),
    parse: ofTexts(([path = ""]) => bag(Object.entries(posix.parse(path)))),
    resolve,
    dirname,
  };
  return standIn({ ...members, posix: standIn(members, UNKNOWN) }, UNKNOWN);
}

/** `fs`, for code that loads every script of a folder. `paths` are the product's files. */
export function fileSystem(paths: readonly string[], workspace: string): Value {
  const list = native(([given, options]) => {
    const name = force(given);
    const folder = folderNamed(name) ?? (typeof name === "string" ? folderNamed(`${ROOT}/${workspace}${name}`) : name);
    if (typeof folder !== "string" || options !== undefined) return UNKNOWN;
    const names = paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length));
    return names.filter((one) => SCRIPT.test(one) && !one.includes("/"));
  });
  return standIn({ readdirSync: list }, FOREIGN);
}

/** What `require` was given, as an import relative to the file. */
export function specifierOf(name: string, file: SourceFile): string {
  if (!name.startsWith(`${ROOT}/`)) return name;
  return `./${posix.relative(`/${ROOT}/${posix.dirname(file.path)}`, `/${name}`)}`;
}

function ofTexts(work: (parts: string[]) => Value) {
  return native((args) => {
    const parts = textsOf(args);
    return parts?.length && parts.join("").length <= MAX_TEXT ? work(parts) : UNKNOWN;
  });
}

const dirname = ofTexts(([path = ""]) => posix.dirname(path));
const besideFile = ofTexts(([file = "", ...parts]) => posix.join(posix.dirname(file), ...parts));

const url = native(([path, base], site) =>
  folderNamed(force(base)) === undefined ? UNKNOWN : bag([["pathname", besideFile.call?.([base, path], site)]]),
);

function pathOfUrl(value: Value): Value {
  return is(value, "bag") ? value.props.get("pathname") : value;
}
