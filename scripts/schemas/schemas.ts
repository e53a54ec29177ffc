import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { EXPLORE_RULES } from "../../src/checks/explore/index.js";
import { ORGANIZE_RULES } from "../../src/checks/organize/index.js";
import { REVIEW_RULES } from "../../src/checks/review/index.js";
import { PACKAGE_ROOT } from "../../src/config/packaged.js";
import { ConfigFile } from "../../src/config/schema.js";
import { declaredShape } from "../../src/swarm/role-rules.js";
import { RoleFile } from "../../src/swarm/roles.js";
import { TOOLS } from "../../src/swarm/tools/index.js";
import { type Say, sayIn } from "../../src/text/locale.js";
import { CONFIG_WORDS } from "./config-words.js";
import { type Format, fromZod, keyPattern, type Schema } from "./from-zod.js";
import { ROLE_WORDS } from "./role-words.js";

const DRAFT = "http://json-schema.org/draft-07/schema#";

/** The files of `schemas/`. They are strict, as whoever names one has said that the file is ours. */
export function packagedSchemas(): Record<string, Schema> {
  const say = sayIn("en");
  const [config, role] = [fromZod(ConfigFile, configFormat(say, false)), fromZod(RoleFile, roleFormat(say))];
  return {
    "config.schema.json": { $schema: DRAFT, title: "AnimaWorks config.json", ...config },
    "role.schema.json": { $schema: DRAFT, title: "An AnimaWorks role file", ...role },
  };
}

/**
 * The editor can pick a schema only by a file's name, and many programs have a `config.json`. So the content decides:
 * a file that is surely ours is checked, one that could become ours is only completed, and any other is left alone.
 */
export function editorSchema(say: Say): Schema {
  const has = (key: string, value: Schema = {}): Schema => ({
    type: "object",
    not: { patternProperties: { [keyPattern(key)]: { not: value } } },
  });
  const hasOneOf = (object: z.ZodObject): Schema => ({ anyOf: Object.keys(object.shape).map((key) => has(key)) });
  const { gate, budget } = ConfigFile.shape;
  const isOurs = [
    has("animas"),
    has("gate", hasOneOf(gate.unwrap())),
    has("budget", hasOneOf(budget.unwrap())),
    has("silence_seconds"),
  ];
  // A key that is being typed is not yet one of ours, so one stranger is borne with.
  const known = Object.keys(ConfigFile.shape).map(keyPattern).join("|");
  const couldBeOurs = [{ maxProperties: 1 }, { propertyNames: { pattern: `^(\\$|//|$)|${known}` } }];
  const when = (condition: Schema[], so: Schema, otherwise: Schema = {}) =>
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema calls it that.
    ({ if: { anyOf: condition }, then: so, else: otherwise });
  const settings = { $ref: "#/definitions/settings" };
  return {
    $schema: DRAFT,
    // Two keywords of VS Code's own, which it reads only here at the top.
    allowComments: true,
    allowTrailingCommas: true,
    ...when(isOurs, settings, when(couldBeOurs, { anyOf: [settings, {}] })),
    definitions: { settings: fromZod(ConfigFile, configFormat(say, true), settings.$ref) },
  };
}

function configFormat(say: Say, isForgiving: boolean): Format {
  // A project adds roles and rules of its own, so the packaged names are only offered.
  const examples = packagedRoles();
  const roles = () => ({ type: ["string", "array"], examples, items: { type: "string", examples } });
  const special: Format["special"] = {
    "animas.*.role": roles,
    "mcp_servers.*.roles": roles,
    rules(convert) {
      const severity = convert(ConfigFile.shape.rules.unwrap().valueType);
      const described = REVIEW_RULES.map(({ name, why }) => [name, { description: say(...why), ...severity }]);
      return { type: "object", properties: Object.fromEntries(described), additionalProperties: severity };
    },
  };
  return { say, words: CONFIG_WORDS, special, isForgiving };
}

function roleFormat(say: Say): Format {
  const oneOrMore = (item: Schema) => ({ anyOf: [item, { type: "array", items: item }] });
  const builtIn = [...new Set([...REVIEW_RULES.map(({ name }) => name), ...EXPLORE_RULES, ...ORGANIZE_RULES])].sort();
  const special: Format["special"] = {
    rules(convert) {
      const own = { ...convert(declaredShape()), oneOf: [{ required: ["pattern"] }, { required: ["words"] }] };
      return { type: "array", items: { anyOf: [{ enum: builtIn }, own] } };
    },
    "rules.*.words": () => ({ type: ["string", "array"], items: { type: ["string", "number"] } }),
    tools: () => oneOrMore({ enum: [...TOOLS.keys()] }),
    schema: () => ({ type: "object" }),
  };
  return { say, words: ROLE_WORDS, special, isForgiving: false };
}

function packagedRoles(): string[] {
  const folder = join(PACKAGE_ROOT, "agents");
  const Named = z.object({ name: z.string() });
  const files = readdirSync(folder).filter((file) => file.endsWith(".yaml"));
  return files.sort().map((file) => Named.parse(parse(readFileSync(join(folder, file), "utf8"))).name);
}
