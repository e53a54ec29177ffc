// Preloaded into a measured process. As that exits, this tells its CPU time and peak memory on descriptor 3.
const { existsSync, readFileSync, writeSync } = require("node:fs");

if (require("node:worker_threads").isMainThread) {
  // A process that this one forks has another use for descriptor 3.
  process.execArgv.splice(process.execArgv.indexOf(`--require=${__filename}`), 1);
  process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    // On Linux, maxRSS starts at the size of the parent.
    const own = existsSync("/proc/self/status") && /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
    writeSync(3, JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1e6, mb: (own?.[1] ?? maxRSS) / 1024 }));
  });
}
