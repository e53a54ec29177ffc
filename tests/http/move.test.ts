import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { withSupervisor } from "../../src/config/edit.js";
import { isTrusted, trustProject } from "../../src/config/trust.js";
import { project } from "../support/project.js";
import { chartOf, SIX } from "../support/team.js";
import { api } from "./api.js";

async function moving(files, flags) {
  const { root, post } = await api(project(files), flags);
  return {
    root,
    read: (name = "config.json") => readFileSync(join(root, name), "utf8"),
    move: async (name, supervisor) => (await post("/ops/moveAnima", { name, supervisor })).body,
    org: async () => (await post("/ops/org")).body.animas,
  };
}

describe("a supervisor is changed in place", () => {
  it.each([
    ['{ "supervisor": null }', '{ "supervisor": "a" }'],
    ['{"Supervisor":/* was */"c",}', '{"Supervisor":/* was */"a",}'],
    ["null", '{ "supervisor": "a" }'],
    ["{}", '{ "supervisor": "a" }'],
    ['{ "role": "writer" }', '{ "supervisor": "a", "role": "writer" }'],
    ['{ // b\r\n\t// why\r\n\t"role": "x"\r\n}', '{ // b\r\n\t"supervisor": "a",\r\n\t// why\r\n\t"role": "x"\r\n}'],
    ['{ /* two\nlines */ "role": "x" }', '{ /* two\nlines */ "supervisor": "a", "role": "x" }'],
  ])("in %j", (before, after) => {
    const config = (entry) => `\uFEFF// 組織\n{"Animas": {"a": {"speciality": "b"}, "b": ${entry}}}`;
    for (const encoding of ["utf8", "utf16le"]) {
      const edited = withSupervisor(Buffer.from(config(before), encoding), "b", "a", "config.json");
      expect(edited.toString(encoding)).toBe(config(after));
    }
  });
});

describe("moving an anima", () => {
  it("refuses a cycle, a stranger and a broken file, and writes nothing", async () => {
    const { move, read } = await moving({ "config.json": { animas: chartOf(SIX) } });
    const before = read();
    expect((await move("bob", "dave")).code).toBe("supervisor_cycle");
    expect((await move("bob", "bob")).code).toBe("supervisor_cycle");
    expect((await move("bob", "zoe")).code).toBe("unknown_anima");
    expect(read()).toBe(before);
    const broken = await moving({ "config.json": before.slice(0, -9) });
    expect((await broken.move("dave", "carol")).detail).toContain("config.json");
    expect(broken.read()).toBe(before.slice(0, -9));
  });

  it("neither gives trust nor takes it, and keeps the file's mode", async () => {
    const { root, move, read } = await moving({ "config.json": { model: "dear", animas: chartOf(SIX) } });
    chmodSync(join(root, "config.json"), 0o600);
    await move("dave", null);
    expect(isTrusted(root)).toBe(false);
    trustProject(root);
    expect(await move("dave", "carol")).toMatchObject({ was: null, supervisor: "carol", copied: false });
    expect(isTrusted(root)).toBe(true);
    expect(JSON.parse(read()).model).toBe("dear");
    expect(statSync(join(root, "config.json")).mode & 0o777).toBe(0o600);
  });

  it.each([{}, { "config.json": '{ "locale": "en" } // mine' }])("copies the packaged chart into %j", async (files) => {
    const { root, move, org, read } = await moving(files);
    const names = (await org()).map(({ name }) => name);
    expect(await move("writer", "lead")).toMatchObject({ copied: true, file: "config.json", was: "story-lead" });
    expect((await org()).map(({ name }) => name)).toEqual(names);
    expect((await org()).find(({ name }) => name === "writer").supervisor).toBe("lead");
    expect(read().endsWith("// mine")).toBe("config.json" in files);
    expect(isTrusted(root)).toBe(false);
  });

  it("edits the file that --config names, and leaves another program's alone", async () => {
    const foreign = { "config.json": '{"host": "db", "port": 1, "user": "me"}' };
    const plain = await moving(foreign);
    expect((await plain.move("writer", "lead")).code).toBe("foreign_config");
    const named = await moving({ ...foreign, "team.json": { animas: chartOf(SIX) } }, { config: "team.json" });
    await named.move("dave", "carol");
    expect(JSON.parse(named.read("team.json")).animas.dave.supervisor).toBe("carol");
    expect([plain.read(), named.read()]).toEqual([foreign["config.json"], foreign["config.json"]]);
  });
});
