import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { EXIT } from "../../src/errors.js";
import { bookshop } from "../support/cli.js";
import { cleanEnvironment, commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";
import { abridged, commandLines, parse, wordsOf } from "./command-lines.js";
import { PAGES, pageAt, partsOf } from "./pages.js";

const SERVERS = ["start", "restart", "stop", "worker", "mcp"];
/** These go on with a run that a model began, or wait for a person. */
const REPLIES = ["answer", "approve", "reject", "resume"];
/** This story is one that a model wrote. */
const AFTER_A_MODEL = ["why US-008"];

/** The others need a model, a queue or a daemon, and are only parsed. Parsing is all that `--help` does. */
function canRun({ args }) {
  const { name, flags } = parse(args);
  if (["help", ...SERVERS, ...REPLIES].includes(name) || AFTER_A_MODEL.includes(args.join(" "))) return false;
  return !flags.queue && (!flags.model || flags.dryRun === true);
}

/** What a page takes for granted, beyond a project with code and requirements. */
const ASSUMED = {
  "docs/ci.md"(root) {
    const git = (...args) => execFileSync("git", args, { cwd: root, env: { PATH: process.env.PATH, HOME: project() } });
    git("init", "--quiet", "--initial-branch=main");
    git("add", ".");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=First");
    git("update-ref", "refs/remotes/origin/main", "HEAD");
  },
  "docs/runs.md": (root) => commandsIn(root)("run"),
};

describe("the manual's commands", () => {
  const pages = PAGES.map((page) => [page, commandLines(pageAt(page))]).filter(([, lines]) => lines.length > 0);

  test.each(pages)("in %s parse, and those that can run do so and print what is shown", async (page, lines) => {
    for (const { args } of lines) expect(() => parse(args), args.join(" ")).not.toThrow();
    const runnable = lines.filter(canRun);
    if (runnable.length === 0) return;
    const root = bookshop();
    const cli = commandsIn(root);
    cleanEnvironment();
    await ASSUMED[page]?.(root);
    for (const { args, shown } of runnable) {
      // The project stands for whichever folder the command names with `-C`.
      const { code, stdout, stderr } = await cli(...args, "-C", root);
      const output = stderr + stdout;
      const what = `animaworks ${args.join(" ")}\n${output}`;
      // The example's stories have faults, so the gate may reject.
      expect([EXIT.ok, EXIT.rejected], what).toContain(code);
      if (shown.length > 0) expect(abridged(output, shown), what).toEqual(shown);
    }
  });

  test("include the README's run, with its output", () => {
    const run = commandLines(pageAt("README.md")).find(({ shown }) => shown.length > 0);
    expect(canRun(run)).toBe(true);
    expect(run.shown.join("\n")).toContain("REJECT");
  });

  test("name only real commands and flags in running text", () => {
    const spans = new Set(
      PAGES.flatMap((page) => pageAt(page).spans.filter((span) => /^animaworks [a-z-]/.test(span))),
    );
    // In a sentence, arguments may be left out or be placeholders.
    const wrong = [...spans].filter((span) => {
      try {
        parse(wordsOf(span.replace(/[[\]]/g, "")).slice(1));
        return false;
      } catch ({ code }) {
        return /unknown|excess/.test(code);
      }
    });
    expect(spans.size).toBeGreaterThan(20);
    expect(wrong).toEqual([]);
  });
});

describe("reading a page's commands", () => {
  test("takes words as a shell does, and output only after a prompt", () => {
    const page = partsOf(
      [
        "```sh\ncd x && A=1 npx animaworks ask \"a # b\" \\\n --to 'c d' | less # why\n```",
        "```console\n$ animaworks org\nlead\n$ ls\nREADME.md\n```",
        "```yaml\nanimaworks run\n```",
      ].join("\n"),
    );
    expect(commandLines(page)).toEqual([
      { args: ["ask", "a # b", "--to", "c d"], shown: [] },
      { args: ["org"], shown: ["lead"] },
    ]);
  });

  test.each(["reveiw", "review --sinse main", "org route lead"])("refuses `%s`", (typed) => {
    expect(() => parse(wordsOf(typed))).toThrow();
  });

  test("lets `…` stand for lines that are left out, and for nothing else", () => {
    expect(abridged("a\nb\nc\nd\n", ["a", "…", "d"])).toEqual(["a", "…", "d"]);
    expect(abridged("a\nb\nc\nd\n", ["a", "…", "e"])).not.toEqual(["a", "…", "e"]);
    expect(abridged("a\nb\n", ["a"])).not.toEqual(["a"]);
  });
});
