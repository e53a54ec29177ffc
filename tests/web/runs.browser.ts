import { describe, expect, it } from "vitest";
import { bookshop } from "../support/cli.js";
import { latch, modelServer } from "../support/server.js";
import { daemonOn, expectAccessible, useBrowser } from "./support.js";

const open = useBrowser();

/** A model that answers nobody until the test says so. */
async function heldModel() {
  const held = latch();
  return Object.assign(await modelServer(() => held), { release: held.open });
}

async function startReview(page) {
  await page.visit("Runs");
  await page.getByLabel("Job").selectOption("review");
  await page.button("Start").click();
  await expect.poll(() => page.locator('.bar.working[title^="reviewer:"]').count()).toBe(5);
}

const standing = (page) => page.locator(".run-head [role=status]").textContent();

describe("a run", () => {
  it("is watched live, on the timeline and on the chart, and outlives a reload", async () => {
    const model = await heldModel();
    const page = await open((await daemonOn(bookshop(), model)).link);
    await startReview(page);
    expect(await standing(page)).toBe("Running");
    await expectAccessible(page);

    await page.reload();
    await page.visit("Team");
    await expect.poll(() => page.locator(".anima.working").count()).toBe(5);
    await expectAccessible(page);
    model.release();
    await expect.poll(() => page.locator(".anima.working").count()).toBe(0);
    await expect.poll(() => page.card("quality").textContent()).toContain("$");

    await page.getByRole("link", { name: "Review the requirements" }).click();
    await expect.poll(() => standing(page)).toBe("Reject");
    expect(await page.locator('.bar.completed[title^="reviewer:"]').count()).toBe(5);
    const run = page.url().split("/").at(-1);
    await page
      .getByRole("region", { name: "The chosen run" })
      .getByRole("link", { name: "Review", exact: true })
      .click();
    await page.shows(`Run: ${run}`);
    await page.goBack();
    await page.getByRole("link", { name: "run.completed" }).click();
    await page.shows("Verified");
  });

  it("is stopped for good only after a second click", async () => {
    const { link, cli } = await daemonOn(bookshop(), await heldModel());
    const page = await open(link);
    await startReview(page);
    await page.button("Stop…").click();
    expect((await cli.json("status")).state).toBe("running");
    await page.button("Stop for good").click();
    await expect.poll(() => standing(page)).toBe("Stopped");
    expect((await cli.json("status")).state).toBe("aborted");
  });

  it("that ran out of budget is resumed with a new cap, in the unit that ran out", async () => {
    const root = bookshop({ "config.json": { budget: { usd: 0.000001, tokens: 10 } } });
    const page = await open((await daemonOn(root, await modelServer())).link);
    await page.visit("Runs");
    await page.button("Start").click();
    await expect.poll(() => standing(page)).toBe("Blocked");
    await expectAccessible(page);
    await page.getByLabel("New cap, tokens").fill("2000000");
    await page.button("Resume").click();
    await page.getByLabel("New cap, $").fill("1");
    await page.button("Resume").click();
    await expect.poll(() => standing(page)).toBe("Reject");
  });
});
