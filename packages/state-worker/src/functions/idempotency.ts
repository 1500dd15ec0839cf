import type { JsonText, Key } from "@iii-ts/core";
import { digest } from "@iii-ts/core/worker";
import { RESERVED } from "../scopes.ts";
import type { Shard } from "../shards/shard.ts";
import type { ShardTable } from "../shards/shard-table.ts";
import { tagOf } from "../shards/tags.ts";
import { TransactionalStore } from "../stores/transactional-store.ts";

// An idempotency record commits with its transaction, so it is in that transaction's shard. In a sharded store its key
// includes the tag, so that whether a key counts as used never depends on which tags happen to share a shard.

export interface RecordPlace {
  /** Where the transaction's record goes. */
  own: Key;
  /** Where an earlier one may be. A migration brings records that were made under another count of shards. */
  all: Key[];
  /** Stored in a tagged record, for a migration to find its shard by. */
  scope?: string;
}

/** `scope` is any of the transaction's. One without scopes has keys of its own too. */
export function recordPlaceOf(shard: Shard, idempotencyKey: string, scope: string | undefined): RecordPlace {
  const plain = { scope: RESERVED.idempotency, key: idempotencyKey };
  if (!shard.mayHaveTaggedRecords) return { own: plain, all: [plain] };
  const key = digest(JSON.stringify([scope === undefined ? null : tagOf(scope), idempotencyKey]));
  const tagged = { scope: RESERVED.taggedIdempotency, key };
  const all = [tagged, plain];
  return shard.isOneOfSeveral ? { own: tagged, all, scope } : { own: plain, all };
}

/** For a transaction with no scope, whose record an earlier config may have had another entry keep. */
export async function recordInOtherEntries(
  shards: ShardTable,
  own: Shard,
  idempotencyKey: string,
): Promise<JsonText | undefined> {
  const found = shards.entries.flatMap(([first]) => {
    if (first === own || !(first?.store instanceof TransactionalStore)) return [];
    const { store } = first;
    return recordPlaceOf(first, idempotencyKey, undefined).all.map((key) => store.get(key));
  });
  return (await Promise.all(found)).find(Boolean);
}
