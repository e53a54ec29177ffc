import { spawn } from "node:child_process";
import { once } from "node:events";
import { BIN, scratch } from "./measure.mjs";

/** The built CLI's daemon, on a free loopback port. `flags` are Node's, and may use the IPC channel. */
export async function startDaemon(cwd, flags = []) {
  const args = [...flags, BIN, "start", "--foreground", "--port", "0", "--json"];
  const env = { PATH: process.env.PATH, HOME: scratch() };
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "inherit", "ipc"] });
  const exited = once(child, "exit");
  const { url, token } = await new Promise((resolve, reject) => {
    let text = "";
    exited.then(() => reject(new Error(`The daemon exited. It printed: ${text}`)));
    child.stdout.on("data", (chunk) => {
      text += chunk;
      if (text.endsWith("}\n")) resolve(JSON.parse(text));
    });
  });
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  return { child, url, token, kill };
}
