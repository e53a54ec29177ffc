// A Valkey or Redis of our own on a free loopback port, which keeps nothing on disk. The tests use it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));

export const REDIS_SERVER =
  process.env.REDIS_SERVER || ["valkey-server", "redis-server"].flatMap(onPath).find(existsSync);
export const NO_REDIS = "No valkey-server or redis-server is on the PATH. Install one, or name it in REDIS_SERVER.";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** @param settings gives more arguments, or others in place of the usual, for the port */
export async function startRedis(settings = () => []) {
  if (!REDIS_SERVER) throw new Error(NO_REDIS);
  const port = await freePort();
  let child;
  let ended;
  const killNow = () => child.kill("SIGKILL");
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      const args = ["--port", port, "--bind", "127.0.0.1", "--save", "", "--appendonly", "no", ...settings(port)];
      child = spawn(REDIS_SERVER, args.map(String), { cwd: tmpdir(), stdio: ["ignore", "pipe", "pipe"] });
      process.once("exit", killNow);
      ended = once(child, "close").finally(() => process.off("exit", killNow));
      let said = "";
      await new Promise((resolve, reject) => {
        const hear = (text) => {
          said += text;
          if (/ready to accept connections/i.test(said)) resolve();
        };
        for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
        ended.then(() => reject(new Error(`${REDIS_SERVER} did not start:\n${said}`)), reject);
      });
    },
    /** As a crash does: every job and key is lost. */
    async kill() {
      killNow();
      await ended;
    },
  };
  await redis.start();
  return redis;
}
