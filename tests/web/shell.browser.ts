import { describe, expect, it } from "vitest";
import { bookshop } from "../support/cli.js";
import { project } from "../support/project.js";
import { daemonOn, expectAccessible, useBrowser } from "./support.js";

const open = useBrowser();

/** Chromium logs each request that fails, whatever the page makes of it. */
const FAILED_REQUESTS = [/^Failed to load resource: (?:net::ERR_|the server responded with a status of 401)/];

describe("the page", () => {
  it("says that the daemon is lost, and reconnects where it was with the next link", async () => {
    const root = bookshop();
    const first = await daemonOn(root);
    const page = await open(first.link, { tolerated: FAILED_REQUESTS });
    await page.visit("Plan");
    await page.shows("Place an order");
    await first.kill();
    await page.shows("Disconnected from the daemon.");
    await page.shows("Place an order");
    await expectAccessible(page);

    const second = await daemonOn(root, undefined, first.port);
    await page.shows("This link has expired");
    await expectAccessible(page);
    await page.goto(second.link);
    await page.shows("Place an order");
    expect(page.url()).toBe(`${second.url}/#/plan`);
    await second.cli("plan", "add", "Wrap as a gift");
    await page.shows("Wrap as a gift");
    expect(await page.getByText("Disconnected").count()).toBe(0);
  });

  it("asks for the link if it has no token, and keeps the token out of the address", async () => {
    const { url, link } = await daemonOn(project());
    const page = await open(`${url}/#/inbox`);
    await page.shows("This page needs its link");
    await page.getByLabel("Link").fill("hello");
    await page.button("Open").click();
    await page.shows("That is not a new link");
    await page.getByLabel("Link").fill(link);
    await page.button("Open").click();
    await page.shows("No change awaits you");
    const policy = (await page.reload()).headers()["content-security-policy"];
    expect(policy).toMatch(/default-src 'none'; script-src 'self';.*require-trusted-types-for 'script'/);
    expect(policy).not.toContain("unsafe");
    await page.shows("No change awaits you");
    expect(page.url()).toBe(`${url}/#/inbox`);
  });

  it("says what to do in an empty project, for a broken config and for a wrong address", async () => {
    const { url, link, cli } = await daemonOn(project());
    const page = await open(link, { tolerated: [/status of 404/] });
    await page.shows("This needs a model");
    await page.visit("Review");
    await page.shows("No requirements were found");
    expect(await page.locator(".findings, .figures").count()).toBe(0);
    await page.visit("Runs");
    await page.button("Start").click();
    await page.getByRole("heading", { name: "Map the code, review" }).waitFor();
    await page.button("Resume").waitFor();
    expect(await page.getByLabel("New cap").count()).toBe(0);
    const states = {
      plan: "The plan is empty",
      why: "Follow a link from a finding",
      "why/P9-%": "No event, finding, story, diff or report is named",
      "runs/ZZ": "No run in .work/runs is named",
      "team/nobody": "No anima is named",
      "reports/..%2Fconfig.json": "There is no report",
      nowhere: "There is no such view",
    };
    for (const [place, words] of Object.entries(states)) {
      await page.goto(`${url}/#/${place}`);
      await page.shows(words);
    }
    cli.write({ "config.json": '{"animas": {' });
    await page.shows("The last good chart is still in use.");
    await expectAccessible(page);
  });

  it("follows the system's theme and language until told otherwise, and fits 900 pixels", async () => {
    const { url, link } = await daemonOn(bookshop());
    const page = await open(link, { locale: "ja-JP", colorScheme: "dark", viewport: { width: 900, height: 700 } });
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    const titles = {
      team: "チーム",
      runs: "実行",
      review: "レビュー",
      reports: "レポート",
      inbox: "受信箱",
      plan: "プラン",
    };
    for (const [view, name] of Object.entries(titles)) {
      await page.goto(`${url}/#/${view}`);
      await page.getByRole("heading", { level: 1, name }).waitFor();
      await page.locator(".sheet").first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(900);
    }
    expect(await red()).toBeLessThan(50);
    await page.getByLabel("テーマ").selectOption("light");
    await page.button("English").click();
    await page.reload();
    await page.getByRole("heading", { level: 1, name: "Plan" }).waitFor();
    expect(await red()).toBeGreaterThan(200);
    expect(await page.locator("html").getAttribute("lang")).toBe("en");
  });
});
