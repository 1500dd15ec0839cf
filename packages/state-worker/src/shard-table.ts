import { EngineError } from "@iii-ts/core";
import { NameClaims } from "@iii-ts/core/worker";
import { checkScope } from "./scopes.ts";
import type { Shard } from "./shard.ts";

/** Finds the shard of each scope: first the entry of the config that takes it, then one of that entry's shards. */
export class ShardTable {
  /** The shard that has what belongs to no scope of a user. It is known once all entries have started. */
  keeper: Shard | undefined;
  readonly #entries: (readonly Shard[])[] = [];
  readonly #scopes = new NameClaims<readonly Shard[]>("scopes");

  /** Adds an entry, which fills `shards` as it starts. Gives the test of whether a scope is the entry's. */
  claim(shards: readonly Shard[], scopes: readonly string[] | undefined): (scope: string) => boolean {
    this.#scopes.claim(shards, scopes);
    this.#entries.push(shards);
    return (scope) => this.#scopes.ownerOf(scope) === shards;
  }

  all(): Shard[] {
    return this.#entries.flat();
  }

  /** An entry opens one shard. With more, this is the one place that would choose among them. */
  ownerOf(scope: string): Shard | undefined {
    return this.#scopes.ownerOf(scope)?.[0];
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
}
