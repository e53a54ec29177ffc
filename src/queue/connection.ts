import { isIP } from "node:net";
import { Redis } from "ioredis";
import type { QueueAddress } from "../config/queue.js";
import { BlockedError, errno, type Fault, InputError, messageOf } from "../errors.js";
import { withinTime } from "../model/deadline.js";

const CONNECT_SECONDS = 4;
const RECONNECT_MS = 250;
/** Longer than an idle BullMQ worker blocks for its next job. */
const DEAD_SOCKET_MS = 15_000;
const GOODBYE_SECONDS = 1;

/** One connection for commands and one for listening. Once open, both reconnect until they are closed. */
export class Link {
  readonly commands: Redis;
  readonly listener: Redis;
  #trouble: unknown;
  #closed = false;

  /** @param afterwards ends each fault's message */
  constructor(
    readonly address: QueueAddress,
    private readonly afterwards = "",
  ) {
    const { host, port, db, username, password, tls } = address;
    const connection = () =>
      new Redis({
        ...{ host, port, db, username, password },
        ...(tls && { tls: { servername: isIP(host) ? undefined : host } }),
        lazyConnect: true,
        // A command waits out a restart. How long is for the beat to decide, which can say why it gave up.
        maxRetriesPerRequest: null,
        retryStrategy: () => (this.#closed ? null : RECONNECT_MS),
        socketTimeout: DEAD_SOCKET_MS,
        disconnectTimeout: 0,
      })
        .on("error", (error) => {
          this.#trouble = error;
        })
        .on("ready", () => {
          this.#trouble = undefined;
        });
    this.commands = connection();
    this.listener = connection();
  }

  get isConnected(): boolean {
    return this.commands.status === "ready";
  }

  /** Connects and listens, or throws a fault that says why not. */
  async open(channel: string, hear: (message: string) => void, signal: AbortSignal): Promise<void> {
    const both = [this.commands, this.listener];
    // `connect` itself says only "Connection is closed", and passes over a database that does not exist.
    const failed = new Promise<never>((_, reject) => {
      for (const redis of both) redis.once("error", reject);
    });
    const connect = async () => {
      await Promise.all(both.map((redis) => redis.connect()));
      await this.listener.on("message", (_channel, message) => hear(message)).subscribe(channel);
    };
    await this.within(signal, () => Promise.race([failed, connect()]));
  }

  /** Does a first piece of work, which has no restart to wait out. If it fails, the link is closed. */
  async within(signal: AbortSignal, work: () => Promise<unknown>): Promise<void> {
    try {
      await withinTime(CONNECT_SECONDS, signal, work);
    } catch (error) {
      this.#disconnect();
      signal.throwIfAborted();
      throw this.fault(error);
    }
  }

  /** What went wrong, by default with the connection, and the next step. */
  fault(error: unknown = this.#trouble ?? (this.isConnected ? "it does not answer" : "it hung up")): Fault {
    const { address, afterwards } = this;
    const { shown, password, tls } = address;
    const said = messageOf(error).replace(/(?: script: .*|\.)$/s, "");
    const cause = /RESP type|^Protocol error/.test(said) ? "something else answers there" : said;
    if (/^(?:WRONGPASS|NOAUTH|ERR invalid password)/.test(cause)) {
      return new InputError(
        "queue_password",
        `The queue at ${shown} ${password ? "refuses that user or password" : "needs a password"}. ` +
          "Set ANIMAWORKS_QUEUE_URL to its whole URL, as in redis://:<password>@<host>:6379." +
          afterwards,
      );
    }
    if (error instanceof Error && error.name === "ReplyError") {
      return new BlockedError(
        "queue_refused",
        `The queue at ${shown} refused a command: ${cause}. Check its URL, and the server's memory and access rules.${afterwards}`,
      );
    }
    const next = /cert/i.test(`${errno(error)} ${cause}`)
      ? "Use the host name in its certificate, and name a private CA's file in NODE_EXTRA_CA_CERTS"
      : `Check the URL, and that Redis or Valkey listens there ${tls ? "with" : "without"} TLS`;
    return new BlockedError(
      "queue_unreachable",
      `Cannot reach the queue at ${shown}: ${errno(error) ?? cause}. ${next}.${afterwards}`,
    );
  }

  /** Gives the last commands a moment, as a server that is away would keep them waiting for good. */
  async close(goodbye: () => Promise<unknown>): Promise<void> {
    if (this.isConnected) await withinTime(GOODBYE_SECONDS, new AbortController().signal, goodbye).catch(() => {});
    this.#disconnect();
  }

  #disconnect(): void {
    this.#closed = true;
    this.commands.disconnect();
    this.listener.disconnect();
  }
}
