import { describeShard, requireShardCount, type ShardPlace, UNSHARDED } from "@iii-ts/core/adapter";
import type Sqlite from "better-sqlite3";
import { refusal } from "./refusals.ts";

// The file of one shard of several has a table that says which it is. An unsharded file has none.

export function shardMarkOf({ index, count }: ShardPlace): string {
  return `CREATE TABLE shard AS SELECT ${index} AS "index", ${count} AS count;`;
}

export const HAS_SHARD_MARK = "SELECT 1 FROM sqlite_schema WHERE name = 'shard'";

export function requireShard(sqlite: Sqlite.Database, wanted: ShardPlace): void {
  const marked = sqlite.prepare(HAS_SHARD_MARK).get() && sqlite.prepare("SELECT * FROM shard").get();
  const stored = (marked as ShardPlace | undefined) ?? UNSHARDED;
  requireShardCount(stored.count, wanted, sqlite.name);
  if (stored.index === wanted.index) return;
  throw refusal(
    `${sqlite.name} holds ${describeShard(stored)}, not ${describeShard(wanted)}. Give each file its old name.`,
  );
}
