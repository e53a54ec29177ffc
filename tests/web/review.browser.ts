import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeRun } from "../../bench/web/projects.mjs";
import { bookshop, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { daemonOn, expectAccessible, useBrowser } from "./support.js";

const open = useBrowser();
const ids = (page) => page.locator(".severity").allTextContents();

describe("the review", () => {
  it("gives the verdict, filters the findings, opens one, and waives it", async () => {
    const { link, cli } = await daemonOn(bookshop());
    const page = await open(link);
    await page.visit("Review");
    expect(await page.locator(".seal").textContent()).toBe("Reject");
    await page.getByLabel("Severity").selectOption("P0");
    await expect.poll(() => ids(page)).toEqual(["P0-001"]);
    await page.getByRole("button", { name: "P0-001" }).click();
    await page.reload();
    await page.shows("**AC-006-2** (failure)");
    await page.shows("Give each repeat an unused id");
    await expectAccessible(page);

    await page.getByLabel("Reason for waiving").fill("Renumbered next week");
    await page.keyboard.press("Enter");
    await page.shows("No finding fits these filters");
    expect(cli.read(".work/baseline.json")).toContain("Renumbered next week");
    await expectAccessible(page);
    await page.getByLabel("Standing").selectOption("accepted");
    await page.shows("Renumbered next week");
    await page.button("Take the waiver back").click();
    await expect.poll(() => page.locator(".verdict .P0 dd").allTextContents()).toEqual(["1"]);

    // A daemon too busy to answer is not left with a request for each letter typed.
    await page.route("**/ops/findingList", () => {});
    const asked = page.waitForRequest((it) => Boolean(it.postData()?.includes('"search":"o"')));
    await page.getByLabel("Search").fill("o");
    const first = await asked;
    await page.getByLabel("Search").fill("or");
    await expect.poll(() => first.failure()?.errorText).toBe("net::ERR_ABORTED");
  });

  it("traces a finding to its goal, and says when the log has been altered", async () => {
    const { link, cli } = await daemonOn(bookshop());
    const page = await open(link);
    await page.visit("Review");
    await page.getByRole("button", { name: "P0-001" }).click();
    await page.getByRole("link", { name: "Why this finding?" }).click();
    await page.shows("Verified");
    const kinds = await page.locator(".cause b").allTextContents();
    expect(kinds).toEqual(expect.arrayContaining(["Goal", "Task", "Rules", "Merge", "Finding", "Gate"]));
    expect(await page.locator(".cause[aria-current]").textContent()).toContain("P0-001");
    await expectAccessible(page);
    await page.locator(".cause", { hasText: "Gate" }).press("Enter");
    await page.focuses('.cause[aria-current]:has(b:text-is("Gate"))');

    const log = join(cli.root, ".work/runs", /in=(\w+)/.exec(page.url())[1], "events.jsonl");
    writeFileSync(log, readFileSync(log, "utf8").replace("Refresh the reports", "Refresh the rewards"));
    await page.reload();
    await page.shows("Broken");
    await page.shows("Line 1:");
  });

  it("traces and verifies a log so long that it is read in another thread", async () => {
    const root = project();
    const { run_id, events } = makeRun(root, { lead: {}, dave: { supervisor: "lead" } }, 6000);
    const { url, link } = await daemonOn(root);
    const page = await open(link, { tolerated: [/status of 404/] });
    await page.goto(`${url}/#/runs/${run_id}`);
    await page.getByRole("link", { name: "llm.response" }).first().click();
    await page.shows(`${events.toLocaleString("en")} events`);
    await page.shows("Verified");
    expect(await page.locator(".cause b").allTextContents()).toEqual(["Goal", "Task", "Model call"]);
    await page.goto(`${url}/#/why/US-404`);
    await page.shows('is named "US-404"');
  });

  it("draws a report's diagram, and links only to other reports", async () => {
    const { link, cli } = await daemonOn(bookshop());
    const page = await open(link);
    await page.visit("Reports");
    await page.getByRole("link", { name: "Map of the code" }).click();
    await expect.poll(() => page.locator(".entity").allTextContents()).toContain("OrderItem");
    await expectAccessible(page);

    const links = "[a](https://example.com/) [b](javascript:alert(1)) [c](/openapi.json) [d](08_diffs.md) <i>e</i>";
    cli.write({ ".work/09_notes.md": `${links} ![f](https://example.com/f.png)\n` });
    await page.goto(page.url().replace("02_context_unified", "09_notes"));
    await page.shows("<i>e</i>");
    const hrefs = await page.locator(".report [href], .report [src]").evaluateAll((all) => all.map((it) => it.hash));
    expect(hrefs).toEqual(["#/reports/08_diffs.md"]);

    const fan = Array.from({ length: 30 }, (_, i) => `n${i + 1}["Screen ${i}"]\nn0 --> n${i + 1}\n`).join("");
    cli.write({
      ".work/09_wide.md": `${"Text.\n\n".repeat(60)}\`\`\`mermaid\nflowchart TD\nn0["Home"]\n${fan}\`\`\`\n`,
    });
    await page.goto(page.url().replace("09_notes", "09_wide"));
    const hidden = () => page.getByRole("group", { name: "Diagram" }).evaluate((it) => it.scrollWidth - it.clientWidth);
    await page.button("Actual size").waitFor();
    expect(await hidden()).toBe(0);
    await page.button("Actual size").click();
    await expect.poll(hidden).toBeGreaterThan(0);

    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(0);
    await page.getByRole("link", { name: "Map of the code" }).click();
    await page.shows("OrderItem");
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(0);
  });
});

describe("markup in a story's title", () => {
  it("stays text in every view", async () => {
    // In a code span, since the reader of markdown drops bare tags before the dashboard could meet them.
    const title = '`<img src=x onerror="alert(1)"><b id=run>Place</b>` an order';
    const root = bookshop();
    write(root, { [STORIES]: readFileSync(join(root, STORIES), "utf8").replaceAll("Place an order", title) });
    const page = await open((await daemonOn(root)).link);
    const isText = async () => {
      await page.shows("<img src=x onerror=");
      expect(await page.locator("main img, #run").count()).toBe(0);
    };
    for (const view of ["Plan", "Inbox", "Reports", "Review"]) {
      await page.visit(view);
      await page.getByRole("heading", { level: 1, name: view }).waitFor();
      await isText();
    }
    await page.getByRole("button", { name: "oversize-story" }).click();
    await page.getByRole("link", { name: "Why this finding?" }).click();
    await page.shows("Verified");
    await isText();
  });
});
