import { defineConfig } from "vitest/config";

// One editor and one browser at a time.
export default defineConfig({
  test: {
    include: ["e2e/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 120_000,
    fileParallelism: false,
    expect: { poll: { timeout: 45_000, interval: 200 } },
  },
});
