import { posix } from "node:path";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { fact } from "../facts.js";
import { blankComments } from "../lines.js";
import type { Contents, Ecosystem } from "./manifest.js";
import { JVM_FRAMEWORKS } from "./maven.js";
import { Toml } from "./toml.js";

const USE =
  /^(?:\w{0,30}(?:[iI]mplementation|[aA]pi|Only|[aA]nnotationProcessor|[cC]ompile|[rR]untime)|kapt|ksp|classpath)[ (]{1,4}(?:(?:enforcedP|p)latform\()?(.*)/;
const COORDINATES = /^["'][\w.-]{1,200}:([\w.-]{1,200})(?::([^"']{1,100}))?["']/;
const BY_NAME = /\bname ?[:=] ?["']([\w.-]{1,200})["'](?:, ?version ?[:=] ?["']([^"']{1,100})["'])?/;
const PLUGIN = /^(id|kotlin)[ (]{1,4}["']([\w.-]{1,200})["']\)?(?: version[ (]["']([^"']{1,100})["'])?/;
const JAVA =
  /(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility ?=? ?(?:JavaVersion\.VERSION_|["'])?)(\d{1,2}(?:[._]\d{1,2})?)/;
const VARIABLE = /^[ \t]{0,20}(?:val |def |ext\.|set\(["'])?([\w.]{1,60})(?:["'],| ?=) ?["']?(\d[\w.-]{0,40})/gm;

export const gradle: Ecosystem = {
  name: "gradle",
  path: /(?:^|\/)build\.gradle(?:\.kts)?$|\.versions\.toml$/,
  frameworks: `${JVM_FRAMEWORKS} org.springframework.boot io.quarkus io.micronaut.application com.android.application`,
  read: (file, repo) => (file.path.endsWith(".toml") ? readCatalog(file) : readBuild(file, repo)),
};

function readBuild(file: SourceFile, repo: Repo): Contents {
  const text = blankComments(file.text);
  const settings = [".", posix.dirname(file.path)].map((at) => repo.read(posix.join(at, "gradle.properties"))?.text);
  const variables = new Map(
    [...[...settings, text].join("\n").matchAll(VARIABLE)].map(([, name, value]) => [name, value]),
  );
  const expand = (version = "") =>
    version.replace(/\$\{?([\w.]{1,60})\}?/g, (whole, name) => variables.get(name) ?? whole);
  const contents: Contents = { dependencies: [], facts: [] };
  for (const [index, row] of text.split("\n").entries()) {
    const line = index + 1;
    const statement = row.trim().replace(/^(?:dependencies|plugins) ?\{ ?/, "");
    const used = USE.exec(statement)?.[1] ?? "";
    const [, name, version] = COORDINATES.exec(used) ?? BY_NAME.exec(used) ?? [];
    if (name) contents.dependencies.push({ name, version: expand(version), line });
    const [, verb, id = "", release] = PLUGIN.exec(statement) ?? [];
    const plugin = verb === "kotlin" ? `org.jetbrains.kotlin.${id}` : id;
    // A plugin without a dot is part of Gradle itself.
    if (plugin.includes(".")) contents.dependencies.push({ name: plugin, version: expand(release), line });
    const java = JAVA.exec(row)?.[1];
    if (java) contents.facts.push(fact("runtime", "java", java.replace("_", "."), cite(file, line)));
  }
  return contents;
}

function readCatalog(file: SourceFile): Contents {
  const toml = new Toml(file);
  const text = (...path: string[]) => [toml.at(...path)].find((value) => typeof value === "string");
  const dependencies = ["libraries", "plugins"].flatMap((table) =>
    toml.dependencies(table).flatMap(({ name: alias, line }) => {
      const of = (...path: string[]) => text(table, alias, ...path);
      const parts = (of() ?? of("module") ?? of("id") ?? `:${of("name") ?? ""}`).split(":");
      const [name, inline] = table === "plugins" ? parts : parts.slice(1);
      const version = inline ?? of("version") ?? text("versions", of("version", "ref") ?? "") ?? "";
      return name ? { name, version, line } : [];
    }),
  );
  return { dependencies, facts: [] };
}
