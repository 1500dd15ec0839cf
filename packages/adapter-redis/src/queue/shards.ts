import { type Inbox, inboxKey, type NewJob } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import { anchorShard } from "../anchors.ts";
import type { Operation } from "../batch/operation.ts";
import type { Shard } from "../batch/sender.ts";
import { Senders } from "../batch/senders.ts";
import type { RedisContext } from "../context.ts";
import { ownTag } from "../layout.ts";
import { SCRIPTS } from "../scripts.ts";
import { inboxOfKey } from "./job-codec.ts";
import { Sharing } from "./sharing.ts";

/** Covers an engine that died between making an inbox and noting that in the catalog. */
const LISTING_LIFETIME_MS = 60_000;
const MOST_REMEMBERED_TAGS = 10_000;

interface Listing {
  revision: string;
  staleAt: number;
  inboxes: Inbox[];
}

/**
 * Decides which shard holds an inbox. Either one holds all, or each queue and topic has its own, and a catalog
 * names them: a tag goes in before its first inbox is made, and gets a new revision after each one comes or goes.
 */
export class Shards {
  readonly senders: Senders;
  /** For calls that need no order with the others. Redis works on these while the engine handles the others' replies. */
  readonly sideSenders: Senders;
  readonly #context: RedisContext;
  readonly #onlyTag: string | undefined;
  readonly #sharing: Sharing;
  readonly #cataloguedTags = new Set<string>();
  readonly #listings = new Map<string, Listing>();

  constructor(context: RedisContext, onlyTag: string | undefined) {
    this.#context = context;
    this.#onlyTag = onlyTag;
    const sendersOf = (sender: string): Senders =>
      new Senders(context, (tag) => this.#shardOf(tag, sender), onlyTag !== undefined);
    this.senders = sendersOf(context.name);
    this.sideSenders = sendersOf(`${context.name}:side`);
    this.#sharing = new Sharing(context, this.sideSenders);
  }

  tagOf(to: NewJob["to"]): string {
    return this.#onlyTag ?? ownTag(to);
  }

  /** Calls an operation whose arguments are `inbox` and the given `details`. */
  call<Result>(
    name: string,
    inbox: Inbox,
    details?: object,
    options?: Partial<Operation>,
    senders = this.senders,
  ): Promise<Result> {
    return senders.call(this.tagOf(inbox), { name, arguments: { inbox: inboxKey(inbox), ...details }, ...options });
  }

  /** As `wantsSharing`, for a call that may go through the side senders. */
  raiseFormat(inbox: Inbox): Promise<void> {
    return this.#sharing.allow(this.tagOf(inbox));
  }

  async inboxes(): Promise<Inbox[]> {
    if (this.#onlyTag !== undefined) return this.#inboxesIn(this.#onlyTag);
    const { connection, layout } = this.#context;
    const catalog = await connection.read((client) => client.hgetall(layout.catalog));
    const listings = Object.entries(catalog).map(async ([tag, revision]) => {
      const known = this.#listings.get(tag);
      if (known?.revision === revision && performance.now() < known.staleAt) return known.inboxes;
      const inboxes = await this.#inboxesIn(tag);
      this.#listings.set(tag, { revision, inboxes, staleAt: performance.now() + LISTING_LIFETIME_MS });
      return inboxes;
    });
    return (await Promise.all(listings)).flat();
  }

  async #inboxesIn(tag: string): Promise<Inbox[]> {
    const keys: string[] = [];
    for (let hasMore = 1; hasMore; ) {
      const page = await this.senders.call<[string[], number]>(tag, {
        name: "inboxes",
        arguments: keys.at(-1) ?? false,
      });
      keys.push(...page[0]);
      hasMore = page[1];
    }
    return keys.map(inboxOfKey);
  }

  #shardOf(tag: string, sender: string): Shard {
    const keys = this.#context.layout.batchKeys(tag);
    const shard = { sender, keys, beforeSharing: () => this.#sharing.allow(tag) };
    if (this.#onlyTag !== undefined) return shard;
    return {
      ...shard,
      beforeCreatingInbox: async () => {
        if (this.#cataloguedTags.has(tag)) return;
        await anchorShard(this.#context.connection, keys);
        await this.#revise(tag);
      },
      onInboxesChanged: () =>
        this.#revise(tag).catch(
          logFailure(this.#context.log, "Telling other engines of a changed queue failed", { tag }),
        ),
    };
  }

  async #revise(tag: string): Promise<void> {
    const { connection, layout, name, nextNumber } = this.#context;
    await connection.runPatiently(SCRIPTS.setField, [layout.catalog], ["HSET", tag, name + nextNumber()]);
    if (this.#cataloguedTags.size >= MOST_REMEMBERED_TAGS) this.#cataloguedTags.clear();
    this.#cataloguedTags.add(tag);
  }
}
