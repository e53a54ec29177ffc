import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { attempt, errno } from "../errors.js";
import { sha256 } from "../text/strings.js";

/** Files that carry their process in their name, so that others can tell when it has died and clear up after it. */

/** A process on another machine or in another container cannot be probed, so it shows life by touching its file. */
const FOREIGN_LEASE_MS = 30_000;
const SCRATCH = /\.(\d+-\d+-[0-9a-f]{8}-[0-9a-f]{8})\.tmp$/;

/** A name that no other call or process gives: process id, start time, machine, and a random part. */
export function newOwner(): string {
  return `${self()}-${randomBytes(4).toString("hex")}`;
}

/** Where to prepare what will be renamed to `path`. */
export function scratchPath(path: string, owner = newOwner()): string {
  return `${path}.${owner}.tmp`;
}

/** Removes the scratch files and folders of dead processes. It never fails: a leftover harms nothing. */
export function sweep(folder: string, descends: (name: string) => boolean = () => true): void {
  for (const entry of attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    const owner = SCRATCH.exec(entry.name)?.[1];
    if (owner === undefined) {
      if (entry.isDirectory() && descends(entry.name)) sweep(path);
    } else if (!isAlive(owner, path)) attempt(() => fs.rmSync(path, { recursive: true, force: true }));
  }
}

/** @param file what the owner touches */
export function isAlive(owner: string, file: string): boolean {
  const [pid, started] = owner.split("-");
  if (!isLocal(owner)) return isFresh(file);
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return errno(error) === "EPERM";
  }
  // A process id is used again, and a killed process keeps its own until its parent notices.
  if (started !== "0") return startOf(Number(pid)) === started;
  // Only Linux tells when a process started. Elsewhere, at least none has outlived a restart.
  return ageOf(file) < uptime() * 1000 + FOREIGN_LEASE_MS;
}

/** Whether a living owner is known by more than its process id. */
export function isCertain(owner: string, file: string): boolean {
  return owner.split("-")[1] !== "0" || isFresh(file);
}

function isFresh(file: string): boolean {
  return Math.abs(ageOf(file)) < FOREIGN_LEASE_MS;
}

function ageOf(file: string): number {
  return Date.now() - (attempt(() => fs.statSync(file).mtimeMs) ?? 0);
}

/** A Mac takes a new host name from each network that it joins, so it is known by the day its disk was set up. */
export function machineName(): string {
  const born = process.platform === "darwin" && attempt(() => fs.statSync("/Users").birthtimeMs);
  return born ? `mac-${born}` : hostname();
}

let identity: string | undefined;

function self(): string {
  if (identity === undefined) {
    const machine = sha256(machineName() + (attempt(() => fs.readlinkSync("/proc/self/ns/pid")) ?? "")).slice(0, 8);
    identity = `${process.pid}-${startOf(process.pid) ?? 0}-${machine}`;
  }
  return identity;
}

/** When a running process started, where the system tells. */
function startOf(pid: number): string | undefined {
  const stat = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  // A zombie whose other threads still run may yet finish a write.
  return fields?.[0] === "Z" && fields[17] === "1" ? undefined : fields?.[19];
}

export function isLocal(owner: string): boolean {
  return owner.split("-")[2] === self().split("-")[2];
}
