import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { bag, force, is, native, UNKNOWN, type Value } from "../trace/values.js";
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

export function nodePackage(specifier: string, workspace: string): Value {
  const name = specifier.replace(/^node:/, "");
  if (name === "url") return standIn({ URL: url, fileURLToPath: native(([one]) => pathOfUrl(force(one))) }, UNKNOWN);
  if (name === "desm") return standIn({ join: besideFile, dirname }, UNKNOWN, dirname.call);
  if (name !== "path" && name !== "path/posix") return undefined;
  const resolve = ofTexts((parts) => {
    const last = parts.findLastIndex((part) => part.startsWith(ROOT) || part.startsWith("/"));
    return posix.join(...(last < 0 ? [ROOT, workspace, ...parts] : parts.slice(last)));
  });
  const members = { join: ofTexts((parts) => posix.join(...parts)), resolve, dirname };
  return standIn({ ...members, posix: standIn(members, UNKNOWN) }, UNKNOWN);
}

const MAX_PATH = 2000;

function ofTexts(work: (parts: string[]) => string) {
  return native((args) => {
    const parts = textsOf(args);
    return parts?.length && parts.join("").length <= MAX_PATH ? work(parts) : UNKNOWN;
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
