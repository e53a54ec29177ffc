import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import * as z from "zod";
import { documentedEvents } from "./observed.js";
import { lacking, merged, parseSurface, RECORD, removalMessage, surfaceOf, textOf } from "./record.js";
import { keysOf } from "./shapes.js";
import { currentSurface } from "./surface.js";

describe("the public surface", () => {
  const recorded = parseSurface(readFileSync(RECORD, "utf8"));
  let current;
  beforeAll(async () => {
    current = await currentSurface();
  });

  it("still has all that was promised", () => {
    const removed = lacking(recorded, current);
    expect(removed.length, removalMessage(removed)).toBe(0);
  });

  it("has nothing that is not recorded", () => {
    const added = lacking(current, recorded);
    const message = `These are new:\n${added.join("\n")}\nIf they are to be kept for good, run \`npm run record:surface\`.`;
    expect(added.length, message).toBe(0);
  });

  it("has each event type of the manual, and each MCP tool's answer", () => {
    const tools = [...current.keys()].filter((name) => /^mcp \w+$/.test(name));
    const unseen = [
      ...[...documentedEvents().keys()].filter((type) => !current.get("event types").has(type)),
      ...tools.filter((name) => !current.has(`${name} gives`)),
    ];
    expect(unseen, "Add work that makes these to tests/compatibility/tour.ts.").toEqual([]);
  });
});

describe("the record", () => {
  const fields = { id: z.string(), kind: z.enum(["a", "b"]), note: z.string().optional() };
  const surface = (shape, side) => surfaceOf([["it", keysOf(z.object({ list: z.array(z.object(shape)) }), side)]]);

  it.each([
    ["output", "loses a key", true, { id: fields.id, kind: fields.kind }],
    ["output", "may lack a key", true, { ...fields, id: z.string().optional() }],
    ["output", "may hold null", true, { ...fields, id: z.string().nullable() }],
    ["output", "changes a type", true, { ...fields, id: z.number() }],
    ["output", "gains a key and a word", false, { ...fields, more: z.string(), kind: z.enum(["a", "b", "c"]) }],
    ["input", "loses a word", true, { ...fields, kind: z.enum(["a"]) }],
    ["input", "needs an old key", true, { ...fields, note: z.string() }],
    ["input", "needs a new key", true, { ...fields, more: z.string() }],
    ["input", "takes more", false, { ...fields, more: z.string().optional(), id: z.string().or(z.number()) }],
  ])("sees whether an %s that %s is a break (%s), even when recorded again", (side, _, breaks, shape) => {
    const now = surface(shape, side);
    const again = parseSurface(textOf(merged(surface(fields, side), now)));
    expect(lacking(now, again)).toEqual([]);
    expect(lacking(again, now).length > 0).toBe(breaks);
  });
});
