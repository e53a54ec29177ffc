import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { authorServer } from "../../tests/author/support.js";
import { bookshop } from "../../tests/support/cli.js";
import { project } from "../../tests/support/project.js";
import { daemonIn, editorOn } from "./editor.js";

const REQUESTS = "Approval requests";
const MARKUP = '<img src=x onerror="document.title=1"> **Ship** [now](command:workbench.action.closeFolder) $(bug)?';

it("follows the selected run, filters, decides requests, shows events and stops a run", async () => {
  const root = bookshop();
  const { get, post, cli, url, token } = await daemonIn(root);
  const begin = async (goal) => `/runs/${(await post("/runs", { goal })).run_id}`;
  const checkout = await begin("Add checkout");
  const task = async (title, ...steps) => {
    const { task_id } = await post(`${checkout}/tasks`, { title });
    for (const [verb, body] of steps) await post(`${checkout}/tasks/${task_id}/${verb}`, body);
  };
  const assign = ["assign", { assignee: "dave" }];
  await task("Design the cart", assign, ["complete"]);
  await task("Call the bank", assign, ["fail", { error: "timeout" }]);
  await task("Write the form", assign, ["progress", { progress: 40 }]);
  const ask = (description, options) => post(`${checkout}/requirements`, { description, options });
  await ask("Deploy to staging?");
  await ask("Drop the old table?");
  await ask("Which currency?", ["USD", "JPY"]);
  await ask(MARKUP, ["<b>OAuth</b>", "Passwords"]);
  const decisions = async () =>
    (await get(`${checkout}/requirements`)).map((it) => [it.state, it.selected_option, it.comment]);
  const search = await begin("Add search");
  await Promise.all(Array.from({ length: 130 }, () => post(`${search}/heartbeat`)));
  await post(`${search}/requirements`, { description: "Index the titles only?" });

  const { page, shot, showViews, labels, row, pane, pressOn, pressTitle, webview, command } = await editorOn(root);
  await showViews();
  await expect.poll(() => labels("Runs")).toEqual(["● Add search", "Add checkout", "Refresh the reports"]);
  await expect.poll(async () => (await labels("Events"))[0]).toBe("requirement.created");
  await pane("Events").locator(".monaco-list").press("End");
  await expect.poll(() => row("Events", "Show older events").innerText()).toContain("32 more");
  await row("Events", "Show older events").click();
  await row("Events", "Show older events").waitFor({ state: "detached" });
  await pane("Events").locator(".monaco-list").press("End");
  await expect.poll(async () => (await labels("Events")).at(-1)).toBe("run.started");

  await row("Runs", "Add checkout").click();
  await expect.poll(() => labels("Tasks")).toEqual(["Design the cart", "Call the bank", "Write the form"]);
  expect(await labels(REQUESTS)).toEqual(["Deploy to staging?", "Drop the old table?", "Which currency?", MARKUP]);
  await row(REQUESTS, "Ship").hover();
  const tooltip = page.locator(".monaco-hover", { hasText: MARKUP });
  await tooltip.waitFor();
  expect(await tooltip.locator("a, img, strong").count()).toBe(0);
  await shot("views");

  await pressTitle("Runs", "Hide ended runs");
  await expect.poll(() => labels("Runs")).toEqual(["Add search", "● Add checkout"]);
  await pressTitle("Tasks", "Hide completed");
  await expect.poll(() => labels("Tasks")).toEqual(["Write the form"]);
  await task("Test the form");
  await expect.poll(() => labels("Tasks")).toEqual(["Write the form", "Test the form"]);

  await pressOn(REQUESTS, "Deploy to staging?", "Approve");
  await row(REQUESTS, "Deploy to staging?").waitFor({ state: "detached" });
  await pressOn(REQUESTS, "Drop the old table?", "Reject");
  await row(REQUESTS, "Drop the old table?").waitFor({ state: "detached" });
  await pressOn(REQUESTS, "Which currency?", "Approve");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "JPY" }).click();
  await expect.poll(() => labels(REQUESTS)).toEqual([MARKUP]);

  await row(REQUESTS, "Ship").click();
  expect(await webview().locator("h1").innerText()).toBe(MARKUP);
  expect(await webview().locator("main :is(a, img, b)").count()).toBe(0);
  await webview().getByLabel("<b>OAuth</b>").check();
  await webview().getByLabel("Comment").fill("We have SSO");
  await task("News while typing");
  await row("Tasks", "News while typing").waitFor();
  await shot("request");
  await webview().getByRole("button", { name: "Approve" }).click();
  await expect.poll(decisions).toEqual([
    ["approved", null, null],
    ["rejected", null, null],
    ["approved", "JPY", null],
    ["approved", "<b>OAuth</b>", "We have SSO"],
  ]);
  await expect.poll(() => webview().getByRole("status").innerText()).toBe("approved");
  await pressTitle(REQUESTS, "Show resolved");
  await expect.poll(() => labels(REQUESTS)).toHaveLength(4);
  await shot("decided");

  await pane("Events").locator(".monaco-list").press("Home");
  await row("Events", "requirement.approved").click();
  await page.locator(".view-line", { hasText: /"comment":\s"We\shave\sSSO"/ }).waitFor();
  await shot("event");

  const states = async () => [(await get(checkout)).state, (await get(search)).state];
  const dialog = page.locator(".monaco-dialog-box");
  await pressTitle("Runs", "Emergency stop");
  await dialog.getByText('Stop "Add checkout"?').waitFor();
  await shot("stop");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await pressOn("Runs", "Add search", "Emergency stop");
  await dialog.getByRole("button", { name: "Stop this run" }).click();
  await expect.poll(states).toEqual(["running", "aborted"]);
  await begin("Add reviews");
  await row("Runs", "Add reviews").waitFor();
  await command("Emergency stop");
  await dialog.getByRole("button", { name: "Stop every run (2)" }).click();
  await expect.poll(() => get("/runs")).toEqual([]);
  await pane("Runs").getByText("Every run has ended.").waitFor();

  // code-server would send the browser through its own proxy, whose Host the daemon refuses.
  await pressTitle("Runs", "Show dashboard");
  await page.getByRole("button", { name: "Copy link" }).waitFor();
  await shot("dashboard");
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${url}/#token=${token}`);

  await cli("stop");
  await pane("Runs").getByText("The daemon has stopped").waitFor();
  await expect.poll(async () => [await labels(REQUESTS), await labels("Events")]).toEqual([[], []]);
  await shot("disconnected");
  await cli("start", "--port", "0");
  await pane("Runs").getByText("Show them").click();
  await expect.poll(() => labels("Runs")).toContain("● Add checkout");
});

it("takes a run from a goal through its questions and its change, and resumes it for the person", async () => {
  const root = project({ "README.md": "# Shop\n" });
  const model = await authorServer();
  const { cli, get } = await daemonIn(root, model.env);
  const { run_id } = await cli.json("run", model.words.goal, "--model", "m");
  const settings = { "workbench.colorTheme": "Default Dark Modern" };
  const { page, shot, showViews, row, pressOn, webview, status } = await editorOn(root, { settings });
  await showViews();

  await pressOn(REQUESTS, "How long after delivery", "Approve");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "14 days" }).click();
  await row(REQUESTS, "How long after delivery").waitFor({ state: "detached" });
  await row(REQUESTS, "Who pays").click();
  await webview().getByLabel("Comment").fill("Half each");
  await shot("question");
  await webview().getByRole("button", { name: "Approve" }).click();

  // The row's own button shows the change instead of approving it unseen.
  await pressOn(REQUESTS, "The draft passed the gate", "Approve");
  await webview().locator(".added", { hasText: "US-001: Request a return" }).first().waitFor();
  expect(existsSync(join(root, "docs/requirements"))).toBe(false);
  await shot("promotion");
  await webview().getByRole("button", { name: "Approve" }).click();

  await expect.poll(async () => (await get(`/runs/${run_id}`)).state).toBe("completed");
  expect(cli.read("docs/requirements/order-returns-stories.md")).toMatch(/14 days.*Half each/s);
  await expect.poll(status).toContain("AnimaWorks: pass");
});
