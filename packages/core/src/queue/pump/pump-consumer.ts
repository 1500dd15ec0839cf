import { randomUUID } from "node:crypto";
import { ChurnMap, type Clock, type Deferred, deferred, ignore, messageOf, recoveryDelayMs } from "@iii-ts/protocol";
import type { Allowance } from "../../flow/byte-budget.ts";
import type { Logger } from "../../observe/logger.ts";
import { logFailure } from "../../observe/throttled-warnings.ts";
import type { Consumer, Deliver, Demand, Inbox, Lease, Outcome, Resumption, TakeUp } from "../adapter.ts";
import { ClaimBytes } from "./claim-bytes.ts";
import { ClaimSize } from "./claim-size.ts";
import type { Claim, Exchange, Exchanged, JobStore, Settlement } from "./job-store.ts";
import { TakeUps } from "./take-ups.ts";

export interface PumpConsumerOptions {
  store: Pick<JobStore, "guarantees" | "heartbeatMs" | "graceMs" | "schedule" | "exchange" | "detach">;
  inbox: Inbox;
  deliver: Deliver;
  limits?: Pick<Exchange, "rateLimit" | "perKey">;
  allowance: Allowance | undefined;
  clock: Clock;
  log: Logger;
  onStored(jobId: string): void;
  onClosed(): void;
}

const NO_DEMAND: Demand = { jobs: 0, bytes: 0 };

/** It keeps no payload, so one that has been sent to a worker can be collected while its job runs. */
class HeldLease implements Lease {
  readonly token: string;
  readonly jobId: string;
  readonly bytes: number;
  readonly takenUp: TakeUp | undefined;
  lose: () => void = ignore;
  isLeft = false;

  constructor({ job, lease }: Claim, takenUp: TakeUp | undefined) {
    this.takenUp = takenUp;
    this.token = lease;
    this.jobId = job.id;
    this.bytes = job.body.length;
  }

  onLost(listener: () => void): void {
    this.lose = listener;
  }

  leave(): void {
    this.isLeft = true;
  }
}

/**
 * Feeds one consumer, with one exchange in flight at a time. Each exchange stores the outcomes gathered since
 * the last and refills the slots that they freed, so batches grow with the load and an idle inbox costs nothing.
 */
export class PumpConsumer implements Consumer {
  readonly id: string = randomUUID();
  readonly resumption: Resumption | undefined;
  readonly #options: PumpConsumerOptions;
  readonly #held = new ChurnMap<string, HeldLease>();
  readonly #claimSize: ClaimSize;
  readonly #claimBytes: ClaimBytes | undefined;
  readonly #takeUps = new TakeUps();
  /** The leases that are left to be taken up. The last exchange renews them. */
  readonly #left: string[] = [];
  /** Each waits until that many outcomes are stored. The lowest comes first. */
  readonly #storeWaits: { outcomes: number; resolve(): void }[] = [];
  #outcomesGiven = 0;
  #outcomesStored = 0;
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
    const { heartbeatMs, graceMs, guarantees } = options.store;
    this.#claimSize = new ClaimSize(guarantees.shared);
    this.#claimBytes = options.allowance && new ClaimBytes(options.allowance);
    if (heartbeatMs) this.#heartbeat = setInterval(() => this.renew(), heartbeatMs);
    if (graceMs === undefined) return;
    this.resumption = {
      takeUp: async (...request) => {
        if (this.#closed || this.#isStopped) return false;
        this.wake();
        return this.#takeUps.add(...request);
      },
      whenStored: async () => {
        const outcomes = this.#outcomesGiven;
        if (outcomes > this.#outcomesStored)
          await new Promise<void>((resolve) => this.#storeWaits.push({ outcomes, resolve }));
      },
    };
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
    this.#claimBytes?.stop();
    this.#cancelDueTimer();
    clearInterval(this.#heartbeat);
    clearTimeout(this.#recovery);
    for (const { resolve } of this.#takeUps.remove(Infinity)) resolve(false);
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
    const { store, inbox, limits } = this.#options;
    const settle = this.#answered;
    const renew = this.#isRenewalWanted ? this.#held.keys().concat(this.#left) : [];
    const takeUp = this.#takeUps.next()?.map(({ run }) => run);
    this.#answered = [];
    this.#isExchangeWanted = this.#isRenewalWanted = false;
    const room = this.#room();
    const { demand, maxBytes } = this.#claimBytes?.reserve(room) ?? { demand: room };
    const startedAt = performance.now();
    let reply: Exchanged;
    try {
      reply = await store.exchange(inbox, { consumerId: this.id, settle, renew, takeUp, demand, maxBytes, ...limits });
    } catch (error) {
      this.#answered = settle.concat(this.#answered);
      this.#claimBytes?.release(maxBytes);
      this.#recover(error);
      return;
    }
    if (this.#isStopped || reply.claims.length === 0) this.#claimBytes?.release(maxBytes);
    if (this.#isStopped) return;
    this.#failures = 0;
    this.#claimSize.observe(performance.now() - startedAt);
    for (const { jobId } of settle) this.#options.onStored(jobId);
    this.#outcomesStored += settle.length;
    while ((this.#storeWaits[0]?.outcomes ?? Infinity) <= this.#outcomesStored) this.#storeWaits.shift()?.resolve();
    if (takeUp) this.#resume(takeUp.length, reply);
    this.#accept(reply, demand);
    if (this.#closed && this.#isFinished()) return this.#detach();
    this.#phase = "idle";
    const sendsFirst = store.guarantees.shared && this.#isExchangeWanted && reply.claims.length > 1;
    if (this.#isExchangeWanted) this.wake();
    // A remote store then works on the next exchange while these are delivered.
    if (sendsFirst) setImmediate(() => this.#deliver(reply.claims, maxBytes));
    else if (reply.claims.length > 0) this.#deliver(reply.claims, maxBytes);
  }

  /** Whether it holds no job, and has nothing left to tell the store. */
  #isFinished(): boolean {
    const mustRenew = this.#left.length > 0 && this.#isRenewalWanted;
    return this.#held.size + this.#answered.length + this.#takeUps.size === 0 && !mustRenew;
  }

  #room(): Demand {
    const bytes = Math.max(this.#demand.bytes - this.#heldBytes, 0);
    const freeSlots = bytes > 0 ? Math.max(this.#demand.jobs - this.#held.size - this.#takeUps.size, 0) : 0;
    return {
      jobs: Math.min(freeSlots, this.#claimSize.of(this.#demand.jobs)),
      bytes,
      functions: this.#demand.functions,
      mayOutlive: this.#demand.mayOutlive,
    };
  }

  #accept(reply: Exchanged, asked: Demand): void {
    const { claims, lost, dueInMs } = reply;
    for (const lease of lost) this.#held.get(lease)?.lose();
    for (const claim of claims) this.#hold(claim);
    const wasCutShort = asked.jobs > 0 && (this.#claimBytes?.observe(reply, asked) || claims.length === asked.jobs);
    if (wasCutShort && this.#room().jobs > 0) this.#isExchangeWanted = true;
    this.#cancelDueTimer();
    this.#cancelDueTimer = dueInMs === undefined ? ignore : this.#options.clock.after(dueInMs, () => this.wake());
  }

  #hold(claim: Claim, takenUp?: TakeUp): HeldLease {
    const held = new HeldLease(claim, takenUp);
    this.#held.set(claim.lease, held);
    this.#heldBytes += held.bytes;
    return held;
  }

  #resume(count: number, { takenUp = [] }: Exchanged): void {
    for (const [index, { run, resolve }] of this.#takeUps.remove(count).entries()) {
      const claim = takenUp[index];
      const held = claim && this.#hold(claim, run);
      if (held) void this.#options.deliver(claim.job, held).then((outcome) => this.#answer(held, outcome));
      resolve(held !== undefined);
    }
    // More may be waiting, and a refused run frees the slot that was kept for it.
    this.#isExchangeWanted = true;
  }

  #deliver(claims: readonly Claim[], reservedBytes: number | undefined): void {
    for (const { job, lease } of claims) {
      if (this.#isStopped) break;
      const held = this.#held.get(lease) as HeldLease;
      if (this.#closed) this.#answer(held, { type: "release", interrupted: false });
      else void this.#options.deliver(job, held).then((outcome) => this.#answer(held, outcome));
    }
    this.#claimBytes?.release(reservedBytes);
  }

  #answer({ token: lease, jobId, bytes, isLeft }: HeldLease, outcome: Outcome): void {
    this.#held.take(lease);
    this.#heldBytes -= bytes;
    if (isLeft) {
      this.#left.push(lease);
      this.#isRenewalWanted = true;
    } else {
      this.#answered.push({ lease, jobId, outcome });
      this.#outcomesGiven++;
    }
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
    const { store, inbox, log } = this.#options;
    await store
      .detach(inbox, this.id, this.#left.length > 0)
      .catch(logFailure(log, "A consumer could not sign off", inbox));
    this.stop();
  }
}
