import { defineConfig } from "vitest/config";

// One browser at a time. The limits are for a loaded machine: every wait ends as soon as its condition holds.
export default defineConfig({
  test: {
    include: ["tests/web/*.browser.ts"],
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    isolate: false,
    maxWorkers: 1,
  },
});
