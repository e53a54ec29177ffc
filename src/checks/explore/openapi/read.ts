import { posix } from "node:path";
import { InputError } from "../../../errors.js";
import type { Evidence } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { isRecord } from "../../../text/values.js";
import { parseData } from "../../../text/yaml.js";
import { lineFinder } from "../lines.js";
import type { Survey } from "../survey.js";

export interface Operation {
  readonly method: string;
  readonly path: string;
  readonly evidence: Evidence;
}

export interface Document {
  /** The path of each server, or the `basePath`. */
  readonly bases: string[];
  readonly operations: Operation[];
  /** Where its list of paths starts. */
  readonly evidence: Evidence;
}

const METHODS = ["get", "put", "post", "delete", "patch", "options", "head"];
const TOP_METHOD = new RegExp(`^(?:${METHODS.join("|")})(?=:)`, "gm");
const RETIRED = /(?:^|\/)[._]?(?:archived?|legacy|deprecated)\//;
const HEADER = /(?:^|[{,])[ \t]{0,8}["']?(?:openapi|swagger)["']?[ \t]?:[ \t]{0,8}["']?[23]\./m;

/** The OpenAPI 3 and Swagger 2 documents. Only a file whose path hints at one is opened. */
export function documents({ paths, repo }: Survey): Document[] {
  // `spec/` is otherwise a folder of tests.
  const candidates = new Set([...paths, ...repo.files.filter((path) => /^spec\/[^/]+$/.test(path))]);
  return [...candidates].flatMap((path) => {
    const isLikely =
      /\.(?:ya?ml|json)$/i.test(path) && /api|swagger|oas|spec|schema|contract|docs?\/|^[^/]+$/i.test(path);
    const file = isLikely && !RETIRED.test(path) ? repo.read(path) : undefined;
    const data = file && HEADER.test(file.text) ? dataOf(file, repo) : undefined;
    return file && isRecord(data) && isRecord(data.paths) && (data.openapi || data.swagger)
      ? { bases: basesOf(data), ...operationsOf(file, data, data.paths, repo) }
      : [];
  });
}

function dataOf(file: SourceFile, repo: Repo): unknown {
  try {
    return parseData(file.text, file.path)[0];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return repo.skip(file.path, `broken OpenAPI document: ${error.message}`);
  }
}

function basesOf({ basePath, servers }: Record<string, unknown>): string[] {
  const urls = (Array.isArray(servers) ? servers : []).filter(isRecord).map(({ url, variables }) =>
    String(url ?? "").replace(/\{(\w{1,100})\}/g, (whole, name) => {
      const variable = isRecord(variables) ? variables[name] : undefined;
      return isRecord(variable) ? String(variable.default ?? whole) : whole;
    }),
  );
  return typeof basePath === "string" ? [basePath] : urls.map((url) => url.replace(/^(?:[^/]*\/\/)?[^/]*/, ""));
}

function operationsOf(file: SourceFile, data: unknown, paths: Record<string, unknown>, repo: Repo) {
  const lineAt = lineFinder(file.text);
  const keys = [...file.text.matchAll(/(?<![^\s{,])["']?(\/[^\s"']{0,500}?|[a-z]{3,7})["']? ?:(?=[\s{])/g)];
  const start = Math.max(
    0,
    keys.findIndex(([, key]) => key === "paths"),
  );
  const places = new Map(
    [...keys.entries()]
      .slice(start)
      .map(([index, [, key]]) => [key, index] as const)
      .reverse(),
  );
  const citeKey = (index: number) => cite(file, lineAt(keys[index]?.index ?? 0), keys[index]?.[0]);
  const operations = Object.entries(paths).flatMap(([path, given]) => {
    const item = isRecord(given) && typeof given.$ref === "string" ? referred(given.$ref, file, data, repo) : given;
    if (!path.startsWith("/") || !isRecord(item)) return [];
    const evidence = citeKey(places.get(path) ?? start);
    return METHODS.filter((method) => method in item && !isSocket(item[method])).map((method) => ({
      method: method.toUpperCase(),
      path,
      evidence,
    }));
  });
  return { operations, evidence: citeKey(start) };
}

/** OpenAPI has no word for a WebSocket, so people list its handshake. */
function isSocket(operation: unknown): boolean {
  return isRecord(operation) && isRecord(operation.responses) && "101" in operation.responses;
}

function referred(reference: string, file: SourceFile, own: unknown, repo: Repo): unknown {
  const [path = "", pointer = ""] = reference.split("#");
  const other = repo.read(posix.join(posix.dirname(file.path), path));
  const steps = pointer.split("/").filter(Boolean);
  // A split document has hundreds of such files, and parsing them would be most of the run.
  const methods = other && steps.length === 0 && !/\b101\b/.test(other.text) ? other.text.match(TOP_METHOD) : null;
  if (methods) return Object.fromEntries(methods.map((method) => [method, {}]));
  return steps
    .map((step) => step.replaceAll("~1", "/").replace(/%7B/gi, "{").replace(/%7D/gi, "}"))
    .reduce(
      (value, key) => (isRecord(value) ? value[key] : undefined),
      path === "" ? own : other && dataOf(other, repo),
    );
}
