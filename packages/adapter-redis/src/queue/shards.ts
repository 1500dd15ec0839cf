import { type Inbox, inboxKey, type NewJob } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import { anchorShard } from "../anchors.ts";
import type { Backend } from "../backend.ts";
import type { Shard } from "../batch/lane.ts";
import { Lanes } from "../batch/lanes.ts";
import type { Operation } from "../batch/operation.ts";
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
  readonly lanes: Lanes;
  /** For calls that need no order with the others. Redis works on these while the engine handles the others' replies. */
  readonly sideLanes: Lanes;
  readonly #backend: Backend;
  readonly #onlyTag: string | undefined;
  readonly #sharing: Sharing;
  readonly #cataloguedTags = new Set<string>();
  readonly #listings = new Map<string, Listing>();

  constructor(backend: Backend, onlyTag: string | undefined) {
    this.#backend = backend;
    this.#onlyTag = onlyTag;
    const lanesOf = (lane: string): Lanes =>
      new Lanes(backend, (tag) => this.#shardOf(tag, lane), onlyTag !== undefined);
    this.lanes = lanesOf(backend.name);
    this.sideLanes = lanesOf(`${backend.name}:side`);
    this.#sharing = new Sharing(backend, this.sideLanes);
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
    lanes = this.lanes,
  ): Promise<Result> {
    return lanes.call(this.tagOf(inbox), { name, arguments: { inbox: inboxKey(inbox), ...details }, ...options });
  }

  async inboxes(): Promise<Inbox[]> {
    if (this.#onlyTag !== undefined) return this.#inboxesIn(this.#onlyTag);
    const { connection, layout } = this.#backend;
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
      const page = await this.lanes.call<[string[], number]>(tag, { name: "inboxes", arguments: keys.at(-1) ?? false });
      keys.push(...page[0]);
      hasMore = page[1];
    }
    return keys.map(inboxOfKey);
  }

  #shardOf(tag: string, lane: string): Shard {
    const keys = this.#backend.layout.batchKeys(tag);
    const shard = { lane, keys, beforeSharing: () => this.#sharing.allow(tag) };
    if (this.#onlyTag !== undefined) return shard;
    return {
      ...shard,
      beforeCreatingInbox: async () => {
        if (this.#cataloguedTags.has(tag)) return;
        await anchorShard(this.#backend.connection, keys);
        await this.#revise(tag);
      },
      onInboxesChanged: () =>
        this.#revise(tag).catch(
          logFailure(this.#backend.log, "Telling other engines of a changed queue failed", { tag }),
        ),
    };
  }

  async #revise(tag: string): Promise<void> {
    const { connection, layout, name, nextNumber } = this.#backend;
    await connection.runPatiently(SCRIPTS.setField, [layout.catalog], ["HSET", tag, name + nextNumber()]);
    if (this.#cataloguedTags.size >= MOST_REMEMBERED_TAGS) this.#cataloguedTags.clear();
    this.#cataloguedTags.add(tag);
  }
}
