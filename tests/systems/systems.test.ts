/** What Windows and macOS do otherwise, as far as it can be staged on any system. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, symlinkSync, utimesSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { stopDaemon } from "../../src/daemon/control.js";
import { renamePatiently, syncFolder } from "../../src/log/atomic.js";
import { holderOf } from "../../src/log/lock.js";
import { newOwner } from "../../src/log/owner.js";
import { forkFrom } from "../../src/repo/git.js";
import { programPath } from "../../src/repo/programs.js";
import { Work } from "../../src/run/work.js";
import { connectMcp } from "../../src/swarm/tools/mcp.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";

const PACKAGE = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(PACKAGE, path), "utf8");

function onWindows(env = {}) {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value: "win32" });
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    Object.defineProperty(process, "platform", real);
    vi.unstubAllEnvs();
  });
}

describe("paths", () => {
  test("a file or work folder named through a link to the project is the project's own", async () => {
    const root = project({ [STORIES]: CLEAN.replaceAll("AC-002-2", "AC-002-1") });
    const linked = join(project(), "tmp");
    symlinkSync(root, linked, "junction");
    const result = await call(linked, "review", { files: [join(linked, STORIES)] }, { work: join(linked, "out/work") });
    expect(result.findings[0].evidence[0].path).toBe(STORIES);
    expect(result.artifacts[0].path).toBe("out/work/07_review_unified.md");
    expect(() => new Work(root, linked)).toThrow("holds the project itself");
  });

  test("globs may have backslashes, and a role named like a device gets a page that Windows can open", async () => {
    const rules = "rules:\n  - { name: no-eval, words: [eval], files: ['src\\lib\\*.js'] }\n";
    const root = project({
      "config.json": { requirements: ["docs\\**\\*.md"], animas: { solo: {} } },
      "agents/aux.yaml": `kind: reviewer\nsubject: code\n${rules}`,
      "src/lib/run.js": "eval(x);\n",
      "docs/a/notes.md": CLEAN,
    });
    const { findings, gate_decision } = await call(root, "review");
    expect([gate_decision.result, findings.map(({ rule }) => rule)]).toEqual(["pass", ["no-eval"]]);
    expect(readdirSync(join(root, ".work/06_reviewer"))[0]).toMatch(/^aux-[0-9a-f]{6}\.md$/);
  });
});

describe("files", () => {
  const failing = (code, times) => (from, to) => {
    if (times-- > 0) throw Object.assign(new Error(code), { code });
    renameSync(from, to);
  };

  test("on Windows a rename waits for a file that is open, and for nothing else", () => {
    const root = project({ a: "new", b: "old" });
    const [from, to] = [join(root, "a"), join(root, "b")];
    onWindows();
    expect(() => renamePatiently(from, to, failing("ENOSPC", 1))).toThrow("ENOSPC");
    renamePatiently(from, to, failing("EPERM", 3));
    expect(readFileSync(to, "utf8")).toBe("new");
  });

  test.runIf(process.platform === "linux")("a folder that cannot be synced is no fault, and a missing one is", () => {
    expect(() => syncFolder("/proc")).not.toThrow();
    expect(() => syncFolder(join(project(), "gone"))).toThrow("ENOENT");
  });

  test("roles and prompts that were checked out with CRLF give the same system prompt", async () => {
    const files = [
      "agents/reviewer-quality.yaml",
      ...["common", "reviewer-quality"].map((it) => `prompts/${it}.en.md`),
    ];
    const root = project(Object.fromEntries(files.map((path) => [path, read(path).replaceAll("\n", "\r\n")])));
    expect(await call(root, "prompt", { name: "quality" })).toEqual(
      await call(project(), "prompt", { name: "quality" }),
    );
  });

  test("every packaged file can be checked out on Windows and macOS", () => {
    const paths = ["src", "agents", "prompts", "templates", "docs", "action"].flatMap((folder) =>
      readdirSync(join(PACKAGE, folder), { recursive: true }).map((name) => `${folder}/${name}`),
    );
    expect(paths.filter((path) => /[<>:"|?*]|[. ]$|\/(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(path))).toEqual([]);
    expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length);
    expect(read(".gitattributes")).toMatch(/^\* text=auto eol=lf$/m);
  });
});

describe("processes", () => {
  test("no npm script needs a POSIX shell", () => {
    const scripts = ["package.json", "vscode/package.json"].flatMap((it) =>
      Object.values(JSON.parse(read(it)).scripts),
    );
    expect(scripts.filter((it) => /[$'`;*]|(^|&& )(\w+=|\.\/|(rm|cp|mv|mkdir|bash|sh) )/.test(it))).toEqual([]);
  });

  test("on Windows git is taken from the PATH, and never from the working folder", () => {
    onWindows({ PATH: '.;;tools;C:\\Windows;"D:\\Program Files\\Git\\cmd"' });
    const isThere = (path) => !path.startsWith("C:");
    expect(programPath("git", isThere)).toBe("D:\\Program Files\\Git\\cmd\\git.exe");
    expect(programPath("git", () => false)).not.toBe("git");
  });

  test("in a hook of a linked worktree, git still knows the project's folder", async () => {
    const root = project({ "shop/a.md": "" });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@b.c", ...args], { cwd: root });
    git("init", "-q");
    git("commit", "-q", "--allow-empty", "-m", "First");
    vi.stubEnv("GIT_DIR", join(root, ".git"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await forkFrom(join(root, "shop"), "HEAD")).prefix).toBe("shop/");
  });

  test("with no /proc, an id that may have passed to another process is neither signalled nor waited for", async () => {
    const owner = `.work/daemon/daemon.lock/${newOwner().replace(/-\d+-/, "-0-")}`;
    const root = project({ [owner]: "" });
    const lock = join(root, ".work/daemon/daemon.lock");
    const touched = (secondsAgo) => utimesSync(join(root, owner), 0, Date.now() / 1000 - secondsAgo);
    const kill = vi.spyOn(process, "kill").mockReturnValue(true);
    onTestFinished(() => kill.mockRestore());
    touched(31);
    expect(holderOf(lock)).toBe(process.pid);
    await expect(stopDaemon(new Work(root))).rejects.toThrow("may by now be another program");
    expect(kill.mock.calls.filter(([, signal]) => signal !== 0)).toEqual([]);
    touched(uptime() + 60);
    expect(holderOf(lock)).toBeUndefined();
  });

  test("an MCP server is started and ended the Windows way too", async () => {
    const server = `require("readline").createInterface(process.stdin).on("line", (line) => {
      const { id, params } = JSON.parse(line);
      const tools = [{ name: String(process.pid), inputSchema: { type: "object" } }];
      const result = { ...params, serverInfo: { name: "a", version: "1" }, tools };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    });`;
    onWindows();
    const settings = { command: process.execPath, args: ["-e", server], folder: project() };
    const { tools, close } = await connectMcp(settings, new AbortController().signal);
    await close();
    expect(() => process.kill(Number(tools[0].name), 0)).toThrow("ESRCH");
  });
});
