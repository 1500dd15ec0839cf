import type { Connection } from "./connection/connection.ts";
import { SCRIPTS } from "./scripts.ts";
import { fieldOf, headOf } from "./state/entry-codec.ts";

// While a slot is being moved, a cluster runs a script only on a node that has every key that the script names.
// Redis deletes a key that is empty, so on Cluster each key of a shard holds an anchor, which is never removed.

/** In the state's keys the anchor is a whole entry that never expires, so that engines of any version can read it. */
export const ANCHOR_SCOPE = "__iii__/anchor";

const field = fieldOf({ scope: ANCHOR_SCOPE, key: "anchor" });
const entry = { value: "null", version: "anchor", expiresAt: Date.UTC(9999, 0) };
const EMPTY_FIELD = ["HSETNX", "", ""];

/** In the order of batch/request.lua. */
const ANCHORS = [
  EMPTY_FIELD,
  EMPTY_FIELD,
  EMPTY_FIELD,
  ["ZADD", "0", ""],
  ["HSETNX", field, headOf(entry)],
  ["HSETNX", field, entry.value],
  ["ZADD", "0", field],
  ["ZADD", String(entry.expiresAt), field],
];

/** One key at a time, which works even in a slot that is already moving. */
export async function anchorShard(connection: Connection, keys: readonly string[]): Promise<void> {
  await Promise.all(keys.map((key, at) => connection.runPatiently(SCRIPTS.anchor, [key], ANCHORS[at] as string[])));
}
