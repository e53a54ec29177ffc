import * as z from "zod";
import { VERSION } from "../config/packaged.js";
import { groupBy } from "../text/collections.js";
import { Problem } from "./faults.js";
import type { Route } from "./route.js";
import { STREAMS } from "./streams.js";

const TEXT = { type: "string" };
const json = (schema: object) => ({ "application/json": { schema } });
const REFUSED = { default: { $ref: "#/components/responses/Refused" } };

/** The OpenAPI 3.1 document of these routes and the streams. `open` are those that need no token. */
export function openApiOf(routes: readonly Route[], open: readonly Route[]): object {
  const schemas: Record<string, unknown> = {};

  /** A schema that refers to itself must be lifted into the components, where `#` means the whole document. */
  const schemaOf = (name: string, schema: z.ZodType, io: "input" | "output") => {
    const { $schema: _, ...own } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
    const text = JSON.stringify(own);
    if (!text.includes('"$ref":"#')) return own;
    const home = `#/components/schemas/${name}_${io}`;
    schemas[`${name}_${io}`] = JSON.parse(text.replaceAll('"$ref":"#', `"$ref":"${home}`));
    return { $ref: home };
  };

  const described = [...open, ...routes].map((route) => {
    const { method, path, name, summary, status, input, output } = route;
    const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
    const query = Object.entries(method === "GET" ? properties : {});
    const operation = {
      operationId: name,
      summary,
      ...(open.includes(route) && { security: [] }),
      parameters: [
        ...pathParameters(path),
        ...query.map(([name, schema]) => ({ name, in: "query", required: required.includes(name), schema })),
      ],
      ...(method === "POST" && {
        requestBody: { required: required.length > 0, content: json(schemaOf(name, input, "input")) },
      }),
      responses: { [status]: { description: "Done", content: json(schemaOf(name, output, "output")) }, ...REFUSED },
    };
    return { path, method: method.toLowerCase(), operation };
  });

  const streams = STREAMS.map(({ path, name, summary }) => {
    const description = "The last id that the stream gave, or 0 for every event";
    const operation = {
      operationId: name,
      summary,
      parameters: [
        ...pathParameters(path),
        { name: "Last-Event-ID", in: "header", description, schema: TEXT },
        { name: "after", in: "query", description, schema: TEXT },
      ],
      responses: {
        200: { description: "Each `data:` is one event", content: { "text/event-stream": { schema: TEXT } } },
        ...REFUSED,
      },
    };
    return { path, method: "get", operation };
  });

  const paths = [...groupBy([...described, ...streams], ({ path }) => path)].map(([path, rows]) => [
    path,
    Object.fromEntries(rows.map(({ method, operation }) => [method, operation])),
  ]);
  const Refused = { description: "Refused, or failed", content: json(schemaOf("problem", Problem, "output")) };
  return {
    openapi: "3.1.0",
    info: { title: "AnimaWorks", version: VERSION },
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, responses: { Refused }, schemas },
  };
}

function pathParameters(path: string) {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: TEXT }));
}
