import type { Deliver, Demand, Lease, Outcome } from "@iii-ts/core";
import { deferred, ignore } from "@iii-ts/core/protocol";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { toJob } from "../jobs/envelope.ts";
import type { Claim } from "./feed.ts";

class Delivery implements Lease {
  readonly claim: Claim;
  lose: () => void = ignore;

  constructor(claim: Claim) {
    this.claim = claim;
  }

  onLost(listener: () => void): void {
    this.lose = listener;
  }
}

/** Takes claims to the engine, and its answers back. */
export class Deliveries {
  readonly #deliver: Deliver;
  readonly #onProgress: () => void;
  readonly #unanswered = new Set<Delivery>();
  #bytes = 0;
  #unstored = 0;
  #isStopped = false;
  #onIdle: () => void = ignore;

  constructor(deliver: Deliver, onProgress: () => void) {
    this.#deliver = deliver;
    this.#onProgress = onProgress;
  }

  hasRoom(demand: Demand): boolean {
    return this.#unanswered.size < demand.jobs && this.#bytes < demand.bytes;
  }

  async run(claim: Claim): Promise<void> {
    const { held, channel, recorded } = claim;
    const job = toJob(held);
    const delivery = new Delivery(claim);
    this.#unanswered.add(delivery);
    this.#bytes += job.body.length;
    this.#unstored++;
    if (recorded) await recorded;
    const outcome: Outcome =
      channel.isOpen && !this.#isStopped ? await this.#deliver(job, delivery) : { type: "release", interrupted: false };
    this.#unanswered.delete(delivery);
    this.#bytes -= job.body.length;
    const stored = claim.settle(outcome);
    if (stored) {
      this.#onProgress();
      await stored;
    }
    if (--this.#unstored === 0) this.#onIdle();
    this.#onProgress();
  }

  /** The broker has taken back what the channel held. */
  lose(channel: ConsumerChannel): void {
    for (const delivery of this.#unanswered) if (delivery.claim.channel === channel) delivery.lose();
  }

  /** Delivers no more, and resolves once every answer is stored. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    if (this.#unstored === 0) return;
    const idle = deferred();
    this.#onIdle = idle.resolve;
    await idle.promise;
  }
}
