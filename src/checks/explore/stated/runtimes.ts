import type { Evidence } from "../../../reduce/shapes.js";
import { rangeOf } from "../../../reduce/versions.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";

/** A place that says which version of something the project uses. */
export interface Statement {
  readonly kind: string;
  readonly key: string;
  readonly value: string;
  readonly evidence: Evidence;
}

export const DOCKERFILE =
  /(?:^|\/)(?:(?:Docker|Container)file(?:[.-](?!dockerignore|md$)[\w-]+)?|[\w.-]+\.[dD]ockerfile)$/;

/** By the names that version managers and images give them. */
const RUNTIMES = new Map(
  Object.entries({
    node: "node nodejs nvmrc",
    python: "python",
    ruby: "ruby",
    go: "go golang",
    java: "java openjdk eclipse-temurin amazoncorretto",
    php: "php",
    rust: "rust",
    bun: "bun",
    deno: "deno",
  }).flatMap(([runtime, names]) => names.split(" ").map((name) => [name, runtime] as const)),
);
const NODE_LTS = [
  "argon",
  "boron",
  "carbon",
  "dubnium",
  "erbium",
  "fermium",
  "gallium",
  "hydrogen",
  "iron",
  "jod",
  "krypton",
];

function stated(name: string, given: string, file: SourceFile, index: number): Statement[] {
  const key = RUNTIMES.get(name.toLowerCase());
  const lts = key === "node" ? NODE_LTS.indexOf(/^(?:lts\/)?([a-z]*)/.exec(given.toLowerCase())?.[1] ?? "") : -1;
  const number = /^(?:v|(?:ruby|python|temurin|openjdk|corretto|zulu)-)?(\d+(?:\.\d+){0,2})(?![\d.]*t)/.exec(
    given,
  )?.[1];
  const value = lts >= 0 ? String(4 + 2 * lts) : number;
  return key && value && rangeOf(value) ? [{ kind: "runtime", key, value, evidence: cite(file, index + 1) }] : [];
}

/** What the files of version managers pin. An alias such as `lts/*` pins nothing. */
export function pinned(survey: Survey): Statement[] {
  return survey.files(/(?:^|\/)\.(?:nvmrc|[a-z]+-version|tool-versions)$/).flatMap((file) => {
    const tool = /\.(nvmrc|[a-z]+(?=-version$))[^/]*$/.exec(file.path)?.[1];
    const all = file.lines.flatMap((text, index) => {
      const [name = "", version = ""] = [...(tool ? [tool] : []), ...text.trim().split(/\s+/)];
      return stated(name, version, file, index);
    });
    return tool ? all.slice(0, 1) : all;
  });
}

/** The runtimes of each Dockerfile's base images, with the defaults of its `ARG`s filled in. */
export function imaged(survey: Survey): Statement[] {
  return survey.files(DOCKERFILE).flatMap((file) => {
    const defaults = new Map<string, string>();
    return file.lines.flatMap((text, index) => {
      const [, name, value = ""] = /^\s{0,9}ARG\s+(\w+)=["']?([^\s"']*)/i.exec(text) ?? [];
      if (name) defaults.set(name, value);
      const image = /^\s{0,9}FROM\s+(?:--\S+\s+)?(\S{1,300})/i
        .exec(text)?.[1]
        ?.replace(/\$\{?(\w+)(?::-([^}]*))?\}?/g, (_, variable, fallback) => defaults.get(variable) ?? fallback ?? "?");
      const [, base = "", tag = ""] =
        /^(?:.*library\/|docker\.io\/|oven\/|denoland\/)?([\w-]+):(.+)/.exec(image ?? "") ?? [];
      return stated(base, tag, file, index);
    });
  });
}
