import { InputError, messageOf } from "../errors.js";
import type { JsonSchema } from "../model/model.js";
import { inTime, slowPattern } from "../text/patience.js";
import { overLimit } from "../text/size.js";
import { isRecord } from "../text/values.js";

/** The fields that a role file's JSON Schema adds to the role's reply. */
export interface ExtraFields {
  /** Our schema for the reply, with these fields in it. */
  extend(schema: JsonSchema): JsonSchema;
  /** These fields of a reply, and what is wrong with them. */
  read(reply: Record<string, unknown>): { fields: Record<string, unknown>; errors: string[] };
}

/** It is compiled for each run, and sent with each call. */
const MAX_SCHEMA = 20_000;
const OUR_FIELDS = /^(?:facts|findings|open_questions|rulings|summary|\w+_proposals)$/;

export async function extraFieldsOf(given: JsonSchema, file: string): Promise<ExtraFields> {
  const fail = (cause: string) => new InputError("invalid_schema", `${file}: "schema" ${cause}`);
  if (JSON.stringify(given).length > MAX_SCHEMA)
    throw overLimit(`${file}: "schema"`, MAX_SCHEMA, "characters", "Shorten it");
  // Older drafts mean the same for what a reply can hold, but ajv refuses their `$schema`.
  const { $schema: _draft, $id: _id, $async: _async, ...schema } = given;
  const { properties, required, $defs, definitions } = schema;
  if (!isRecord(properties)) throw fail('needs "properties": one for each field to add to the reply.');
  const taken = Object.keys(properties).find((name) => OUR_FIELDS.test(name));
  if (taken) throw fail(`cannot define "${taken}", which replies already have. Rename it.`);

  const [{ Ajv2020 }, formats] = await Promise.all([loadAjv(), import("ajv-formats")]);
  const ajv = new Ajv2020({ allErrors: true, strict: false, logger: false });
  formats.default.default(ajv);
  let validate: ReturnType<typeof ajv.compile>;
  try {
    validate = ajv.compile(schema);
  } catch (error) {
    throw fail(`is not valid JSON Schema (${messageOf(error)}). Correct it.`);
  }
  const fits = (fields: unknown) => {
    try {
      return inTime(
        () => validate(fields),
        () => slowPattern(file, '"schema"'),
      );
    } catch (error) {
      throw error instanceof RangeError ? fail('has a "$ref" that leads back to itself. Correct it.') : error;
    }
  };
  return {
    extend: (ours) => ({
      ...ours,
      properties: { ...(isRecord(ours.properties) && ours.properties), ...properties },
      required: [ours.required ?? [], required ?? []].flat(),
      ...($defs !== undefined && { $defs }),
      ...(definitions !== undefined && { definitions }),
    }),
    read(reply) {
      const fields = Object.fromEntries(Object.entries(reply).filter(([name]) => Object.hasOwn(properties, name)));
      const errors = fits(fields) ? [] : (validate.errors ?? []);
      return { fields, errors: errors.map(({ instancePath, message }) => `${instancePath || "the reply"} ${message}`) };
    },
  };
}

async function loadAjv() {
  return (await import("ajv/dist/2020.js")).default;
}
