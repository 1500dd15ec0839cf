import { type CallContext, type Engine, EngineError, type JsonObject, type Key } from "@iii-ts/core";
import { encodeHeaders } from "@iii-ts/jobs";
import type { Draft, StoreService } from "@iii-ts/store";
import { commitTransaction } from "./functions/transaction.ts";
import { checkTransaction } from "./functions/transaction-request.ts";
import { TOPIC_PREFIX } from "./rules/rule.ts";
import { checkKey, isVisible } from "./scopes.ts";
import type { Shard } from "./shards/shard.ts";
import type { ShardTable } from "./shards/shard-table.ts";
import { tagOf } from "./shards/tags.ts";

async function mark(shards: ShardTable, key: Key, functionId: string, metadata: JsonObject): Promise<void> {
  checkKey(key.key);
  const store = shards.forScope(key.scope).transactional("waits on state");
  const headers = encodeHeaders({ metadata });
  const apply = (draft: Draft): void => {
    const entry = draft.get(key);
    for (const job of store.rules.jobsFor({ ...key, before: entry, after: entry, isExpiry: false }, headers))
      if ("topic" in job.to && job.to.topic === TOPIC_PREFIX + functionId) draft.enqueue(job);
  };
  if ((await store.submit({ keys: [key], apply })).jobs.length > 0) return;
  throw new EngineError(
    "UNSUPPORTED",
    `The changes in ${JSON.stringify(key.scope)} cannot be followed. Remove triggers_enabled: false from its iii-state.`,
  );
}

export function storeService(engine: Engine, shards: ShardTable): StoreService {
  const isSharded = (): boolean => shards.keeper?.length !== 1;
  return {
    store: (tag) => shards.keeperOf(tag)?.transactional("records"),
    isSharded,
    holds: (scope, tag) =>
      isVisible(scope) && shards.entryOf(scope) === shards.keeper && (!isSharded() || tagOf(scope) === tag),
    mark: (key, functionId, metadata) => mark(shards, key, functionId, metadata),
    prepare(request: unknown, context: CallContext, tag) {
      const checked = checkTransaction(engine, shards, request, context.trace);
      const shard = shards.keeperOf(tag) as Shard;
      return {
        keys: checked.keys,
        commit: (mutation) => commitTransaction(shards, { ...checked, shard }, context, mutation),
      };
    },
  };
}
