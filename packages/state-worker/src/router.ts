import { EngineError } from "@iii-ts/core";
import { NameClaims } from "@iii-ts/core/worker";
import type { Partition } from "./partition.ts";
import { checkScope } from "./scopes.ts";

/** An entry of the worker. Its partition exists from the engine's start. */
export interface Entry {
  partition?: Partition;
}

/** Gives each scope to one of the engine's state workers. */
export class Router {
  /** The entry that keeps what belongs to no scope. It is known once all entries have started. */
  keeper: Partition | undefined;
  readonly #entries: Entry[] = [];
  readonly #scopes = new NameClaims<Entry>("scopes");

  /** Gives the test of whether a scope is the entry's. */
  claim(entry: Entry, scopes: readonly string[] | undefined): (scope: string) => boolean {
    this.#scopes.claim(entry, scopes);
    this.#entries.push(entry);
    return (scope) => this.#scopes.ownerOf(scope) === entry;
  }

  all(): Partition[] {
    return this.#entries.flatMap(({ partition }) => partition ?? []);
  }

  owns(partition: Partition, scope: string): boolean {
    return this.#scopes.ownerOf(scope)?.partition === partition;
  }

  forScope(scope: string): Partition {
    checkScope(scope);
    const partition = this.#scopes.ownerOf(scope)?.partition;
    if (partition) return partition;
    throw new EngineError(
      "SCOPE_NOT_FOUND",
      `No iii-state entry takes the scope ${JSON.stringify(scope)}. Add it to an entry's "scopes".`,
    );
  }
}
