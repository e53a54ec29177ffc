import { createTwoFilesPatch } from "diff";
import { expect, test } from "vitest";
import { patchLines } from "../../src/text/patch.js";

test("a changed line that begins like a file's head is still shown as a change", () => {
  const patch = createTwoFilesPatch("a.md", "a.md", "-- old\nsame\n", "same\n++ new\n");
  expect(patchLines(patch).slice(-6)).toEqual([
    { text: "--- a.md", kind: "head" },
    { text: "+++ a.md", kind: "head" },
    { text: "@@ -1,2 +1,2 @@", kind: "head" },
    { text: "--- old", kind: "removed" },
    { text: " same", kind: "" },
    { text: "+++ new", kind: "added" },
  ]);
});
