import { setTimeout as sleep } from "node:timers/promises";
import type { Trigger } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { logFailure, repeat } from "@iii-ts/core/worker";
import { checkGroupChanges, SPREAD_MS } from "../grouping/changes.ts";
import type { NamedQueues } from "./named-queues.ts";
import type { QueueSite } from "./served-queue.ts";

/** How soon this engine learns of another's settings, and of the queues that it has begun to use. */
const REVIEW_MS = 1000;

/** Stores an entry's settings at the start, and from then on keeps the entry in step with its backend. */
export class Upkeep {
  /** What to do for each subscriber when the defaults change. */
  readonly onNewDefaults = new Map<Trigger, () => Promise<void>>();
  isDeclared = false;
  stop: () => void = ignore;
  readonly #site: QueueSite;
  readonly #queues: NamedQueues;
  #declared: Promise<void> | undefined;

  constructor(site: QueueSite, queues: NamedQueues) {
    this.#site = site;
    this.#queues = queues;
  }

  /** Puts the file's settings in force. Throws a `ConfigError` for a change that the stored jobs rule out. */
  declare(): Promise<void> {
    this.#declared ??= this.#declare();
    return this.#declared;
  }

  start(): void {
    const { log } = this.#site.engine;
    const onFailure = logFailure(log, "Looking for new queues and settings failed, and will be tried again");
    this.stop = repeat(REVIEW_MS, () => this.#review(), onFailure);
  }

  async #declare(): Promise<void> {
    const { backend, records, settings } = this.#site;
    await records.refresh();
    settings.follow();
    const inUse = records.all("in-use/").map(([queue]) => queue);
    const isRunElsewhere = await checkGroupChanges(backend, settings, inUse);
    await settings.declare();
    // No job is accepted into the new groups while another engine could still run it by the old ones.
    if (isRunElsewhere) await sleep(SPREAD_MS);
    this.isDeclared = true;
  }

  async #review(): Promise<void> {
    const { backend, records, settings } = this.#site;
    if (backend.adapter.guarantees?.shared) {
      await records.refresh();
      const { subscriberDefaults } = settings;
      if (settings.follow()) this.#queues.followSettings();
      const haveDefaultsChanged = settings.subscriberDefaults !== subscriberDefaults;
      if (haveDefaultsChanged) await Promise.all(Array.from(this.onNewDefaults.values(), (apply) => apply()));
      await this.#queues.discover();
    }
    await this.#queues.review();
  }
}
