import { randomUUID } from "node:crypto";
import { ChurnMap } from "../../churn-map.ts";
import { messageOf } from "../../errors.ts";
import type { Logger } from "../../logger.ts";
import type { Clock } from "../../timing/clock.ts";
import { type Deferred, deferred, ignore, recoveryDelayMs } from "../../timing/promises.ts";
import type { Consumer, Deliver, Demand, Inbox, Lease, Outcome, RateLimit } from "../adapter.ts";
import { ClaimSize } from "./claim-size.ts";
import type { Claim, Exchanged, JobStore, Settlement } from "./job-store.ts";

export interface PumpConsumerOptions {
  store: JobStore;
  inbox: Inbox;
  deliver: Deliver;
  rateLimit: RateLimit | undefined;
  clock: Clock;
  log: Logger;
  onStored(jobId: string): void;
  onClosed(): void;
}

const NO_DEMAND: Demand = { jobs: 0, bytes: 0 };

class HeldLease implements Lease {
  lose: () => void = ignore;

  onLost(listener: () => void): void {
    this.lose = listener;
  }
}

/**
 * Feeds one consumer, with one exchange in flight at a time. Each exchange stores the outcomes gathered since
 * the last and refills the slots that they freed, so batches grow with the load and an idle inbox costs nothing.
 */
export class PumpConsumer implements Consumer {
  readonly id: string = randomUUID();
  readonly #options: PumpConsumerOptions;
  readonly #held = new ChurnMap<string, HeldLease>();
  readonly #claimSize: ClaimSize;
  #heldBytes = 0;
  #answered: (Settlement & { jobId: string })[] = [];
  #demand = NO_DEMAND;
  #phase: "idle" | "exchanging" | "stopped" = "idle";
  #isExchangeWanted = false;
  #isRenewalWanted = false;
  #failures = 0;
  #cancelDueTimer: () => void = ignore;
  #heartbeat: NodeJS.Timeout | undefined;
  #recovery: NodeJS.Timeout | undefined;
  #closed: Deferred<void> | undefined;

  constructor(options: PumpConsumerOptions) {
    this.#options = options;
    const { heartbeatMs, guarantees } = options.store;
    this.#claimSize = new ClaimSize(guarantees.shared);
    if (heartbeatMs) this.#heartbeat = setInterval(() => this.renew(), heartbeatMs);
  }

  want(demand: Demand): void {
    if (this.#closed) return;
    this.#demand = demand;
    this.wake();
  }

  close(): Promise<void> {
    this.#demand = NO_DEMAND;
    this.#closed ??= deferred();
    if (this.#phase === "stopped") this.#closed.resolve();
    this.wake();
    return this.#closed.promise;
  }

  /** Abandons the deliveries in hand. The store takes them back as it would from an engine that died. */
  stop(): void {
    this.#phase = "stopped";
    this.#cancelDueTimer();
    clearInterval(this.#heartbeat);
    clearTimeout(this.#recovery);
    this.#options.onClosed();
    this.#closed?.resolve();
  }

  renew(): void {
    this.#isRenewalWanted = true;
    this.wake();
  }

  wake(): void {
    this.#isExchangeWanted = true;
    if (this.#phase !== "idle") return;
    this.#phase = "exchanging";
    const { store } = this.#options;
    const run = (): void => void this.#exchange();
    if (store.schedule) store.schedule(run, this.id);
    else setImmediate(run);
  }

  get #isStopped(): boolean {
    return this.#phase === "stopped";
  }

  async #exchange(): Promise<void> {
    if (this.#isStopped) return;
    const { store, inbox, rateLimit } = this.#options;
    const settle = this.#answered;
    const renew = this.#isRenewalWanted ? this.#held.keys() : [];
    this.#answered = [];
    this.#isExchangeWanted = this.#isRenewalWanted = false;
    const demand = this.#room();
    const startedAt = performance.now();
    let reply: Exchanged;
    try {
      reply = await store.exchange(inbox, { consumerId: this.id, settle, renew, demand, rateLimit });
    } catch (error) {
      this.#answered = settle.concat(this.#answered);
      this.#recover(error);
      return;
    }
    if (this.#isStopped) return;
    this.#failures = 0;
    this.#claimSize.observe(performance.now() - startedAt);
    for (const { jobId } of settle) this.#options.onStored(jobId);
    this.#accept(reply, demand);
    if (this.#closed && this.#held.size === 0 && this.#answered.length === 0) return this.#detach();
    this.#phase = "idle";
    const sendsFirst = store.guarantees.shared && this.#isExchangeWanted && reply.claims.length > 1;
    if (this.#isExchangeWanted) this.wake();
    // A remote store then works on the next exchange while these are delivered.
    if (sendsFirst) setImmediate(() => this.#deliver(reply.claims));
    else this.#deliver(reply.claims);
  }

  #room(): Demand {
    const bytes = Math.max(this.#demand.bytes - this.#heldBytes, 0);
    const freeSlots = bytes > 0 ? Math.max(this.#demand.jobs - this.#held.size, 0) : 0;
    return {
      jobs: Math.min(freeSlots, this.#claimSize.of(this.#demand.jobs)),
      bytes,
      functions: this.#demand.functions,
    };
  }

  #accept({ claims, lost, dueInMs }: Exchanged, asked: Demand): void {
    for (const lease of lost) this.#held.get(lease)?.lose();
    for (const { job, lease } of claims) {
      this.#held.set(lease, new HeldLease());
      this.#heldBytes += job.body.length;
    }
    if (claims.length > 0 && claims.length === asked.jobs && this.#room().jobs > 0) this.#isExchangeWanted = true;
    this.#cancelDueTimer();
    this.#cancelDueTimer = dueInMs === undefined ? ignore : this.#options.clock.after(dueInMs, () => this.wake());
  }

  #deliver(claims: readonly Claim[]): void {
    for (const claim of claims) {
      if (this.#isStopped) return;
      if (this.#closed) this.#answer(claim, { type: "release", interrupted: false });
      else
        void this.#options
          .deliver(claim.job, this.#held.get(claim.lease) as HeldLease)
          .then((outcome) => this.#answer(claim, outcome));
    }
  }

  #answer({ job, lease }: Claim, outcome: Outcome): void {
    this.#held.take(lease);
    this.#heldBytes -= job.body.length;
    this.#answered.push({ lease, jobId: job.id, outcome });
    this.wake();
  }

  #recover(error: unknown): void {
    if (this.#isStopped) return;
    const { log, inbox } = this.#options;
    if (++this.#failures === 1) log.warn({ ...inbox, error: messageOf(error) }, "Deliveries wait for the backend");
    this.#recovery = setTimeout(() => {
      this.#phase = "idle";
      this.renew();
    }, recoveryDelayMs(this.#failures));
  }

  async #detach(): Promise<void> {
    // A consumer that fails to detach is forgotten like one whose engine died.
    await this.#options.store.detach(this.#options.inbox, this.id).catch(ignore);
    this.stop();
  }
}
