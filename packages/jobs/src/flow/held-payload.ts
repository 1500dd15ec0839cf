import { ignore, settlesWithin } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";
import type { Inflow } from "./inflow.ts";
import type { WorkerPace } from "./worker-pace.ts";

/** A worker that takes longer than this to read what it was sent is behind. */
const READING_MS = 500;

/** One job's payload, counted against the budget from its arrival until `release`. */
export class HeldPayload {
  readonly inflow: Inflow;
  readonly pace: WorkerPace;
  #bytes: number;

  constructor(inflow: Inflow, pace: WorkerPace, bytes: number) {
    this.inflow = inflow;
    this.pace = pace;
    this.#bytes = bytes;
    inflow.add(bytes);
  }

  release(): void {
    this.inflow.remove(this.#bytes);
    this.#bytes = 0;
  }

  /**
   * Waits a while for a worker to read, and tells whether to keep the job. If the worker is behind and others need
   * the room, the job had better wait in its store, from which no more are fetched for that worker meanwhile.
   */
  async waitForReader(peer: Peer, caughtUp: Promise<unknown>): Promise<boolean> {
    const { inflow, pace } = this;
    const inTime = settlesWithin(caughtUp, READING_MS);
    const wait = inTime.then(ignore);
    const isPassedOver = inflow.holdsNothing && pace.isBehind(peer);
    // Until the demand leaves this worker out, its jobs would only pile up here.
    await Promise.all([pace.countDuring(wait, peer, this.#bytes), isPassedOver || inflow.pauseDuring(wait)]);
    if (await inTime) return true;
    void pace.markBehind(peer);
    return !(isPassedOver && inflow.isBudgetContended);
  }
}
