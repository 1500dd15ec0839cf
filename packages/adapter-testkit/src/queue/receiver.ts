import { setImmediate as nextTurn } from "node:timers/promises";
import type {
  Consumer,
  Deliver,
  Demand,
  Inbox,
  Job,
  Lease,
  Outcome,
  QueueAdapter,
  SubscribeOptions,
} from "@iii-ts/core";
import { expect } from "vitest";
import type { AnyAdapter, Trial } from "../trial.ts";
import { AMPLE, DONE, idsOf, QUEUE } from "./jobs.ts";

type Patience = Pick<Trial<AnyAdapter>, "eventually">;

export interface Delivery extends Job {
  receivedAt: number;
  isLost: boolean;
  lease: Lease;
  answer(outcome: Outcome): void;
}

export interface ReceiverOptions extends SubscribeOptions {
  /** Default: `QUEUE`. */
  inbox?: Inbox;
  /** Changes to an ample demand. `null` states no demand at all. */
  demand?: Partial<Demand> | null;
  /** Answers each delivery. Without it, deliveries are held until the case answers them. */
  answer?: Outcome | ((job: Job) => Outcome | Promise<Outcome>);
}

/** A consumer that records its deliveries, for a case to take one by one. */
export class Receiver {
  readonly deliveries: Delivery[] = [];
  readonly #trial: Patience;
  #consumer!: Consumer;
  #taken = 0;

  private constructor(trial: Patience) {
    this.#trial = trial;
  }

  static async open(adapter: QueueAdapter, trial: Patience, options: ReceiverOptions): Promise<Receiver> {
    const { inbox = QUEUE, demand = {}, answer, ...subscribeOptions } = options;
    const receiver = new Receiver(trial);
    const deliver: Deliver = (job, lease) =>
      new Promise((resolve) => {
        const delivery: Delivery = { ...job, receivedAt: Date.now(), isLost: false, lease, answer: resolve };
        lease.onLost(() => {
          delivery.isLost = true;
        });
        receiver.deliveries.push(delivery);
        if (answer) resolve(typeof answer === "function" ? answer(job) : answer);
      });
    receiver.#consumer = await adapter.subscribe(inbox, deliver, subscribeOptions);
    if (demand) receiver.want(demand);
    return receiver;
  }

  get ids(): string[] {
    return idsOf(this.deliveries);
  }

  /** Offers the run of an earlier delivery, as its worker would. One that is taken up is delivered. */
  async takeUp({ id, lease, attempts, interruptions, enqueuedAt, body }: Delivery): Promise<boolean | undefined> {
    const run = { id, lease: lease.token as string, attempts, interruptions, enqueuedAt };
    return this.#consumer.resumption?.takeUp(run, body.length);
  }

  async whenStored(): Promise<void> {
    await nextTurn();
    await this.#consumer.resumption?.whenStored();
  }

  want(demand: Partial<Demand>): void {
    this.#consumer.want({ ...AMPLE, ...demand });
  }

  /** The next `count` deliveries, in the order that they came. */
  async take(count: number): Promise<Delivery[]> {
    const start = this.#taken;
    this.#taken += count;
    await this.#trial.eventually(() => {
      const { length } = this.deliveries;
      if (length >= start + count) return;
      throw new Error(`Delivery number ${length + 1} never came. The latest: ${JSON.stringify(this.ids.slice(-10))}`);
    });
    return this.deliveries.slice(start, start + count);
  }

  /** The next delivery, which has to be of the job `id`. */
  async next(id: string): Promise<Delivery> {
    const [delivery] = await this.take(1);
    expect(delivery?.id, "the next job delivered").toBe(id);
    return delivery as Delivery;
  }

  /** Expects exactly these jobs next, in order, and answers each. */
  async finish(ids: readonly string[], outcome: Outcome = DONE): Promise<void> {
    for (const id of ids) (await this.next(id)).answer(outcome);
  }

  /** The next deliveries, which have to be of these jobs in any order. Gives them in the order of `ids`. */
  async nextAll<const Ids extends readonly string[]>(ids: Ids): Promise<{ [Index in keyof Ids]: Delivery }> {
    const taken = await this.take(ids.length);
    expect(idsOf(taken).sort(), "the next jobs delivered").toEqual(ids.toSorted());
    return ids.map((id) => taken.find((delivery) => delivery.id === id)) as { [Index in keyof Ids]: Delivery };
  }

  /** Waits for each of these jobs, allowing for repeats and for others. */
  async receiveAtLeast(ids: readonly string[]): Promise<void> {
    await this.#trial.eventually(() => {
      const received = new Set(this.ids);
      expect(
        ids.filter((id) => !received.has(id)),
        "the jobs never delivered",
      ).toEqual([]);
    });
  }

  expectNoneUntaken(): void {
    expect(this.ids.slice(this.#taken), "deliveries that should not have been made").toEqual([]);
  }

  close(): Promise<void> {
    return this.#consumer.close();
  }
}
