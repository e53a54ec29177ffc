import { expect } from "vitest";
import { createExplorer } from "../../src/checks/explore/index.js";
import { Repo } from "../../src/repo/repo.js";
import { sayIn } from "../../src/text/locale.js";
import { project } from "../support/project.js";

/** Runs rules on these files. Every test thereby checks that each fact is cited truly and stands once. */
export async function explore(files, rules, locale = "en") {
  const repo = new Repo(project(files));
  const { facts, questions } = await createExplorer(repo, sayIn(locale))([rules].flat());
  expect(new Set(facts.map(({ kind, key }) => `${kind} ${key}`)).size).toBe(facts.length);
  for (const { kind, evidence } of facts) {
    expect(evidence.length === 0).toBe(kind === "not_found");
    for (const { path, line, quote } of evidence) {
      expect(quote).not.toBe("");
      expect(repo.read(path).lines[line - 1]).toContain(quote.replace(/…$/, ""));
    }
  }
  const ofKind = (kind) => facts.filter((fact) => fact.kind === kind);
  return {
    repo,
    facts,
    questions,
    keys: (kind) => ofKind(kind).map(({ key }) => key),
    values: (kind) => Object.fromEntries(ofKind(kind).map(({ key, value }) => [key, value])),
    places: (key) => facts.find((fact) => fact.key === key).evidence.map(({ path, line }) => `${path}:${line}`),
  };
}
