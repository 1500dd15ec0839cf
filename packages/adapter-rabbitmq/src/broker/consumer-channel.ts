import { Listeners } from "@iii-ts/core/adapter";
import { deferred, ignore } from "@iii-ts/core/protocol";
import type { Channel, ConsumeMessage, Replies } from "amqplib";
import { retry, withDeadline } from "./deadline.ts";

/**
 * A channel that consumes. Any fault ends it, and the broker then takes back all that it held,
 * so an ack after the end is dropped.
 */
export class ConsumerChannel {
  isOpen = true;
  /** The quorum queues that it is consuming, by consumer tag. */
  readonly consuming = new Map<string, string>();
  readonly onEnd: Listeners = new Listeners();
  readonly #channel: Channel;
  readonly #onRetry: (error: unknown) => void;
  readonly #ended = deferred<Error | undefined>();
  readonly #queues = new Set<string>();
  /** Delivery tags, lowest first. */
  readonly #held = new Set<number>();
  #toAck: number[] = [];

  /** `onRetry` hears of each failure that `insist` goes on after. */
  constructor(channel: Channel, onRetry: (error: unknown) => void = ignore) {
    this.#onRetry = onRetry;
    this.#channel = channel;
    channel.on("error", (error) => this.#end(error));
    channel.on("close", () => this.#end(new Error("the channel closed")));
  }

  /** Gives the fault, unless the end was meant. */
  get ended(): Promise<Error | undefined> {
    return this.#ended.promise;
  }

  /** Gives the consumer's tag. */
  async consume(
    queue: string,
    prefetch: number,
    receive: (message: ConsumeMessage) => void,
    streamOffset?: number | "next",
  ): Promise<string> {
    const onMessage = (message: ConsumeMessage | null): void => {
      if (!message) return void this.abort(new Error(`the broker cancelled the consumer of ${queue}`));
      if (!this.isOpen) return;
      this.#held.add(message.fields.deliveryTag);
      receive(message);
    };
    this.#queues.add(queue);
    // Sent back to back, because a prefetch applies to whichever consumer comes next.
    const both = Promise.all([
      this.#channel.prefetch(prefetch),
      this.#channel.consume(queue, onMessage, {
        arguments: streamOffset === undefined ? {} : { "x-stream-offset": streamOffset },
      }),
    ]);
    const [, { consumerTag }] = await this.expect(both, `consuming ${queue}`);
    if (streamOffset === undefined) this.consuming.set(consumerTag, queue);
    return consumerTag;
  }

  async cancel(consumerTag: string): Promise<void> {
    this.consuming.delete(consumerTag);
    await this.expect(this.#channel.cancel(consumerTag), "a cancel");
  }

  /** `messageCount` leaves out what consumers hold. */
  async count(queue: string): Promise<Replies.AssertQueue> {
    return this.expect(this.#channel.checkQueue(queue), `counting ${queue}`);
  }

  /** Waits for something that the consumer cannot go on without. */
  async expect<T>(work: Promise<T>, awaited: string): Promise<T> {
    let forget: () => void = ignore;
    const whileOpen = new Promise<T>((resolve, reject) => {
      const fail = (): void => void this.ended.then((fault) => reject(fault ?? new Error("the channel closed")));
      work.then(resolve, reject);
      if (this.isOpen) forget = this.onEnd.add(fail);
      else fail();
    });
    try {
      return await withDeadline(whileOpen, awaited);
    } catch (error) {
      void this.abort(error as Error);
      throw error;
    } finally {
      forget();
    }
  }

  ack(tag: number): void {
    if (this.#held.delete(tag) && this.#toAck.push(tag) === 1) setImmediate(() => this.#sendAcks());
  }

  /** Acks once `store` has put the message elsewhere, which is tried for as long as the channel is open. Never rejects. */
  async ackAfter(tag: number, store: () => Promise<unknown>): Promise<void> {
    if (await this.insist(store)) this.ack(tag);
  }

  /** Tries `work` until it succeeds or the channel ends. Tells whether it succeeded. */
  insist(work: () => Promise<unknown>): Promise<boolean> {
    const attempt = async (): Promise<boolean> => this.isOpen && work().then(() => true);
    const shouldRetry = ({ error }: { error: Error }): boolean => {
      if (this.isOpen) this.#onRetry(error);
      return this.isOpen;
    };
    return retry(attempt, { shouldRetry }).catch(() => false);
  }

  /**
   * Closes the channel without losing an ack. A busy channel keeps acks back until its queue has applied the earlier
   * ones, and drops them if it closes first. A get from an empty queue waits for a write to the log that all share.
   */
  async close(emptyQueue: string): Promise<void> {
    this.#sendAcks();
    const reachQueues = (): Promise<unknown> => Promise.all([...this.#queues].map((queue) => this.count(queue)));
    try {
      await reachQueues();
      await this.expect(this.#channel.get(emptyQueue), `reading ${emptyQueue}`);
      await reachQueues();
    } catch (error) {
      return this.abort(error as Error);
    }
    return this.abort();
  }

  abortIfConsuming(queue: string): void {
    if ([...this.consuming.values()].includes(queue)) void this.abort(new Error(`${queue} was deleted`));
  }

  /** Closes the channel now. Never rejects. */
  async abort(fault?: Error): Promise<void> {
    if (!this.isOpen) return;
    this.#end(fault);
    await withDeadline(this.#channel.close(), "closing a channel").catch(ignore);
  }

  /** One frame covers all the tags below the lowest that is still held. */
  #sendAcks(): void {
    const tags = this.#toAck;
    this.#toAck = [];
    if (!this.isOpen) return;
    const [lowestHeld = Number.POSITIVE_INFINITY] = this.#held;
    const send = (deliveryTag: number, allUpTo: boolean): void =>
      this.#channel.ack({ fields: { deliveryTag } } as ConsumeMessage, allUpTo);
    let covered = 0;
    try {
      for (const tag of tags) {
        if (tag < lowestHeld) covered = Math.max(covered, tag);
        else send(tag, false);
      }
      if (covered > 0) send(covered, true);
    } catch (error) {
      void this.abort(error as Error);
    }
  }

  #end(fault: Error | undefined): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#ended.resolve(fault);
    this.onEnd.emit();
  }
}
