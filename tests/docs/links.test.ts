import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { describe, expect, test } from "vitest";
import { DOCS, PACKAGE, PAGES, pageAt, partsOf } from "./pages.js";

/** In its exact letter case, which GitHub needs and some disks do not. */
function exists(path) {
  const whole = join(PACKAGE, path);
  return existsSync(whole) && readdirSync(dirname(whole)).includes(basename(whole));
}

const isRelative = (link) => !/^[a-z]+:/.test(link);
const targetOf = (page, link) => (link.startsWith("#") ? page : posix.join(posix.dirname(page), link.split("#")[0]));

function brokenLinks(page, links) {
  return links.filter(isRelative).filter((link) => {
    const [target, anchor] = [targetOf(page, link), link.split("#")[1]];
    if (target.startsWith("..") || !exists(target)) return true;
    return anchor !== undefined && target.endsWith(".md") && !pageAt(target).anchors.includes(anchor);
  });
}

describe("the manual's links", () => {
  test("each lead to a file, and to a heading in it", () => {
    const broken = PAGES.flatMap((page) => brokenLinks(page, pageAt(page).links).map((link) => `${page}: ${link}`));
    expect(broken).toEqual([]);
  });

  test("are told from broken ones", () => {
    const { links } = partsOf(
      "[a](gate.md#the-gate) [b](gate.md#a-gate) [c](#nowhere) [d](Gate.md) ![e](lost.png) [f](https://example.com/x)",
    );
    expect(brokenLinks("docs/ci.md", links)).toEqual(["gate.md#a-gate", "#nowhere", "Gate.md", "lost.png"]);
  });

  test("reach every page of docs/ from the README", () => {
    const linked = pageAt("README.md").links.map((link) => targetOf("README.md", link));
    expect(DOCS.filter((page) => !linked.includes(page))).toEqual([]);
  });
});

test.each(["docs/specification.md", "CONTRIBUTING.md"])("every path that %s names exists", (page) => {
  // A word in capitals stands for a name of the reader's own, so the path is checked up to there.
  const paths = pageAt(page)
    .spans.filter((span) => /^(?:src|tests|docs|agents|prompts|schemas|scripts|vscode|bench|\.ci)\/\S*$/.test(span))
    .map((path) => path.replace(/\/[^/]*[A-Z]{4}.*/, ""));
  expect(paths.length).toBeGreaterThan(20);
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});
