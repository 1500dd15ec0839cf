import { EngineError } from "@iii-ts/protocol";
import type { ShardPlace } from "./kinds.ts";

export const UNSHARDED: ShardPlace = { index: 0, count: 1 };

/** As `shard 2 of 4`. */
export function describeShard({ index, count }: ShardPlace): string {
  return `shard ${index + 1} of ${count}`;
}

/** For a `shardable` adapter, at every open. Under another count, scopes would be looked for where they are not. */
export function requireShardCount(stored: number, { count }: ShardPlace, location: string): void {
  if (stored === count) return;
  throw new EngineError(
    "SHARD_COUNT",
    `The state in ${location} is stored with shards: ${stored}, and the config has shards: ${count}. Set shards: ${stored} on iii-state. To change the count, copy the state to a new path, prefix or schema with iii migrate.`,
  );
}
