import { spawn } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { project, write } from "./project.js";

const PACKAGE = resolve(import.meta.dirname, "../..");
export const BIN = process.env.ANIMAWORKS_BIN ?? join(PACKAGE, "dist/cli/main.js");

/** The built CLI in a project, with a home folder of its own and none of this machine's variables. */
export function cliIn(root, env = {}) {
  const home = project();
  const start = (...args) => {
    const child = spawn(process.execPath, [BIN, ...args], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const out = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (out[name] += text));
    const done = new Promise((settle) =>
      child.on("close", (code, signal) =>
        settle({
          code,
          signal,
          ...out,
          get json() {
            return JSON.parse(out.stdout);
          },
        }),
      ),
    );
    return { child, done };
  };
  const cli = (...args) => start(...args).done;
  return Object.assign(cli, {
    root,
    home,
    env,
    start,
    /** Runs with `--json`, and gives the document. */
    json: async (...args) => (await cli(...args, "--json")).json,
    read: (path) => readFileSync(join(root, path), "utf8"),
    write: (files) => write(root, files),
  });
}

/** A copy of the example app, with these files added. */
export function bookshop(files = {}) {
  const root = project();
  cpSync(join(PACKAGE, "examples/bookshop"), root, { recursive: true, filter: (path) => !/[\\/]\.work$/.test(path) });
  write(root, files);
  return root;
}

export const STORIES = "docs/requirements/user-stories.md";

/** Requirements in which no rule finds a fault. */
export const CLEAN = `# Requirements: Notes

## User Stories

### US-001: Save a note

As a writer, I want to save a note, so that I can read it later.

#### Acceptance Criteria

- **AC-001-1** (normal): Given a note of 10 words, When I save it, Then my list shows the note.
- **AC-001-2** (failure): Given an empty note, When I save it, Then I see the error "Write something".

### US-002: Delete a note

As a writer, I want to delete a note, so that my list stays short.

#### Acceptance Criteria

- **AC-002-1** (normal): Given a saved note, When I delete it, Then my list no longer shows the note.
- **AC-002-2** (failure): Given a note of another writer, When I delete it, Then I see the error "Not yours".

## Non-Functional Requirements

- NFR-001: Every page requires login, and passwords are stored as bcrypt hashes.
- NFR-002: A page responds within 500 ms for 95% of requests at 100 concurrent users.
- NFR-003: Every page meets WCAG 2.2 level AA accessibility.
- NFR-004: A deleted note has a retention of 30 days, and is then purged.
`;
