import type { Logger } from "@iii-ts/core";
import { codeOf, ignore, messageOf } from "@iii-ts/core/protocol";
import type { Channel, ChannelModel, ConfirmChannel } from "amqplib";
import pLimit, { type LimitFunction } from "p-limit";
import { Connection, type Endpoint } from "./connection.ts";
import type { ConsumerChannel } from "./consumer-channel.ts";
import { withDeadline } from "./deadline.ts";

/** Half of their channels are for consumers, which take up to two each. The rest are for requests and delays. */
const MOST_CONNECTIONS = 16;
/** The broker makes queues one after another, so more at once would only run into their deadlines. */
const REQUESTS_AT_ONCE = 32;
const SET_UPS_AT_ONCE = 16;

/** A refused connection to a name with several addresses has a code and no message. */
export function reasonOf(error: unknown): string {
  return messageOf(error) || (codeOf(error) ?? "unknown error");
}

export function hasReplyCode(error: unknown, code: number): boolean {
  return (error as { code?: unknown }).code === code;
}

/** The connections to the broker. A connection holds only `channel_max` channels, so further ones open as they fill up. */
export class Link {
  readonly location: string;
  /** The supervised channels that are open on it. */
  readonly channels = new Set<ConsumerChannel>();
  /** Gives consumers their turns to start, so that a thousand of them do not swamp the broker. */
  readonly inTurn: LimitFunction = pLimit(SET_UPS_AT_ONCE);
  /** When a consumer last started, by `performance.now`. */
  lastSetUpAt = -Infinity;
  readonly #first: Connection;
  readonly #connections: Connection[];
  readonly #requests = pLimit(REQUESTS_AT_ONCE);

  constructor(endpoint: Endpoint, role: string, log: Logger) {
    this.location = endpoint.location;
    this.#first = new Connection(endpoint, role, log);
    const others = Array.from({ length: MOST_CONNECTIONS - 1 }, () => new Connection(endpoint, role, log));
    this.#connections = [this.#first, ...others];
  }

  get alarm(): string | undefined {
    return this.#first.alarm;
  }

  connect(): Promise<ChannelModel> {
    return this.#first.connect();
  }

  async mostConsumers(): Promise<number> {
    const { channelMax } = (await this.connect()).connection as unknown as { channelMax: number };
    return (MOST_CONNECTIONS * channelMax) / 4;
  }

  openChannel(): Promise<Channel> {
    return this.#open((model) => model.createChannel());
  }

  openConfirmChannel(): Promise<ConfirmChannel> {
    return this.#open((model) => model.createConfirmChannel());
  }

  /** Runs `work` on a channel of its own, because a refused request closes the channel that carried it. */
  request<T>(awaited: string, work: (channel: Channel) => Promise<T>): Promise<T> {
    return this.#requests(async () => {
      const channel = await this.openChannel();
      try {
        return await withDeadline(work(channel), awaited);
      } finally {
        channel.close().catch(ignore);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#connections.map((connection) => connection.close()));
  }

  async #open<Opened extends Channel>(create: (model: ChannelModel) => Promise<Opened>): Promise<Opened> {
    for (const connection of this.#connections) {
      try {
        const channel = await withDeadline(create(await connection.connect()), "opening a channel");
        return channel.on("error", ignore);
      } catch (error) {
        if (messageOf(error) !== "No channels left to allocate") throw error;
      }
    }
    throw new Error("every channel is in use; raise the broker's channel_max");
  }
}
