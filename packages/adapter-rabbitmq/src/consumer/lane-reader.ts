import { setTimeout as sleep } from "node:timers/promises";
import { systemClock } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import type { ConsumeMessage } from "amqplib";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import type { Lane } from "../topology/names.ts";
import type { FeedOwner, Held } from "./feed.ts";

const LARGEST_PREFETCH = 65_535;
const PROBE_INTERVAL_MS = 5;
/** How long a job waits here before it is offered to other engines, and how long they then have to take it. */
const PATIENCE_MS = 1000;

/** Consumes one lane, with a prefetch that follows the demand. */
export class LaneReader {
  readonly lane: Lane;
  /** Received and not started, oldest first. */
  buffer: Held[] = [];
  readonly #owner: FeedOwner;
  readonly #channel: ConsumerChannel;
  readonly #queue: string;
  readonly #receive: (message: ConsumeMessage) => void;
  #prefetch = 0;
  #consumerTag: string | undefined;
  #changed: Promise<void> = Promise.resolve();
  #mayHaveMore = false;
  #isProbing = false;
  #lastCountedAt = 0;
  #standsAsideUntil = 0;

  constructor(owner: FeedOwner, channel: ConsumerChannel, lane: Lane, receive: (message: ConsumeMessage) => void) {
    this.lane = lane;
    this.#owner = owner;
    this.#channel = channel;
    this.#queue = owner.context.names.of(owner.inbox).lane(lane);
    this.#receive = (message) => {
      this.#mayHaveMore = true;
      receive(message);
    };
  }

  get isWanted(): boolean {
    return this.#prefetch > 0;
  }

  /** Resolves once the broker knows. Zero stops the deliveries. Never rejects. */
  want(jobs: number): Promise<void> {
    const prefetch = Math.min(jobs, LARGEST_PREFETCH);
    if (prefetch === this.#prefetch) return this.#changed;
    this.#prefetch = prefetch;
    this.#mayHaveMore = true;
    this.#changed = this.#changed.then(() => this.#restart(prefetch)).catch((error) => this.#channel.abort(error));
    return this.#changed;
  }

  expectMore(): void {
    this.#mayHaveMore = true;
  }

  /**
   * Each lane has its own prefetch, so a busy engine can hold jobs that an idle one could run. Once a lane is empty
   * and has other consumers, the reader stands aside for a while, and what it holds is given back.
   */
  standsAside(): boolean {
    const now = systemClock.now();
    if (this.#owner.hasRoom) return false;
    const waitingSince = Math.max(this.buffer[0]?.receivedAt ?? now, this.#lastCountedAt);
    if (now - waitingSince > PATIENCE_MS) {
      this.#lastCountedAt = now;
      this.#channel.count(this.#queue).then(({ messageCount, consumerCount }) => {
        if (messageCount === 0 && consumerCount > 1) this.#standsAsideUntil = systemClock.now() + PATIENCE_MS;
      }, ignore);
    }
    return now < this.#standsAsideUntil;
  }

  /** Tells whether jobs of a lower priority may go ahead. If it cannot tell yet, it finds out and dispatches again. */
  isDry(): boolean {
    if (!this.isWanted || !this.#mayHaveMore) return true;
    if (!this.#isProbing) {
      this.#isProbing = true;
      this.#probe().catch(ignore);
    }
    return false;
  }

  async #probe(): Promise<void> {
    await this.#changed;
    // The channel may answer a count ahead of a delivery that it has been sent, but not the count after that.
    const countReady = async (): Promise<number> => (await this.#channel.count(this.#queue)).messageCount;
    const ready = (await countReady()) || (await countReady());
    if (ready > 0) await sleep(PROBE_INTERVAL_MS);
    else if (this.buffer.length === 0) this.#mayHaveMore = false;
    this.#isProbing = false;
    this.#owner.dispatch();
  }

  /** A quorum queue fixes the prefetch when the consumer starts. */
  async #restart(prefetch: number): Promise<void> {
    if (this.#consumerTag) await this.#channel.cancel(this.#consumerTag);
    this.#consumerTag = undefined;
    if (prefetch === 0 || prefetch !== this.#prefetch) return;
    await this.#owner.context.topology.declareLane(this.#owner.inbox, this.lane);
    this.#consumerTag = await this.#channel.consume(this.#queue, prefetch, this.#receive);
  }
}
