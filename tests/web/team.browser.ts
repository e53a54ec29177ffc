import { describe, expect, it } from "vitest";
import { project } from "../support/project.js";
import { latch } from "../support/server.js";
import { CODE, chartOf, delegating, SIX, teamServer } from "../support/team.js";
import { daemonOn, expectAccessible, useBrowser } from "./support.js";

const open = useBrowser();
const sixIn = (files = {}) => project({ "config.json": { animas: chartOf(SIX) }, ...files });

const CONFIG = `\uFEFF{\r
\t// Who reports to whom\r
\t"animas": {\r
\t\t"alice": { "supervisor": null },\r
\t\t"bob":   { "supervisor": "alice" }, /* since May */\r
\t\t"carol": { "supervisor": "alice" },\r
\t\t"dave":  { "supervisor": "bob" },\r
\t}\r
}\r
`;

describe("the team", () => {
  it("is reorganised by a drag or by the keyboard, and the file keeps its form", async () => {
    const { link, cli } = await daemonOn(project({ "config.json": CONFIG }));
    const page = await open(link, { tolerated: [/status of 422/], reducedMotion: "reduce" });
    await page.card("dave").dragTo(page.card("carol"));
    await page.shows("dave now reports to carol.");
    expect(cli.read("config.json")).toBe(CONFIG.replace('"supervisor": "bob"', '"supervisor": "carol"'));
    await expect.poll(() => page.card("dave").textContent()).toContain("reports to carol");
    await expectAccessible(page);
    await page.button("Undo").click();
    await expect.poll(() => page.card("dave").textContent()).toContain("reports to bob");

    await page.card("alice").dragTo(page.card("dave"));
    await page.shows("would make a cycle");
    expect(cli.read("config.json")).toBe(CONFIG);
    await expectAccessible(page);

    await page.card("alice").focus();
    for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    await page.focuses('h2:text-is("carol")');
    await page.keyboard.press("Escape");
    await page.focuses('[data-anima="carol"]');
    await page.keyboard.press("Enter");
    await page.focuses('h2:text-is("carol")');
    await page.getByLabel("Move under").focus();
    for (const key of ["ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
    await page.shows("carol now reports to bob.");
    expect((await cli.json("org")).animas.find(({ name }) => name === "carol").supervisor).toBe("bob");
    await page.getByRole("link", { name: "Mail" }).click();
    await page.locator(".letters li").first().waitFor();
    await expectAccessible(page);
  });

  it("spreads a task down the chart, and brings the answer back", async () => {
    const [held, script] = [latch(), delegating(SIX)];
    const model = await teamServer(async (turn) => {
      if (turn.who === "dave") await held;
      return script(turn);
    });
    const page = await open((await daemonOn(sixIn(CODE), model)).link);
    await page.card("dave").waitFor();
    await page.evaluate(() => {
      window.flown = [];
      addEventListener("animationstart", (event) => window.flown.push(event.target.className));
    });
    await page.getByRole("textbox", { name: "Task" }).fill("Why is checkout slow?");
    await page.keyboard.press("Enter");
    await expect.poll(() => page.locator(".anima.working b").allTextContents()).toEqual(["alice", "bob", "dave"]);
    expect(await page.card("dave").textContent()).toContain("Look into it, dave.");
    held.open();
    await page.shows("Answer of alice.");
    await expect
      .poll(() => page.evaluate(() => window.flown))
      .toEqual(expect.arrayContaining(["flight task", "flight result"]));
    await expectAccessible(page);
  });

  it("shows an anima's prompt, and keeps a chat whose reply is only text", async () => {
    const model = await teamServer(({ who }) => `<b id="run">I am ${who}.</b>`);
    const page = await open((await daemonOn(sixIn(), model)).link);
    await page.getByRole("textbox", { name: "Task" }).fill("Half a thought");
    await page.card("eve").click();
    await page.getByRole("link", { name: "Prompt" }).click();
    await page.shows("Your specialty: eve");
    await expectAccessible(page);
    await page.getByRole("link", { name: "Chat" }).click();
    await page.getByLabel("Message to eve").fill("Who are you?");
    await page.keyboard.press("Enter");
    await page.shows("I am eve.");
    await page.getByRole("link", { name: "Close" }).click();
    expect(await page.getByRole("textbox", { name: "Task" }).inputValue()).toBe("Half a thought");
    await page.goBack();
    await page.reload();
    await expect
      .poll(() => page.locator(".bubble").allTextContents())
      .toEqual(["Who are you?", '<b id="run">I am eve.</b>']);
    await expectAccessible(page);
  });
});
