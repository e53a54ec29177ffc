import { existsSync, readFileSync } from "node:fs";
import type { Hono } from "hono";
import type { Env } from "./guards.js";

const HTML = "text/html; charset=utf-8";

/** The dashboard, which the build puts beside this bundle. These need no token, so they tell nothing of the project. */
const FILES = [
  { path: "/", name: "index.html", type: HTML },
  { path: "/app.js", name: "app.js", type: "text/javascript; charset=utf-8" },
  { path: "/app.css", name: "app.css", type: "text/css; charset=utf-8" },
  { path: "/icon.svg", name: "icon.svg", type: "image/svg+xml" },
];

/** For a server that runs from the sources or the library, with no dashboard beside it. */
const PLAIN_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>AnimaWorks</title>
<h1>AnimaWorks is running</h1>
<p>This copy has no dashboard. Run <code>npm run build</code>, then <code>animaworks restart</code>.</p>
</html>
`;

const POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses every way of turning a string into HTML.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "cache-control": "no-cache",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

export function servePage(app: Hono<Env>): void {
  for (const { path, name, type } of FILES) {
    const file = new URL(`web/${name}`, import.meta.url);
    // Read at the start, so that an upgrade on the disk never gives this daemon a newer page than its API.
    const body = existsSync(file) ? readFileSync(file, "utf8") : type === HTML ? PLAIN_PAGE : undefined;
    if (body !== undefined) app.get(path, (c) => c.body(body, 200, { ...HEADERS, "content-type": type }));
  }
}
