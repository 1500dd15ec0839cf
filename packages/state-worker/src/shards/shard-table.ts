import { EngineError } from "@iii-ts/core";
import { NameClaims } from "@iii-ts/core/worker";
import { checkScope } from "../scopes.ts";
import type { Shard } from "./shard.ts";
import { shardIndexOf, tagOf } from "./tags.ts";

/** The shards of one entry of the config, in their order. */
export type EntryShards = readonly Shard[];

/** Finds the shard of each scope: first the entry of the config that takes it, then one of that entry's shards. */
export class ShardTable {
  /** The entry that has what belongs to no scope of a user. It is known once all entries have started. */
  keeper: EntryShards | undefined;
  readonly entries: EntryShards[] = [];
  readonly #scopes = new NameClaims<EntryShards>("scopes");

  /** Adds an entry, which fills `shards` as it starts. */
  claim(shards: EntryShards, scopes: readonly string[] | undefined): void {
    this.#scopes.claim(shards, scopes);
    this.entries.push(shards);
  }

  all(): Shard[] {
    return this.entries.flat();
  }

  entryOf(scope: string): EntryShards | undefined {
    return this.#scopes.ownerOf(scope);
  }

  /** The shard of the workers' records that have this tag. */
  keeperOf(tag: string | undefined): Shard | undefined {
    return this.keeper?.[shardIndexOf(tag, this.keeper.length)];
  }

  ownerOf(scope: string): Shard | undefined {
    const shards = this.entryOf(scope);
    return shards?.[shardIndexOf(tagOf(scope), shards.length)];
  }

  /** As `ownerOf`, for a scope that a caller named. */
  forScope(scope: string): Shard {
    checkScope(scope);
    const shard = this.ownerOf(scope);
    if (shard) return shard;
    throw new EngineError(
      "SCOPE_NOT_FOUND",
      `No iii-state entry takes the scope ${JSON.stringify(scope)}. Add it to an entry's "scopes".`,
    );
  }

  /** The shard of a transaction. It goes by the tags, so that scopes which share a shard by chance are refused too. */
  forTransaction([first, ...others]: readonly string[]): Shard {
    if (first === undefined) return (this.keeperOf(undefined) ?? this.all()[0]) as Shard;
    const shard = this.forScope(first);
    for (const other of others) {
      if (this.entryOf(other) !== this.entryOf(first)) {
        throw new EngineError(
          "UNSUPPORTED",
          "A transaction's scopes must all belong to one iii-state entry. Split it, or move the scopes together.",
        );
      }
      if (!shard.isOneOfSeveral || tagOf(other) === tagOf(first)) continue;
      throw new EngineError(
        "CROSS_SHARD",
        `The scopes ${JSON.stringify(first)} and ${JSON.stringify(other)} may be in different shards, so they cannot share a transaction. Put the same tag in braces in both names, as in "{shop-7}:orders" and "{shop-7}:stock", or split the transaction.`,
      );
    }
    return shard;
  }
}
