import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { parse } from "yaml";

/** `npm run test:long` gives the tests that repeat one thing the counts that the docs cite. */
const LONG = { ANIMAWORKS_LONG: "1", ANIMAWORKS_KILLS: "200", ANIMAWORKS_APPENDS: "1000", CHAOS_CLI: "1" };

/** A run syncs, renames and removes hundreds of small files, which on a disk is a third of a test's time. */
function scratchInMemory() {
  try {
    const { bavail, bsize } = statfsSync("/dev/shm");
    const isUsable = bavail * bsize > 2 ** 31 && !/ \/dev\/shm .*noexec/.test(readFileSync("/proc/mounts", "utf8"));
    return isUsable && !process.env.TMPDIR ? { TMPDIR: "/dev/shm" } : {};
  } catch {
    return {};
  }
}

// As in the bundle, or every operation would parse the packaged roles again.
const agents = join(import.meta.dirname, "agents");
const roles = readdirSync(agents).map((name) => readFileSync(join(agents, name), "utf8"));

export default defineConfig(({ mode }) => ({
  define: { BUNDLED_ROLES: JSON.stringify(JSON.stringify(roles.map((text) => [text, parse(text)]))) },
  test: {
    include: ["tests/**/*.test.ts"],
    env: mode === "long" ? LONG : scratchInMemory(),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    isolate: false,
    // One more than two cores, which would be idle while tests wait out a retry or a lease.
    maxWorkers: 3,
    // Fewer collections, and no optimising of grammars that parse only a few lines.
    execArgv: ["--min-semi-space-size=32", "--max-semi-space-size=64", "--liftoff-only"],
    experimental: { fsModuleCache: true },
  },
}));
