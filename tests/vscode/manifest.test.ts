import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, it } from "vitest";

const FOLDER = resolve(import.meta.dirname, "../../vscode");
const read = (path) => readFileSync(resolve(FOLDER, path), "utf8");
const keysOf = (path) => Object.keys(JSON.parse(read(path))).toSorted();
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].toSorted();

describe("the extension's manifest and wording", () => {
  it("has English and Japanese for every text of the manifest", () => {
    const used = found(read("package.json"), /"%([\w.]+)%"/g);
    expect([keysOf("package.nls.json"), keysOf("package.nls.ja.json")]).toEqual([used, used]);
  });

  it("has Japanese, with the same blanks, for every text of the code", () => {
    const files = readdirSync(resolve(FOLDER, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
    const literals = found(files.map((name) => read(`src/${name}`)).join(), /l10n\.t\(\s*("[^"]*"|'[^']*')/g);
    const bundle = JSON.parse(read("l10n/bundle.l10n.ja.json"));
    expect(Object.keys(bundle).toSorted()).toEqual(literals.map((it) => it.slice(1, -1)).toSorted());
    for (const [en, ja] of Object.entries(bundle)) expect(found(ja, /\{(\d)\}/g)).toEqual(found(en, /\{(\d)\}/g));
  });

  it("keeps out of untrusted workspaces, and names no registry in its lock", () => {
    expect(JSON.parse(read("package.json")).capabilities.untrustedWorkspaces.supported).toBe(false);
    expect(read("package-lock.json")).not.toContain('"resolved"');
  });
});
