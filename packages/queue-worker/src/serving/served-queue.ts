import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Deliver, type Engine, type Queue, wrapAdapter } from "@iii-ts/core";
import { keepTrying, messageOf } from "@iii-ts/core/protocol";
import { honours, KeyedTurns, logFailure, type QueueBackend } from "@iii-ts/core/worker";
import { JobRunner, RELEASED } from "@iii-ts/jobs";
import type { QueueSettings } from "../config.ts";
import { SPREAD_MS } from "../grouping/changes.ts";
import { groupOfAccepted, hasGroupBy, hasKeyBy } from "../grouping/group-names.ts";
import { regroup } from "../grouping/regroup.ts";
import { rekey } from "../grouping/rekey.ts";
import type { QueueRecords } from "../settings/queue-records.ts";
import type { SettingsInForce } from "../settings/settings-in-force.ts";

export interface QueueSite {
  engine: Engine;
  backend: QueueBackend;
  records: QueueRecords;
  settings: SettingsInForce;
}

/** Runs one queue under the settings in force, and first regroups and rekeys the jobs that were stored under others. */
export class ServedQueue {
  readonly inbox: Queue;
  readonly runner: JobRunner;
  readonly #site: QueueSite;
  readonly #turns = new KeyedTurns();
  #settings: QueueSettings;
  #opened: QueueSettings | undefined;
  /** The field by which every stored job is known to be grouped. */
  #groupedBy: string | undefined;
  /** The field from which every stored job is known to have its key, or `null` in doubt. Without one, none has a key. */
  #keyedBy: string | null | undefined;
  /** Until then, another engine may still enqueue by the earlier field. */
  #spreadsUntil = 0;
  #isOutdated = false;
  #isApplying = false;
  #isEnded = false;

  constructor(site: QueueSite, queue: string) {
    const { engine, backend, records, settings } = site;
    const adapter = wrapAdapter(backend.adapter, {
      subscribe: (inbox, deliver, options) =>
        backend.adapter.subscribe(inbox, this.#withKeys(this.#inOrder(deliver)), options),
    });
    this.inbox = { queue };
    this.runner = new JobRunner({ engine, backend: { ...backend, adapter }, inbox: this.inbox });
    this.#site = site;
    this.#settings = settings.of(queue);
    const { groupedBy, keyedBy } = JSON.parse(records.get("in-use/", queue) ?? "{}");
    this.#groupedBy = groupedBy;
    this.#keyedBy = keyedBy;
    this.#update();
  }

  get isRecorded(): boolean {
    return this.#site.records.get("in-use/", this.inbox.queue) !== undefined;
  }

  /** Tells other engines, and this one after a restart, that the queue may have jobs. */
  recordUse(): Promise<void> {
    return this.#site.records.put(
      "in-use/",
      this.inbox.queue,
      JSON.stringify({ groupedBy: this.#groupedBy, keyedBy: this.#keyedBy }),
    );
  }

  followSettings(): void {
    const earlier = this.#settings;
    this.#settings = this.#site.settings.of(this.inbox.queue);
    if (isDeepStrictEqual(earlier, this.#settings)) return;
    if (earlier.message_group_field !== this.#settings.message_group_field) {
      this.#groupedBy = undefined;
      this.#spreadsUntil = performance.now() + SPREAD_MS;
    }
    if (earlier.per_key?.field !== this.#settings.per_key?.field) {
      this.#keyedBy = null;
      this.#spreadsUntil = performance.now() + SPREAD_MS;
    }
    this.#update();
  }

  /** Without a deadline, running jobs get as long as they need. */
  end(deadline?: Promise<void>): Promise<void> {
    this.#isEnded = true;
    return deadline ? this.runner.drain(deadline) : this.runner.close();
  }

  get #keyField(): string | undefined {
    return honours(this.#site.backend, "perKey") ? this.#settings.per_key?.field : undefined;
  }

  /** A job without its right key comes from an engine that went by other settings. */
  #withKeys(deliver: Deliver): Deliver {
    return (job, lease) => {
      const field = this.#keyField;
      if (field === undefined || lease.takenUp || hasKeyBy(job, field)) return deliver(job, lease);
      if (this.#keyedBy !== null) {
        this.#keyedBy = null;
        this.#doubt(job.limitKey);
      }
      return Promise.resolve(RELEASED);
    };
  }

  /** A job without its right group comes from an engine that went by other settings. */
  #inOrder(deliver: Deliver): Deliver {
    const canRegroup = this.#site.backend.adapter.control?.regroup !== undefined;
    return (job, lease) => {
      const field = this.#settings.message_group_field;
      if (field === undefined || lease.takenUp) return deliver(job, lease);
      if (!canRegroup) return this.#turns.take(job.group ?? groupOfAccepted(job, field), () => deliver(job, lease));
      if (this.#groupedBy !== field) return Promise.resolve(RELEASED);
      if (hasGroupBy(job, field)) return deliver(job, lease);
      this.#groupedBy = undefined;
      this.#doubt(job.group);
      return Promise.resolve(RELEASED);
    };
  }

  /** A job that has another name may have it by newer settings, which this engine then gets time to learn. */
  #doubt(otherName: string | undefined): void {
    if (otherName !== undefined && this.#site.backend.adapter.guarantees?.shared)
      this.#spreadsUntil = performance.now() + SPREAD_MS;
    this.#update();
  }

  #update(): void {
    this.#isOutdated = true;
    if (!this.#isApplying) void this.#applyUntilCurrent();
  }

  async #applyUntilCurrent(): Promise<void> {
    const { log, lifecycle } = this.#site.engine;
    const isLive = (): boolean => !this.#isEnded && !lifecycle.isShuttingDown;
    this.#isApplying = true;
    while (this.#isOutdated) {
      this.#isOutdated = false;
      const isWanted = (): boolean => isLive() && !this.#isOutdated;
      await keepTrying(
        () => this.#apply(isWanted),
        isWanted,
        (error) => log.warn({ ...this.inbox, error: messageOf(error) }, "A queue waits for the backend"),
      );
    }
    this.#isApplying = false;
  }

  async #apply(isWanted: () => boolean): Promise<void> {
    const { engine, backend, settings } = this.#site;
    const { control, guarantees } = backend.adapter;
    const { inbox } = this;
    const field = this.#settings.message_group_field;
    settings.reportDifferences(inbox.queue);
    const keyField = this.#keyField;
    const mustRegroup = field !== undefined && field !== this.#groupedBy && control?.regroup !== undefined;
    const mustRekey = keyField !== this.#keyedBy && honours(backend, "perKey");
    if (control && (mustRegroup || mustRekey)) {
      // A backlog that is half done is right for neither field.
      if (mustRegroup) this.#groupedBy = undefined;
      if (mustRekey) this.#keyedBy = null;
      // A consumer with no room still takes back the jobs of engines that have gone.
      await this.#open({ ...this.#settings, concurrency: 0 });
      if (this.isRecorded) await this.recordUse();
      const spreadMs = this.#spreadsUntil - performance.now();
      if (spreadMs > 0) await sleep(spreadMs, undefined, { ref: false });
      const work = { control, inbox, isShared: guarantees?.shared ?? false, isWanted };
      const jobs = mustRegroup ? await regroup(work, field) : 0;
      if (jobs > 0) engine.log.info({ ...inbox, jobs, message_group_field: field }, "Regrouped a queue's backlog");
      const keyed = mustRekey ? await rekey(work, keyField) : 0;
      if (keyed > 0)
        engine.log.info({ ...inbox, jobs: keyed, field: keyField }, "Changed the keys of a queue's backlog");
    }
    if (!isWanted()) return;
    this.#groupedBy = field;
    this.#keyedBy = keyField;
    this.recordUseSoon();
    await this.#open(this.#settings);
  }

  /** The next enqueue or review writes it if this fails. */
  recordUseSoon(): void {
    this.recordUse().catch(
      logFailure(this.#site.engine.log, "Recording that a queue is in use failed, and will be tried again"),
    );
  }

  async #open(policy: QueueSettings): Promise<void> {
    // A consumer keeps the limits that it was opened with.
    const limitsOf = ({ rate_limit, per_key }: QueueSettings): unknown[] => [rate_limit, per_key];
    if (this.#opened && !isDeepStrictEqual(limitsOf(this.#opened), limitsOf(policy))) void this.runner.close();
    this.#opened = policy;
    await this.runner.open({ policy });
  }
}
