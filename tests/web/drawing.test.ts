import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Stints } from "../../src/ops/handlers/served/stints.js";
import { entityDiagram } from "../../src/report/entity-diagram.js";
import { flowchart } from "../../src/report/mermaid.js";
import { sayIn } from "../../src/text/locale.js";
import { laidOut } from "../../src/web/parts/layers.js";
import { drawingOf } from "../../src/web/reports/mermaid.js";
import { CARD, layoutOf, neighbour } from "../../src/web/team/layout.js";

const charts = fc
  .array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 40 })), { minLength: 1, maxLength: 60, size: "max" })
  .map((picks) =>
    picks.map(([pick, among], i) => {
      const above = (pick % Math.min(i + 1, among)) - 1;
      return { name: `a${i}`, supervisor: above < 0 ? null : `a${above}` };
    }),
  );

describe("the chart's layout", () => {
  it("puts every card below its supervisor, over no other, and within reach of the arrow keys", () => {
    const property = fc.property(charts, (animas) => {
      const { places, width, height } = layoutOf(animas);
      const all = animas.map(({ name }) => places.get(name));
      const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < CARD.height;
      expect(all.filter((a) => all.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      expect(all.filter((it) => it.x < 0 || it.x + it.width > width || it.y + CARD.height > height)).toEqual([]);
      expect(animas.filter((it) => it.supervisor && places.get(it.supervisor).y >= places.get(it.name).y)).toEqual([]);
      const reached = new Set(["a0"]);
      for (const name of reached)
        for (const step of [-1, 1])
          reached.add(neighbour(places, name, [step, 0]) ?? name).add(neighbour(places, name, [0, step]) ?? name);
      expect(reached.size).toBe(animas.length);
    });
    fc.assert(property, { seed: 10, numRuns: 100 });
  });
});

describe("a report's diagram", () => {
  it("is read back as the reports write it", () => {
    const lines = ['US-1 "<br>" #35; 100%', "返品 --> x"];
    const boxes = [
      { id: "a", lines, parents: [] },
      { id: "b", lines: ["B"], parents: ["a"] },
    ];
    expect(drawingOf(flowchart(boxes, "a").join("\n"))).toEqual({
      boxes: [
        { id: "n0", lines },
        { id: "n1", lines: ["B"] },
      ],
      arrows: [{ from: "n0", to: "n1" }],
    });
    const entities = ["Order", "Item", "Tax"].map((key) => ({ kind: "entity", key }));
    const [fenced] = entityDiagram(
      [...entities, { kind: "relation", key: "Order.items", value: "many Item" }],
      sayIn("en"),
    );
    const drawing = drawingOf(fenced.split("\n").slice(1, -1).join("\r\n"));
    expect(drawing.boxes.map(({ id }) => id)).toEqual(["Order", "Item", "Tax"]);
    expect(drawing.arrows).toEqual([{ from: "Order", to: "Item", label: "items (1:n)" }]);
  });

  it("names both relations where two join the same boxes", () => {
    const boxes = ["Order", "User"].map((id) => ({ id, width: 80, height: 30 }));
    const arrows = ["buyer", "seller"].map((label) => ({ from: "Order", to: "User", label }));
    expect(laidOut(boxes, arrows, 20).lines.map(({ text }) => text)).toEqual(["buyer, seller"]);
  });

  it.each(["sequenceDiagram\nA->>B: hi", 'flowchart TD\nn0["A"]\nn0 -.-> n0', 'flowchart TD\nn0["A"]\nn0 --> n1', ""])(
    "of another kind is not drawn by halves: %j",
    (source) => expect(drawingOf(source)).toBeUndefined(),
  );
});

describe("the timeline's clock", () => {
  it.each([["run.paused", "requirement.approved"], []])("leaves out the time before a resume: %j", (...between) => {
    const stints = new Stints();
    const take = (time, type, task_id = null) =>
      stints.take({ id: type, type, actor: "lead", task_id, payload: { assignee: "dave" } }, time);
    take(1000, "run.started");
    take(1100, "task.assigned", "t");
    for (const [i, type] of between.entries()) take(1100 + i * 50_000, type);
    take(90_000, "run.resumed");
    take(90_300, "task.completed", "t");
    expect(stints.all).toMatchObject([{ anima: "dave", start: 100, end: 400, state: "completed" }]);
  });
});
