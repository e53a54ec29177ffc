import axe from "axe-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { cliIn } from "../support/cli.js";
import { launchChromium } from "./chromium.mjs";

/** The built daemon on a project. With `server`, that is its model. */
export async function daemonOn(root, server, port = 0) {
  const cli = cliIn(root, server?.env);
  const model = server ? ["--model", "gpt-4o-mini"] : [];
  const { child, done } = cli.start("start", "--foreground", "--json", "--port", `${port}`, ...model);
  const { url, token } = await new Promise((resolve, reject) => {
    let text = "";
    child.stdout.on("data", (chunk) => (text += chunk).endsWith("\n") && resolve(JSON.parse(text)));
    done.then(({ stderr }) => reject(new Error(`The daemon ended: ${stderr}`)));
  });
  const kill = () => child.kill("SIGKILL") && done;
  // Waited for, so that nothing writes to the project while it is being removed.
  onTestFinished(async () => void (await kill()));
  return { cli, url, port: new URL(url).port, link: `${url}/#token=${token}`, kill };
}

/** Gives the function that opens a page. A test fails if its page logs an error or asks another server for anything. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());

  return async (link, { tolerated = [], ...options } = {}) => {
    const context = await browser.newContext({ viewport: { width: 1360, height: 820 }, locale: "en-US", ...options });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (it) => new URL(it.url()).origin !== new URL(link).origin && faults.push(it.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults.filter((fault) => !tolerated.some((it) => it.test(fault)))).toEqual([]);
    });
    await page.goto(link);
    return Object.assign(page, {
      visit: (view) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: view }).click(),
      button: (name) => page.getByRole("button", { name, exact: true }),
      /** Waits until these words are on the page. */
      shows: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
      /** Waits until the keyboard is on an element that fits this selector. */
      focuses: (selector) => page.locator(`${selector}:focus`).waitFor(),
      card: (name) => page.locator(`[data-anima="${name}"]`),
    });
  };
}

/** In both themes, since contrast is among the rules. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  await expect.poll(() => page.locator(".loading").count()).toBe(0);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const told = serious.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`));
    expect(told, `${page.url()} (${colorScheme})`).toEqual([]);
  }
}
