// Times the dashboard in Chromium on a small project and on a large one, and prints both with their ratio.
// With --folder, it leaves screenshots there.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../../tests/web/chromium.mjs";
import { startDaemon } from "../support/daemon.mjs";
import { median, scratch, timed } from "../support/measure.mjs";
import { thousands } from "../support/report.mjs";
import { makeProject, makeRun } from "./projects.mjs";

const SIZES = {
  small: { animas: 16, stories: 5, events: 200 },
  large: { animas: 200, stories: 750, events: 100_000 },
};
const [REPEATS, LIVE_MS, WRITERS] = [7, 6000, 4];

async function repeated(work) {
  const times = [];
  for (let i = 0; i < REPEATS; i++) times.push(await work(i));
  return median(times);
}

async function serve(root) {
  const { url, token, kill } = await startDaemon(root);
  const post = async (path, body) => {
    const headers = { authorization: `Bearer ${token}`, connection: "close" };
    const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  return { link: `${url}/#token=${token}`, post, kill };
}

/** In the page: from a change of address to the frame that shows what was asked for. */
async function arrive([hash, selector, text = ""]) {
  const began = performance.now();
  location.hash = hash;
  while (!document.querySelector(selector)?.textContent.includes(text)) {
    if (performance.now() - began > 120_000) throw new Error(`${hash} never showed ${selector}`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}

/** In the page: the time between frames. */
async function frames(ms) {
  const gaps = [];
  for (let last = performance.now(), end = last + ms; last < end; last += gaps.at(-1)) {
    await new Promise(requestAnimationFrame);
    gaps.push(performance.now() - last);
  }
  return gaps.sort((a, b) => a - b);
}

async function measure(name, size, browser, shots) {
  const root = join(scratch(), name);
  const chart = makeProject(root, size);
  const { run_id, events } = makeRun(root, chart, size.events);
  const daemon = await serve(root);
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  try {
    const rows = {};
    const go = (...place) => page.evaluate(arrive, place);
    const away = () => go("#/why", ".empty");
    rows["First page after the daemon starts, ms"] = await timed(async () => {
      await page.goto(daemon.link);
      await go("#/team", ".anima");
    });
    const { review, findings, facets } = await daemon.post("/ops/findingList", {});
    const severities = facets.severity.map(({ value }) => value);
    const views = {
      Team: ["#/team/quality", ".facts"],
      "the long run": [`#/runs/${run_id}`, ".events"],
      Review: ["#/review", ".finding"],
      "the review's report": ["#/reports", ".report"],
      Inbox: ["#/inbox", "#diffs-title"],
      Plan: ["#/plan", ".node"],
    };
    let elements = 0;
    for (const [view, place] of Object.entries(views)) {
      rows[`Open ${view}, ms`] = await repeated(() => away().then(() => go(...place)));
      elements = Math.max(elements, await page.evaluate(() => document.querySelectorAll("*").length));
      if (shots) await page.screenshot({ path: join(shots, `${name}-${place[0].split("/")[1]}.png`) });
    }
    rows["Elements in the largest view"] = elements;
    rows["Filter the findings, ms"] = await repeated((i) =>
      go(`#/review?severity=${severities[i % 2]}`, ".severity", severities[i % 2]),
    );

    const trace = async (what, id, run) => {
      await away();
      const place = `#/why/${id}?in=${run}`;
      rows[`Open Why in ${what}, ms`] = await go(place, ".cause");
      rows[`Then verify ${what}'s log, ms`] = await go(place, ".panel .badge", "Verified");
    };
    await trace("the review", findings.items[0].id, review.run_id);
    const [last] = (await daemon.post("/ops/runLog", { run: run_id })).items;
    const waits = [];
    let isTracing = true;
    const tracing = trace("the long run", last.id, run_id).finally(() => {
      isTracing = false;
    });
    for (; isTracing; await sleep(50)) waits.push(await timed(() => daemon.post("/ops/overview", {})));
    await tracing;
    rows["Slowest other request meanwhile, ms"] = Math.max(...waits);

    const names = Object.keys(chart).filter((it) => chart[it].supervisor);
    const work = async (title, assignee) => {
      const { task_id } = await daemon.post(`/runs/${run_id}/tasks`, { title });
      await daemon.post(`/runs/${run_id}/tasks/${task_id}/assign`, { assignee });
      return () => daemon.post(`/runs/${run_id}/tasks/${task_id}/complete`, {});
    };
    await go("#/team", ".anima");
    rows["From a logged task to its card, ms"] = await repeated(async (i) => {
      await work(`Live ${i}`, "writer");
      return go("#/team", '[data-anima="writer"]', `Live ${i}`);
    });
    let isLive = true;
    const writers = Array.from({ length: WRITERS }, async (_, n) => {
      for (let i = n; isLive; i += WRITERS) {
        const complete = await work(`Busy ${i}`, names[i % names.length]);
        await sleep(100);
        await complete();
      }
    });
    const gaps = await page.evaluate(frames, LIVE_MS);
    isLive = false;
    await Promise.all(writers);
    rows["Frame on the chart while tasks pour in: median, ms"] = median(gaps);
    rows["The same, 99th percentile, ms"] = gaps[Math.floor(gaps.length * 0.99)];
    return { Animas: Object.keys(chart).length, Findings: findings.total, "Events in the long run": events, ...rows };
  } finally {
    await page.close();
    await daemon.kill();
  }
}

export default async function web(report, { folder }) {
  const browser = await launchChromium();
  try {
    const small = await measure("small", SIZES.small, browser, folder);
    const large = await measure("large", SIZES.large, browser, folder);
    report.table(
      `The dashboard, in Chromium ${browser.version()}.`,
      ["Measure", "Small", "Large", "Ratio"],
      Object.entries(small).map(([row, value]) => [
        row,
        thousands(value),
        thousands(large[row]),
        (large[row] / value).toFixed(1),
      ]),
    );
  } finally {
    await browser.close();
  }
}
