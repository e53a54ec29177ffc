import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import MarkdownIt from "markdown-it";

export const PACKAGE = resolve(import.meta.dirname, "../..");

export const DOCS = readdirSync(join(PACKAGE, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name.replaceAll("\\", "/")}`)
  .sort();

export const PAGES = ["README.md", "CONTRIBUTING.md", "examples/README.md", ...DOCS];

const markdown = new MarkdownIt({ html: true });
const read = new Map();

/** What a page of the repository holds, by its path from the root. */
export function pageAt(path) {
  if (!read.has(path)) read.set(path, partsOf(readFileSync(join(PACKAGE, path), "utf8")));
  return read.get(path);
}

export function partsOf(text) {
  const blocks = markdown.parse(text, {});
  const inline = blocks.flatMap((block) => block.children ?? []);
  const headings = blocks.filter((_, i) => blocks[i - 1]?.type === "heading_open").map(slugOf);
  return {
    fences: blocks.filter(({ type }) => type === "fence"),
    spans: inline.filter(({ type }) => type === "code_inline").map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []).map(decodeURIComponent),
    anchors: headings.map((slug, i) => {
      const earlier = headings.slice(0, i).filter((other) => other === slug).length;
      return earlier === 0 ? slug : `${slug}-${earlier}`;
    }),
  };
}

/** A heading's anchor, as GitHub makes it. */
function slugOf({ children }) {
  const words = children.map(({ content }) => content).join("");
  return words
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
