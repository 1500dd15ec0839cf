import type { Engine } from "@iii-ts/core";
import { logFailure, repeat } from "@iii-ts/core/worker";
import { type Deployment, deploymentOf } from "@iii-ts/deployment";
import type { StreamShard } from "@iii-ts/store";
import { type Address, groupIdOf } from "../events.ts";
import type { Follower } from "../streams.ts";
import { Feed, type LinkedEvent } from "./feed.ts";
import { readHead } from "./heads.ts";

const REVIEW_MS = 2000;

const channelOf = (address: Address): string => `stream/${groupIdOf(address)}`;

/** A feed for each group that this engine's clients follow. */
export class Feeds {
  readonly #engine: Engine;
  readonly #broadcasts: Deployment["broadcasts"];
  readonly #feeds = new Map<string, { feed: Feed; isShared: boolean }>();
  #stopReviewing: (() => void) | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#broadcasts = deploymentOf(engine).broadcasts;
  }

  add(shard: StreamShard, address: Address, follower: Follower): Feed {
    const channel = channelOf(address);
    const feed = this.#feeds.get(channel)?.feed ?? this.#open(channel, shard, address);
    feed.followers.add(follower);
    return feed;
  }

  remove(address: Address, follower: Follower): void {
    const channel = channelOf(address);
    const { feed, isShared } = this.#feeds.get(channel) ?? {};
    if (!feed?.followers.delete(follower) || feed.followers.size > 0) return;
    this.#feeds.delete(channel);
    feed.release();
    if (isShared) this.#broadcasts.unlisten(channel);
  }

  /** For an event that this engine has committed. */
  publish({ isShared }: StreamShard, event: LinkedEvent): void {
    const channel = channelOf(event);
    this.#feeds.get(channel)?.feed.accept(event);
    if (isShared) this.#broadcasts.post(channel, [JSON.stringify({ ...event, data: undefined }), event.data]);
  }

  suspect(address: Address): void {
    const open = this.#feeds.get(channelOf(address));
    if (open) open.feed.isSuspect = true;
  }

  stop(): void {
    this.#stopReviewing?.();
  }

  #open(channel: string, shard: StreamShard, address: Address): Feed {
    const { isShared } = shard;
    const listening = isShared
      ? this.#broadcasts.listen(channel, ([head = "", data]) => feed.accept({ ...JSON.parse(head), data }))
      : Promise.resolve();
    const feed = new Feed(listening, () => readHead(shard, address));
    this.#feeds.set(channel, { feed, isShared });
    const onFailure = logFailure(
      this.#engine.log,
      "Checking the streams for lost events failed, and will be tried again",
    );
    this.#stopReviewing ??= repeat(REVIEW_MS, () => this.#review(onFailure), onFailure);
    return feed;
  }

  async #review(onFailure: (error: unknown) => void): Promise<void> {
    const due = [...this.#feeds.values()].filter(({ feed, isShared }) => isShared || feed.mayLackEvents);
    await Promise.all(due.map(({ feed }) => feed.review().catch(onFailure)));
  }
}
