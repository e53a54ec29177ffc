import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { runAction } from "../../action/main.js";
import { project } from "../support/project.js";

/** As a file's content: a symbolic link. */
export const link = (target) => ({ target });

function commit(ref, parents, files) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const edits = Object.entries(files).map(([path, content]) => {
    if (content === null) return `D ${path}\n`;
    const text = content.target ?? (typeof content === "string" ? content : JSON.stringify(content));
    return `M ${content.target ? 120000 : 100644} inline ${path}\n${data(text)}`;
  });
  const from = parents.map((parent, i) => `${i === 0 ? "from" : "merge"} refs/heads/${parent}\n`);
  return `commit refs/heads/${ref}\ncommitter A <a@example.com> 0 +0000\n${data(ref)}${from.join("")}${edits.join("")}\n`;
}

/**
 * A pull request as GitHub holds it, checked out one commit deep as actions/checkout does. `null` deletes a file, and
 * `later` is what the base branch has gained since. Gives a function that runs the action on it.
 */
export function pullRequest(base, change, { later = {}, checkout = "merge" } = {}) {
  const top = project({ "workspace/.keep": "", "temp/.keep": "" });
  const [origin, workspace] = [join(top, "origin"), join(top, "workspace")];
  const git = (cwd, args, input) => execFileSync("git", args, { cwd, input, encoding: "utf8", stdio: "pipe" }).trim();
  git(top, ["init", "-q", "--bare", "--template=", origin]);
  const history = [
    commit("fork", [], base),
    commit("main", ["fork"], later),
    commit("topic", ["fork"], change),
    commit("merge", ["main", "topic"], change),
  ];
  git(origin, ["fast-import", "--quiet"], history.join(""));
  const sha = (ref) => readFileSync(join(origin, "refs/heads", ref), "utf8").trim();
  git(top, ["clone", "-q", "--template=", "--depth=1", "-b", checkout, `file://${origin}`, join(workspace, "repo")]);
  const root = join(workspace, "repo");

  const run = async (
    inputs = {},
    env = {},
    event = { pull_request: { base: { sha: sha("main") }, head: { sha: sha("topic") } } },
  ) => {
    const files = project({ "event.json": event, summary: "", output: "" });
    const variables = {
      ...{ HOME: files, USERPROFILE: files, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", ANIMAWORKS_MODEL: "" },
      ...{ GITHUB_SERVER_URL: "https://github.example", GITHUB_REPOSITORY: "shop/notes", GITHUB_WORKSPACE: root },
      GITHUB_EVENT_NAME: Object.keys(event)[0] ?? "push",
      GITHUB_EVENT_PATH: join(files, "event.json"),
      GITHUB_STEP_SUMMARY: join(files, "summary"),
      GITHUB_OUTPUT: join(files, "output"),
      RUNNER_TEMP: join(top, "temp"),
      ...Object.fromEntries(
        Object.entries(inputs).map(([k, v]) => [`INPUT_${k.toUpperCase().replaceAll("-", "_")}`, v]),
      ),
      ...env,
    };
    vi.unstubAllEnvs();
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    const log = [];
    const code = await runAction((line) => log.push(line));
    const read = (name) => readFileSync(join(files, name), "utf8");
    const outputs = Object.fromEntries([...read("output").matchAll(/^([^=]+)=(.*)\n/gm)].map(([, k, v]) => [k, v]));
    return { code, log: log.join("\n"), summary: read("summary"), outputs };
  };
  return Object.assign(run, { root, sha, git: (...args) => git(root, args) });
}
