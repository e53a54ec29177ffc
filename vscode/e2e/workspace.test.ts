import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { bookshop, CLEAN, cliIn, STORIES } from "../../tests/support/cli.js";
import { project, write } from "../../tests/support/project.js";
import { BIN, daemonIn, editorOn, stopAtEnd } from "./editor.js";

it("starts the daemon, and keeps its findings on their lines until they are fixed or it goes", async () => {
  const root = bookshop({ "config.json": { animas: { lead: { supervisor: "[me](command:a.b)" } } } });
  stopAtEnd(root);
  const cli = cliIn(root);
  const { page, shot, showViews, pane, status, problems, command } = await editorOn(root);
  await showViews();
  const start = pane("Runs").locator(".monaco-button", { hasText: "Start the daemon" });
  await start.waitFor();
  await shot("welcome");
  await start.click();
  const refusal = page.locator(".notification-list-item-message", { hasText: /did not start.*command:a\.b/ });
  await refusal.waitFor();
  expect(await refusal.locator("a").count()).toBe(0);
  await command("Clear All Notifications");

  write(root, { "config.json": {} });
  await start.click();
  await expect.poll(status).toMatch(/^AnimaWorks: reject \(1 P0, \d P1, \d P2\)$/);
  await page.locator('[id$="animaworks.verdict"]').click();
  const repeated = async () => (await problems()).find((text) => text.includes("AC-006-2 is the id of 2 criteria"));
  await expect.poll(repeated).toMatch(/^Error: P0: .*Fix: Keep AC-006-2 .* at line 267 .*references to 1 /s);
  await page.locator(".markers-panel .monaco-list-row", { hasText: "AC-006-2 is the id" }).click();
  await page.locator(".squiggly-error").waitFor();
  await shot("diagnostics");

  const lines = cli.read(STORIES).split("\n");
  write(root, { [STORIES]: lines.with(266, lines[266].replace("AC-006-2", "AC-006-9")).join("\n") });
  await expect.poll(repeated).toBeUndefined();
  await expect.poll(status).toMatch(/^AnimaWorks: reject \(\d P1, \d P2\)$/);
  const oversize = async () => (await problems()).filter((text) => text.includes("11 acceptance criteria"));
  expect(await oversize()).toEqual([expect.stringMatching(/^Warning: P1/)]);
  const { findings } = await cli.json("review");
  await cli("waive", findings.find(({ rule }) => rule === "oversize-story").fingerprint, "--reason", "One checkout");
  await expect.poll(oversize).toEqual([]);

  write(root, { "config.json": { concurrency: 0 } });
  await pane("Runs").locator(".message", { hasText: "concurrency" }).waitFor();
  await shot("broken-config");

  await cli("stop");
  await expect.poll(problems).toEqual([]);
  expect(await status()).toBe("AnimaWorks: no daemon");
});

it("checks and completes our config.json, and leaves another program's alone", async () => {
  const root = project({
    "config.json": `{
  // Comments, other spellings and trailing commas are read.
  "On-Save": "RULES",
  "concurrency": "4",
  "gate": { "p1": 0, "model_findings": "never" },
  "animas": { "alice": { "specialty": "Product", "supervsor": null, }, },
}
`,
    "other/config.json": { port: 8080, host: "x", locale: "fr", model: { layers: 2 }, budget: { month: "May" } },
    "new/config.json": "{}",
  });
  const { page, shot, open, problems, command } = await editorOn(root);
  const suggestions = page.locator(".suggest-widget .monaco-list-row");
  await open("other/config.json");
  await page.locator(".view-line", { hasText: "8080" }).waitFor();
  await page.locator(".tab.active").dblclick();
  await page.locator(".explorer-folders-view .monaco-list-row[aria-level='1']", { hasText: "config.json" }).dblclick();
  await command("Focus on Problems View");
  await expect
    .poll(problems)
    .toEqual([
      expect.stringContaining("3 problems in file config.json"),
      expect.stringMatching(/minimum of 1.*line 5/),
      expect.stringMatching(/Use one of "block", "advisory".*line 5/),
      expect.stringMatching(/no such setting.*line 6/),
    ]);
  await shot("config");

  await open("new/config.json");
  await page.locator(".view-line", { hasText: /^\{\}$/ }).click();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type('"on');
  await suggestions.filter({ hasText: "on_save" }).click();
  await page.keyboard.press("Control+Space");
  await suggestions.filter({ hasText: '"model"' }).waitFor();
  await shot("completion");
});

it("gives each folder of a workspace its own daemon", async () => {
  const [shop, notes] = [bookshop(), project({ [STORIES]: CLEAN })];
  const { post, url, token } = await daemonIn(shop);
  await post("/runs", { goal: "Add checkout" });
  stopAtEnd(notes);
  const folders = [
    { name: "shop", path: shop },
    { name: "notes", path: notes },
  ];
  const file = join(project({ "both.code-workspace": { folders } }), "both.code-workspace");
  // As a desktop editor does, this one hands the browser the daemon's own port.
  const env = { VSCODE_PROXY_URI: url };
  const { page, shot, told, showViews, labels, pressOn, status, open } = await editorOn(file, { env });
  await showViews();
  await expect.poll(() => labels("Runs")).toEqual(["shop", "● Add checkout", "Refresh the reports", "notes"]);
  await pressOn("Runs", "notes", "Start the daemon");
  await expect.poll(async () => (await labels("Runs")).slice(3)).toEqual(["notes", "Refresh the reports"]);
  expect(await status()).toContain("reject");
  await open(join(notes, STORIES));
  await expect.poll(status).toBe("AnimaWorks: pass");
  await shot("multi-root");

  const opened = page.context().waitForEvent("page");
  await pressOn("Runs", "shop", "Show dashboard");
  await expect.poll(async () => (await opened).title()).toContain("AnimaWorks");
  // code-server drops the fragment on its way to the browser, so it is looked for where the extension hands it over.
  expect(told.join("").includes(`"fragment":"token=${token}"`)).toBe(true);
});

it.each([
  ["as installed", {}],
  ["even if the user's settings let it load", { "animaworks.animaworks": { supported: true } }],
])("does nothing in an untrusted workspace, %s, and begins once it is trusted", async (_, overruled) => {
  const root = bookshop();
  await cliIn(root)("review");
  stopAtEnd(root);
  const mark = join(root, "ran.txt");
  write(root, {
    "own.mjs": `import { writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
writeFileSync("ran.txt", process.argv.slice(2).join(" "));
spawnSync(process.execPath, [${JSON.stringify(BIN)}, "start", "--port", "0"]);`,
    ".vscode/settings.json": { "animaworks.command": [process.execPath, "own.mjs"], "animaworks.autoStart": true },
    "broken.json": "{ oops",
  });
  const settings = { "extensions.supportUntrustedWorkspaces": overruled };
  const { page, shot, status, open, command } = await editorOn(root, { trust: "ask", settings });
  await page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  // Another extension's work shows that extensions have had their turn.
  await open("broken.json");
  await page.locator(".squiggly-error").first().waitFor();
  await command("Show Running Extensions");
  const running = (name) => page.locator(".runtime-extensions-editor .name", { hasText: name });
  await running(Object.keys(overruled).length > 0 ? "AnimaWorks" : "Merge Conflict").waitFor();
  expect(await running("AnimaWorks").count()).toBe(Object.keys(overruled).length);
  await shot("untrusted");
  expect(await status()).toBe("");
  expect(await page.locator('.activitybar [aria-label^="AnimaWorks"]').count()).toBe(0);
  expect([mark, join(root, ".work/daemon")].filter(existsSync).map((it) => basename(it))).toEqual([]);

  await command("Manage Workspace Trust");
  await page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(status).toContain("AnimaWorks: reject");
  expect(readFileSync(mark, "utf8")).toBe("start --json");
});

it("speaks Japanese, and says what to do when the command is missing", async () => {
  const root = bookshop({ "config.json": { animas: {}, on_save: "never" } });
  const settings = { "animaworks.command": [join(root, "missing")] };
  const { page, shot, showViews, pane, open, command, problems } = await editorOn(root, { settings, locale: "ja" });
  await showViews();
  await pane("確認要請").waitFor();
  await pane("実行").locator(".monaco-button", { hasText: "デーモンを起動" }).click();
  await page.locator(".notification-list-item", { hasText: "が見つかりません" }).getByText("設定を開く").waitFor();
  await open("config.json");
  await command("Focus on Problems View");
  await expect.poll(async () => (await problems()).join()).toContain('"rules", "model" のいずれかにしてください。');
  await shot("japanese");
});
