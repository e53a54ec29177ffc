/** Faults, classed by who can fix them. Each message names the file, the cause and the next step. */

export const EXIT = { ok: 0, rejected: 1, input: 2, blocked: 3, waiting: 4, interrupted: 130 } as const;

export abstract class Fault extends Error {
  abstract readonly exitCode: number;

  /** @param code a stable snake_case word for scripts, such as `unknown_supervisor` */
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Wrong usage, config or input: the user edits something and tries again. */
export class InputError extends Fault {
  readonly exitCode = EXIT.input;
}

/** The machine or a service stopped the work: a full disk, a held lock, a spent budget. */
export class BlockedError extends Fault {
  readonly exitCode = EXIT.blocked;
}

/** A log does not match its own hashes, so nothing may be built on it. */
export class BrokenLogError extends Fault {
  readonly exitCode = EXIT.rejected;
}

/** A person must decide something before the work can go on. */
export class WaitingError extends Fault {
  readonly exitCode = EXIT.waiting;
}

/** The work was stopped from outside. `resume` continues it, unless it was aborted. */
export class InterruptedError extends Fault {
  readonly exitCode = EXIT.interrupted;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function errno(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const WRITE_CAUSES: Record<string, [cause: string, next: string]> = {
  ENOSPC: ["the disk is full", "Free some space"],
  EDQUOT: ["the disk quota is used up", "Free some space"],
  EFBIG: ["the file size limit is reached", "Raise the limit"],
  EROFS: ["the file system is read-only", "Choose a writable folder with --work DIR"],
  EACCES: ["permission is denied", "Make it writable, or choose another folder with --work DIR"],
  EPERM: ["permission is denied", "Make it writable, or choose another folder with --work DIR"],
  ENOTDIR: ["a file stands where a folder is needed", "Move that file away"],
  EEXIST: ["a file stands where a folder is needed", "Move that file away"],
  EISDIR: ["a folder stands where a file is needed", "Move that folder away"],
};

/** Explains a failed write. Anything that is not a system error is returned as it is. */
export function writeFault(path: string, error: unknown): unknown {
  const code = errno(error);
  if (error instanceof Fault || code === undefined) return error;
  const [cause, next] = WRITE_CAUSES[code] ?? [messageOf(error), "Mend the cause"];
  return new BlockedError(
    "write_failed",
    `Cannot write ${path}: ${cause}. ${next}, then try again. Earlier reports and logs are whole.`,
  );
}

/** For probes that race with other processes, where a failure just means "not there". */
export function attempt<T>(probe: () => T): T | undefined {
  try {
    return probe();
  } catch {
    return undefined;
  }
}

/** Tells the user of something that does not stop the work. */
export type Warn = (message: string) => void;
