import { setTimeout as sleep } from "node:timers/promises";
import { type EngineError, notApplied } from "@iii-ts/protocol";
import { type Consumer, type Demand, type Inbox, inboxKey, type NewJob } from "../adapter.ts";
import { DEAD_TWIN_SUFFIX } from "../features.ts";
import { topicOf } from "./transport.ts";

/** These keep jobs that no engine can take from going round as fast as the broker allows. */
const ROUND_MS = 250;
const ROUND_MS_PER_JOB = 2;
const LONGEST_ROUND_MS = 5000;

export interface Arrival {
  job: NewJob & { to: Inbox };
  /** Absent while it runs. */
  waitingSince: number | undefined;
}

interface HandBackOptions<Held> {
  held: ReadonlyMap<string, Held>;
  isShared: boolean;
  needsRoom(): boolean;
  handBack(number: string, held: Held): void;
}

export function notNow(): EngineError {
  return notApplied("This engine cannot run the job now. Deliver it again.");
}

/** It holds nothing of the job meanwhile. */
export async function refuseSoon(): Promise<never> {
  await sleep(ROUND_MS);
  throw notNow();
}

/** Finds the jobs that had better go back to the transport: another engine may run them, or they are in the way. */
export class HandBacks<Held extends Arrival> {
  readonly #options: HandBackOptions<Held>;
  /** By inbox key. */
  readonly #demands = new Map<string, Demand>();
  #isWatching = false;

  constructor(options: HandBackOptions<Held>) {
    this.#options = options;
  }

  /** Learns what this engine can run from the demand on `consumer`. */
  follow(inbox: Inbox, consumer: Consumer): Consumer {
    const key = inboxKey(inbox);
    let stated: Demand | undefined;
    return {
      want: (demand) => {
        stated = demand;
        this.#demands.set(key, demand);
        consumer.want(demand);
      },
      close: () => {
        if (this.#demands.get(key) === stated) this.#demands.delete(key);
        return consumer.close();
      },
    };
  }

  /** To be called when a job starts to wait. */
  watch(): void {
    if (!this.#isWatching && this.#isNeeded) void this.#review();
  }

  get #isNeeded(): boolean {
    const { held, isShared, needsRoom } = this.#options;
    return held.size > 0 && (isShared || needsRoom());
  }

  async #review(): Promise<void> {
    const { held, handBack } = this.#options;
    this.#isWatching = true;
    for (let count = 0; this.#isNeeded; ) {
      await sleep(Math.min(ROUND_MS + count * ROUND_MS_PER_JOB, LONGEST_ROUND_MS), undefined, { ref: false });
      const misplaced = [...held].filter(([, arrival]) => this.#isMisplaced(arrival));
      for (const [number, arrival] of misplaced) handBack(number, arrival);
      count = misplaced.length;
    }
    this.#isWatching = false;
  }

  #isMisplaced({ job: { to, functionId }, waitingSince }: Arrival): boolean {
    const { isShared, needsRoom } = this.#options;
    if (waitingSince === undefined) return false;
    // It may be in the way of the very job that the running ones are waiting for.
    if (needsRoom() && performance.now() - waitingSince > LONGEST_ROUND_MS) return true;
    if (!isShared) return false;
    const demand = this.#demands.get(inboxKey(to));
    // A dead twin is meant to have no consumer.
    if (!demand) return !topicOf(to).endsWith(DEAD_TWIN_SUFFIX);
    return demand.jobs === 0 || (functionId !== undefined && demand.functions?.has(functionId) === false);
  }
}
