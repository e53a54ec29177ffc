import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import { cliIn } from "../../tests/support/cli.js";
import { project, write } from "../../tests/support/project.js";

const VSIX = resolve(import.meta.dirname, "../animaworks.vsix");
export const BIN = process.env.ANIMAWORKS_BIN ?? resolve(import.meta.dirname, "../../dist/cli/main.js");

function program(variable, ...names) {
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or give its path in ${variable}.`);
  return found;
}

/** The editor calls no other host, and shows nothing that the test did not ask for. */
const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "chat.disableAIFeatures": true,
  "remote.autoForwardPorts": false,
  "git.enabled": false,
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "editor.minimap.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "animaworks.command": [process.execPath, BIN],
};

/** The project's daemon, started as at a terminal, with a way to call it. */
export async function daemonIn(root, env = {}) {
  const cli = cliIn(root, env);
  const { url, token } = await cli.json("start", "--port", "0");
  stopAtEnd(root);
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return { cli, url, token, get: (path) => call("GET", path), post: (path, body = {}) => call("POST", path, body) };
}

export function stopAtEnd(root) {
  onTestFinished(() => void execFileSync(process.execPath, [BIN, "stop", "-C", root]));
}

/** It translates nothing of the editor, which takes a language only if some pack offers it. */
function offerLanguage(home, locale) {
  const extensions = [{ extensionIdentifier: { id: "test.pack" }, version: "1.0.0" }];
  const pack = { hash: "1", label: locale, extensions, translations: { vscode: join(home, "nothing.json") } };
  write(home, { "nothing.json": { contents: {} }, "data/languagepacks.json": { [locale]: pack } });
}

/** code-server with the packaged extension installed, open in Chromium on a folder or a `.code-workspace` file. */
export async function editorOn(path, { trust = "off", settings = {}, env: more = {}, locale = "" } = {}) {
  const home = project();
  write(home, { "data/User/settings.json": { ...SETTINGS, ...settings } });
  const server = program("CODE_SERVER", "code-server");
  // conda's launcher takes the first `node` on PATH, and has its own beside it.
  const PATH = [resolve(server, ".."), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: home, EXTENSIONS_GALLERY: "{}", ...more };
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  execFileSync(server, [...folders, "--install-extension", VSIX], { env, stdio: "pipe" });
  if (locale) offerLanguage(home, locale);

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet];
  if (locale) flags.push("--locale", locale);
  if (trust === "off") flags.push("--disable-workspace-trust");
  const child = spawn(server, [...folders, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(child, "exit");
  onTestFinished(async () => {
    // Its own process group, which holds the extension host too.
    process.kill(-child.pid, "SIGKILL");
    await closed;
  });
  const url = await new Promise((found, fail) => {
    let said = "";
    child.stdout.on("data", (text) => {
      said += text;
      const match = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(said);
      if (match) found(match[1]);
    });
    closed.then(() => fail(new Error(`code-server ended: ${said}`)));
  });

  const browser = await chromium.launch({
    executablePath: program("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, permissions });
  page.setDefaultTimeout(60_000);
  const shot = async (name) => {
    if (!process.env.SCREENSHOTS) return;
    mkdirSync(process.env.SCREENSHOTS, { recursive: true });
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), animations: "disabled" });
  };
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await shot(`failed-${task.name.slice(0, 24).replace(/\W/g, "-")}`);
    await browser.close();
  });
  /** All that the extension host has told the window. */
  const told = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => told.push(String(payload))));
  await page.goto(`${url}/?${path.endsWith(".code-workspace") ? "workspace" : "folder"}=${encodeURIComponent(path)}`);
  await page.locator(".statusbar").waitFor();
  return { page, shot, told, ...handlesOf(page) };
}

function handlesOf(page) {
  const pane = (title) => page.locator(".sidebar .pane", { has: page.locator(`h3.title:text-is("${title}")`) });
  const row = (title, text) => pane(title).locator(".monaco-list-row", { hasText: text }).first();
  const pick = async (typed, shown) => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(typed);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: shown }).first().click();
  };
  const press = async (holder, label) => {
    await holder.hover();
    await holder.locator(`.action-label[aria-label^="${label}"]`).click();
  };
  /** In the order shown, which is not the order in the document. */
  const textsOf = (rows, part) =>
    rows.evaluateAll(
      (all, part) =>
        all
          .toSorted((a, b) => a.dataset.index - b.dataset.index)
          .map((it) => (part ? it.querySelector(part)?.textContent : it.getAttribute("aria-label"))),
      part,
    );
  return {
    pane,
    row,
    labels: (title) => textsOf(pane(title).locator(".monaco-list-row:visible"), ".label-name"),
    /** Clicks a button of a row, or of a view's title. */
    pressOn: (title, text, label) => press(row(title, text), label),
    pressTitle: (title, label) => press(pane(title).locator(".pane-header"), label),
    command: (name) => pick(`>${name}`, name),
    open: (path) => pick(path, path.split("/").at(-1)),
    showViews: () => page.locator('.activitybar .action-item:has([aria-label^="AnimaWorks"])').click(),
    status: async () => (await page.locator('[id$="animaworks.verdict"]:visible').allInnerTexts()).join().trim(),
    problems: () => textsOf(page.locator(".markers-panel .monaco-list-row:visible")),
    webview: () => page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame"),
  };
}
