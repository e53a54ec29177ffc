import { cite } from "../../../repo/cite.js";
import { fact } from "../facts.js";
import type { Contents, Ecosystem } from "./manifest.js";

const DECLARATION = /^(gem|ruby)[ (]{1,4}["']([^"'#]{1,200})["']((?:, {0,40}["'][^"']{1,50}["']){0,4})/;

export const gemfile: Ecosystem = {
  name: "bundler",
  path: /(?:^|\/)Gemfile$/,
  frameworks: "rails sinatra hanami grape roda jekyll activerecord sequel mongoid",
  read(file) {
    const contents: Contents = { dependencies: [], facts: [] };
    for (const [index, text] of file.lines.entries()) {
      const [, verb, name = "", versions = ""] = DECLARATION.exec(text.trim()) ?? [];
      const version = [...versions.matchAll(/["']([^"']+)["']/g)].map(([, one]) => one).join(", ");
      if (verb === "gem") contents.dependencies.push({ name, version, line: index + 1 });
      if (verb === "ruby") contents.facts.push(fact("runtime", "ruby", name, cite(file, index + 1)));
    }
    return contents;
  },
};
