import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { CONFIG_WORDS } from "../../scripts/schemas/config-words.js";
import { editorSchema } from "../../scripts/schemas/schemas.js";
import { checkSettings } from "../../src/config/keys.js";
import { ConfigFile } from "../../src/config/schema.js";
import { isAnotherProgramsConfig } from "../../src/config/settings.js";
import { sayIn } from "../../src/text/locale.js";

const read = (path) => readFileSync(resolve(import.meta.dirname, "../..", path), "utf8");
const schema = JSON.parse(JSON.stringify(editorSchema(sayIn("en"))));
const fits = new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } }).compile(schema);
const isRead = (data) => {
  try {
    return Boolean(checkSettings(ConfigFile, data, "config.json", () => {}));
  } catch {
    return false;
  }
};

/** Each setting's path, with its schema. */
function* settingsOf(node, path = []) {
  const isRecord = node.type?.includes("object") && !node.patternProperties;
  if (isRecord) yield* settingsOf(node.additionalProperties, [...path, "*"]);
  else if (node.items) yield* settingsOf(node.items, [...path, 0]);
  for (const [key, inner] of Object.entries(isRecord ? {} : (node.properties ?? {}))) {
    yield [[...path, key], inner];
    yield* settingsOf(inner, [...path, key]);
  }
}
const SETTINGS = [...settingsOf(schema.definitions.settings)];

describe("the JSON Schema of config.json", () => {
  it("takes the packaged config, the templates and the manual's examples", () => {
    const templates = readdirSync(resolve(import.meta.dirname, "../../templates"), { recursive: true });
    const files = ["config.json", ...templates.flatMap((it) => (it.endsWith("config.json") ? `templates/${it}` : []))];
    const examples = ["configuration", "daemon"].map((page) => /```json\n(.*?)```/s.exec(read(`docs/${page}.md`))[1]);
    const texts = [...files.map(read), ...examples];
    expect(texts.length).toBeGreaterThanOrEqual(5);
    for (const data of texts.map((text) => JSON.parse(text))) {
      expect([fits(data), fits.errors]).toEqual([true, null]);
      expect(fits({ ...data, concurrency: 0 })).toBe(false);
    }
  });

  it("takes a config that uses every common setting", () => {
    const cron = [{ schedule: "0 9 * * 1-5", timezone: "Asia/Tokyo", task: "Summarise what changed" }];
    const data = {
      ...{ locale: "en", model: "gpt-5-mini", models: { strong: "gpt-5" }, concurrency: 8 },
      budget: { usd: 2, tokens: 2000000, daily_usd: 5 },
      gate: { p0: 1, p1: 2, model_findings: "block" },
      rules: { "vague-word": "P1", "no-priority": "off" },
      requirements: ["docs/requirements/**/*.md"],
      animas: {
        alice: { supervisor: null, speciality: "Product lead", role: "organizer" },
        carol: { supervisor: "alice", role: "reviewer:testability", model: "o4-mini" },
        dave: { supervisor: "alice", heartbeat: "30m", cron },
      },
    };
    expect(fits(data)).toBe(true);
    expect(fits({ ...data, rules: { "vague-word": "P3" } })).toBe(false);
  });

  it("agrees with the real reader on every setting, however it is spelt and whatever its value", () => {
    const words = [
      "x",
      "",
      "600",
      "P1",
      " off ",
      "Ｐ２",
      "ADVISORY",
      "Model",
      "review",
      "ja-JP",
      "EN",
      "fr",
      "english",
    ];
    const values = [null, true, false, -1, 0, 1, 1.5, 600, 1e6, ...words, [], ["x"], [1], {}, { a: "b" }];
    const spellings = [(key) => key, (key) => key.toUpperCase().replaceAll("_", "-")];
    const siblings = { input: { output: 1 }, output: { input: 1 } };
    const nest = ([key, ...rest], value, spell) => {
      if (key === undefined) return value;
      const inner = nest(rest, value, spell);
      if (key === 0) return [rest[0] === "schedule" ? inner : { schedule: "* * * * *", ...inner }];
      return { ...siblings[key], [key === "*" ? "a" : spell(key)]: inner };
    };
    const cases = SETTINGS.flatMap(([path]) =>
      spellings.flatMap((spell) =>
        values.map((value) => ({ ...(path[0] !== "animas" && { animas: {} }), ...nest(path, value, spell) })),
      ),
    );
    expect(cases.filter((data) => fits(data) !== isRead(data))).toEqual([]);
    expect(cases.filter(isRead).length / cases.length).toBeCloseTo(0.4, 0);
    expect(cases.length).toBeGreaterThan(2000);
  });

  it("knows the other names of a key, and misses none that is needed", () => {
    expect(fits({ animas: { a: { specialty: "x", roles: ["writer"] }, b: null }, "//": 1, theirs: 1 })).toBe(true);
    expect(fits({ animas: { a: { specialty: 1 } } })).toBe(false);
    expect(fits({ Animas: { a: { cron: [{ task: "x" }] } } })).toBe(false);
    expect(fits({ gate: { p1: 0 } })).toBe(false);
    expect(fits({ budget: { usd: "lots" } })).toBe(false);
  });

  it.each([
    [{ port: 8080, host: "x", locale: "fr", database: {}, concurrency: 0 }],
    [{ model: { layers: 12 }, architectures: ["Bert"], hidden_size: 768, version: [1] }],
    [{ locale: "fr" }],
    [{ rules: { "no-console": "error" } }],
    [{ budget: { month: "May", usd_limit: [] }, gate: "A12" }],
    [[1, 2]],
  ])("finds no fault in another program's %j", (data) => {
    expect(isAnotherProgramsConfig(data) || !isRead(data)).toBe(true);
    expect(fits(data)).toBe(true);
  });

  it("describes every setting, and nothing else, in both languages", () => {
    const paths = SETTINGS.map(([path]) => path.map((key) => key || "*").join("."));
    expect(Object.keys(CONFIG_WORDS).toSorted()).toEqual(paths.toSorted());
    expect(SETTINGS.filter(([, { description }]) => !description)).toEqual([]);
    expect(editorSchema(sayIn("ja")).definitions.settings.properties.gate.description).toContain("指摘");
  });
});
