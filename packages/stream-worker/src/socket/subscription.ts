import { type Address, frameOf, type StreamEvent } from "../events.ts";
import { listOf } from "../stored/items.ts";
import type { Follower, Following, Snapshot, Streams } from "../streams.ts";
import { MOST_BEHIND_BYTES, type Outlet } from "./outlet.ts";

const EVENT_BYTES = 256;

/** All the sockets that get an event share one copy of it. */
const frames = new WeakMap<StreamEvent, Buffer>();

/** Sends a client a `sync`, then every later event, and a new `sync` whenever events were lost. */
export class Subscription implements Follower {
  readonly #address: Address;
  readonly #outlet: Outlet;
  readonly #following: Following;
  readonly #onFailure: (error: unknown) => void;
  /** The events that came while a snapshot is being read. */
  #held: { events: StreamEvent[]; bytes: number } | undefined;
  #needsSync = false;
  #isStopped = false;
  /** Motia's client drops a frame unless it is later than the last, so those of one millisecond get fractions. */
  #lastStamp = 0;

  constructor(streams: Streams, address: Address, outlet: Outlet, onFailure: (error: unknown) => void) {
    this.#address = address;
    this.#outlet = outlet;
    this.#onFailure = onFailure;
    this.#following = streams.follow(address, this);
  }

  onEvent(event: StreamEvent): void {
    const { item } = this.#address;
    if (item !== undefined && item !== event.item) return;
    if (this.#held) {
      this.#held.events.push(event);
      this.#held.bytes += event.data.length + EVENT_BYTES;
      if (this.#held.bytes > 4 * MOST_BEHIND_BYTES) this.#outlet.cutOff();
    } else this.#send(event);
  }

  onGap(): void {
    this.#needsSync = true;
    if (!this.#held) void this.sync();
  }

  /** Resolves once the `sync` has left. Never rejects. */
  async sync(): Promise<void> {
    this.#needsSync = false;
    const events: StreamEvent[] = [];
    this.#held = { events, bytes: 0 };
    try {
      const snapshot = await this.#following.snapshot();
      this.#held = undefined;
      if (this.#isStopped) return;
      const sent = this.#sendSync(snapshot, events);
      if (this.#needsSync) void this.sync();
      await sent;
    } catch (error) {
      if (!this.#isStopped) this.#onFailure(error);
    }
  }

  stop(): void {
    this.#isStopped = true;
    this.#following.stop();
  }

  #sendSync(snapshot: Snapshot, events: readonly StreamEvent[]): Promise<void> {
    const isExact = "items" in snapshot;
    const data = isExact ? this.#dataOf(snapshot.items, events) : snapshot.data;
    const stamp = Math.max(snapshot.stamp, (events.at(-1)?.stamp ?? 0) + 1);
    const sent = this.#outlet.sendSync(frameOf(this.#address, { type: "sync", data }, this.#stamp(stamp) / 1000));
    for (const event of events) if (!isExact || event.type === "event") this.#send(event);
    return sent;
  }

  #dataOf(items: Map<string, string>, events: readonly StreamEvent[]): string {
    for (const { type, item = "", data } of events) {
      if (type === "delete") items.delete(item);
      else if (type !== "event") items.set(item, data);
    }
    const { item } = this.#address;
    return item === undefined ? listOf(items) : (items.get(item) ?? "null");
  }

  #send(event: StreamEvent): void {
    const stamp = this.#stamp(event.stamp);
    const isUsual = stamp === event.stamp;
    const frame = (isUsual && frames.get(event)) || Buffer.from(frameOf(event, event, stamp / 1000));
    if (isUsual) frames.set(event, frame);
    this.#outlet.send(frame);
  }

  #stamp(least: number): number {
    this.#lastStamp = Math.max(least, this.#lastStamp + 1);
    return this.#lastStamp;
  }
}
