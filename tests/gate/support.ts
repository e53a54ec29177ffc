import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REVIEW_RULES } from "../../src/checks/review/index.js";
import { call } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { modelServer } from "../support/server.js";

export const [A, B] = ["docs/requirements/a.md", "docs/requirements/b.md"];

const ON = { "vague-word": "P1", "no-criteria": "P0", "repeated-id": "P0", "dangling-reference": "P0" };
/** A few rules at fixed weights, so that these tests hold whatever becomes of the others. */
export const RULES = { ...Object.fromEntries(REVIEW_RULES.map(({ name }) => [name, "off"])), ...ON };

/** A sound story about `thing`. With `vague`, its criterion holds one vague word. */
export function story(n, thing, { vague = false, more = "" } = {}) {
  return `### US-00${n}: Keep a ${thing}

As a writer, I want to keep a ${thing}, so that I can read it later.
${more}
#### Acceptance Criteria

- **AC-00${n}-1** (normal): Given a ${thing}, When I save it, Then my list shows it${vague ? " quickly" : ""}.
`;
}

export const vague = (n, thing) => story(n, thing, { vague: true });
export const bare = (n, thing) => story(n, thing).replace(/####.*/s, "");
export const doc = (...stories) => `# Requirements: Notes\n\n## User Stories\n\n${stories.join("\n")}`;

/** A project, and its operations in this process. */
export function gate(files, { rules = {}, root = project(), ...config } = {}) {
  write(root, files);
  const op = (name, input = {}, flags = {}) =>
    call(root, name, input, { config: { ...config, rules: { ...RULES, ...rules } }, ...flags });
  return {
    root,
    op,
    rules,
    review: (input, flags) => op("review", input, flags),
    write: (more) => write(root, more),
    read: (path) => readFileSync(join(root, path), "utf8"),
  };
}

/** Flags that name a model, which plays the reviewer of completeness as `script` says, and finds nothing else. */
export async function withModel(script) {
  const server = await modelServer((asked, response) =>
    asked.speciality === "Gaps" ? script(asked, response) : undefined,
  );
  return { flags: { model: "scripted", env: server.env }, calls: server.calls };
}

export function git(root, ...args) {
  const who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...who, ...args], { cwd: root, stdio: "pipe", encoding: "utf8" });
}

export function commit(root) {
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Save");
}

export const counts = ({ changes }) => [changes.new, changes.fixed, changes.unchanged];
export const places = ({ findings }) => findings.map(({ rule, evidence: [{ path }] }) => `${rule} ${path}`);
