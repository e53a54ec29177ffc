import { cite, type SourceFile } from "../../../repo/cite.js";
import { blank } from "../lines.js";
import type { Statement } from "./runtimes.js";

/** How people write a thing's name, and the names that its manifests give it. */
const NAMES: [written: string, keys: string][] = [
  ["node(?:\\.?js)?", "node"],
  ["python", "python"],
  ["go(?:lang)?", "go"],
  ["java|jdk", "java"],
  ["php", "php"],
  ["ruby on rails|rails", "rails"],
  ["ruby", "ruby"],
  ["react[ -]router", "react-router react-router-dom"],
  ["react(?:\\.?js)?", "react"],
  ["next(?:\\.?js)?", "next"],
  ["vue(?:\\.?js)?", "vue"],
  ["nuxt(?:\\.?js)?", "nuxt"],
  ["angular", "@angular/core"],
  ["sveltekit", "@sveltejs/kit"],
  ["svelte", "svelte"],
  ["astro", "astro"],
  ["express(?:\\.?js)?", "express"],
  ["fastify", "fastify"],
  ["hono", "hono"],
  ["nest\\.?js", "@nestjs/core"],
  ["electron", "electron"],
  ["prisma", "@prisma/client"],
  ["mongoose", "mongoose"],
  ["typescript", "typescript"],
  ["vite", "vite"],
  ["tailwind(?: ?css)?", "tailwindcss"],
  ["django", "django"],
  ["flask", "flask"],
  ["sqlalchemy", "sqlalchemy"],
  ["laravel", "laravel/framework"],
  ["spring[ -]?boot", "spring-boot-starter-parent org.springframework.boot"],
];
const MENTION = new RegExp(
  `(?<![\\w./@-])(?:${NAMES.map(([written]) => `(${written})`).join("|")})[ :|(（@]{0,6}(?:version:? |バージョン ?)?(?<sign>>=|≥|[>^~])? ?v?(?<number>\\d{1,2}(?:\\.\\d{1,3}){0,2})(?:\\.x){0,2}(?!\\w|\\.\\d|[-:]\\w|%)(?<rest>(?=(.{0,40})))`,
  "gi",
);
const AT_LEAST =
  /^[ )(,]{0,3}(?:lts ?)?(?:\+|(?:or|and|&) (?:later|higher|newer|above|greater|up|more)|以上|以降|或更|及以上|이상|ou sup|o sup|or \w+ (?:recent|version))/i;
const ONE_OF_SEVERAL = /^ ?(?:[-–~〜,/]|or|and|to|through) ?v?\d/i;
/** A line about the past, the future or someone else's project. */
const NOT_NOW =
  /migrat|upgrad|legacy|previous|formerly|originally|deprecat|\bdrop|\bold(?:er)?\b|\bnot\b|n't|no longer|\btodo\b|\bplan|roadmap|changelog|release notes|history|\bwill\b|\[ \]|compatib|tested|\bif\b|\bbranch|\bsince\b|\bbefore\b|移行|以前|予定|非対応|履歴|→/i;

/** The versions that a README gives in prose, tables and badges. */
export function mentions(file: SourceFile): (Omit<Statement, "kind" | "key"> & { keys: string[] })[] {
  const prose = blank(
    file.text,
    /^[ \t]{0,8}```[\s\S]*?(?:^[ \t]{0,8}```|$(?![\s\S]))|<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm,
  );
  let asideBelow = Infinity;
  return prose.split("\n").flatMap((whole, index) => {
    const text = plain(whole.slice(0, 2000));
    const level = /^#{1,6}(?= )/.exec(whole)?.[0].length;
    if (level && level <= asideBelow) asideBelow = level > 1 && NOT_NOW.test(text) ? level : Infinity;
    if (asideBelow < Infinity || NOT_NOW.test(text)) return [];
    return [...text.matchAll(MENTION)].flatMap((match) => {
      const { sign, number = "" } = match.groups ?? {};
      const keys = NAMES.find((_, i) => match[i + 1])?.[1].split(" ") ?? [];
      const rest = match.at(-1) ?? "";
      // "Next", "go" and "express" are everyday words too, and V8 is no version of Node.
      const isWord = /^(?:next|go|express|node)\b(?!\.)/i.test(match[0]) && /^ (?:[a-z]+s|more)\b/.test(rest);
      if (
        isWord ||
        /^node.*V8$/i.test(match[0]) ||
        ONE_OF_SEVERAL.test(rest) ||
        (keys[0] === "go" && !number.startsWith("1."))
      )
        return [];
      const isFloor = /[>≥]/.test(sign ?? "") || AT_LEAST.test(rest) || /at least|minimum|\bmin\b|最低/i.test(text);
      return { keys, value: isFloor ? `>=${number}` : number, evidence: cite(file, index + 1, number) };
    });
  });
}

/** A line as it reads: a badge by its label and message, and no addresses or emphasis. */
function plain(line: string): string {
  return line
    .replace(/https?:\/\/[^\s)"'>]{0,200}?\/badge\/([^\s)"?]{1,200})[^\s)"]*/g, (_, badge: string) => {
      const words = badge.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
      return `; ${words
        .replace(/%E2%89%A5/gi, ">=")
        .replace(/-[^-]*$/, "")
        .replace(/[-_]/g, " ")};`;
    })
    .replace(/\]\(https?:[^\s)]*\)|https?:[^\s)"]*|[*`[\]]/g, "");
}
