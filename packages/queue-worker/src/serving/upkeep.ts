import { setTimeout as sleep } from "node:timers/promises";
import { notApplied, type Trigger } from "@iii-ts/core";
import { codeOf, ignore, messageOf } from "@iii-ts/core/protocol";
import { logFailure, repeat } from "@iii-ts/core/worker";
import type { JobPolicy } from "@iii-ts/jobs";
import { checkGroupChanges, SPREAD_MS } from "../grouping/changes.ts";
import type { NamedQueues } from "./named-queues.ts";
import type { QueueSite } from "./served-queue.ts";

/** How soon this engine learns of another's settings, and of the queues that it has begun to use. */
const REVIEW_MS = 1000;
/** Leaves a job time to be stored before another engine's change has spread. */
const STALE_MS = SPREAD_MS * 0.75;

/** Stores an entry's settings at the start, and from then on keeps the entry in step with its backend. */
export class Upkeep {
  /** What to do for each subscriber when the defaults change. */
  readonly onNewDefaults = new Map<Trigger, () => Promise<void>>();
  isDeclared = false;
  stop: () => void = ignore;
  readonly #site: QueueSite;
  readonly #queues: NamedQueues;
  #declared: Promise<void> | undefined;
  #reading: Promise<void> | undefined;
  #readAt = -Infinity;
  #subscriberDefaults: JobPolicy | undefined;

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

  /** Reads the settings now, if this engine may have missed a change that another one takes to have spread. */
  readIfStale(): Promise<void> | undefined {
    const { guarantees, control } = this.#site.backend.adapter;
    if (!guarantees?.shared || !control?.regroup || performance.now() - this.#readAt < STALE_MS) return undefined;
    return this.#read().catch((cause: unknown) =>
      Promise.reject(codeOf(cause) === "NOT_APPLIED" ? cause : notApplied(messageOf(cause), cause)),
    );
  }

  #read(): Promise<void> {
    const { records, settings } = this.#site;
    const startedAt = performance.now();
    this.#reading ??= records
      .refresh()
      .then(() => {
        this.#readAt = startedAt;
        if (settings.follow()) this.#queues.followSettings();
      })
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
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
    this.#subscriberDefaults = settings.subscriberDefaults;
    this.isDeclared = true;
  }

  async #review(): Promise<void> {
    const { backend, settings } = this.#site;
    if (backend.adapter.guarantees?.shared) {
      await this.#read();
      const haveDefaultsChanged = settings.subscriberDefaults !== this.#subscriberDefaults;
      this.#subscriberDefaults = settings.subscriberDefaults;
      if (haveDefaultsChanged) await Promise.all(Array.from(this.onNewDefaults.values(), (apply) => apply()));
      await this.#queues.discover();
    }
    await this.#queues.review();
  }
}
