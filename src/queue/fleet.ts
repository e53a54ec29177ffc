import { addressOf, type QueueAddress, type QueueSetting } from "../config/queue.js";
import type { Target } from "../model/model.js";
import type { Dispatcher, Terms } from "./dispatcher.js";
import { withQueuePackages } from "./optional.js";
import type { Narrowed } from "./protocol.js";

type Opening = Omit<Terms, "models" | "timeoutSeconds">;

/** The workers behind a queue, as one job sees them. Nothing of BullMQ is loaded until it is opened. */
export class Fleet {
  readonly #models = new Set<string>();
  #address: QueueAddress | undefined;
  #dispatcher: Dispatcher | undefined;

  constructor(
    private readonly setting: QueueSetting,
    private readonly timeoutSeconds: number,
  ) {}

  get address(): QueueAddress {
    this.#address ??= addressOf(this.setting);
    return this.#address;
  }

  /** Its endpoint is the workers', so that prices and the cache are those of a run in process. It is known once open. */
  target(name: string, onNarrow: (change: Narrowed) => void): Target {
    const { shown } = this.address;
    const opened = () => {
      if (this.#dispatcher) return this.#dispatcher;
      throw new Error(`The queue at ${shown} is not open`);
    };
    this.#models.add(name);
    return {
      name,
      get endpoint() {
        return opened().endpointOf(name);
      },
      isRemote: true,
      call: (request, signal, onText) => opened().call(request, { signal, onText, onNarrow }),
    };
  }

  /** Connects, if there is any target, and waits briefly until each has a worker. */
  async open(terms: Opening): Promise<void> {
    const afterwards = " Then `animaworks resume` continues the run.";
    if (this.#models.size > 0) await (await this.connect({ ...terms, afterwards })).awaitWorkers();
  }

  async connect(terms: Opening): Promise<Dispatcher> {
    const { address, timeoutSeconds } = this;
    const { Dispatcher } = await withQueuePackages(() => import("./dispatcher.js"));
    terms.signal.throwIfAborted();
    this.#dispatcher = new Dispatcher(address, { ...terms, models: [...this.#models], timeoutSeconds });
    await this.#dispatcher.open();
    return this.#dispatcher;
  }

  /** Takes back every job that is still out. */
  async close(): Promise<void> {
    await this.#dispatcher?.close();
  }
}
