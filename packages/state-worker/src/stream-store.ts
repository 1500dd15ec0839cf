import { EngineError } from "@iii-ts/core";
import { endsWithEngine } from "@iii-ts/core/worker";
import { isStreamScope, STREAM_SCOPES, type StreamShard, type StreamStore } from "@iii-ts/store";
import type { Shard } from "./shards/shard.ts";
import type { ShardTable } from "./shards/shard-table.ts";

function streamShard(shard: Shard): StreamShard {
  const store = shard.transactional("streams");
  const { config, bindings } = shard;
  const { guarantees } = shard.backend.adapter;
  return {
    isShared: guarantees?.shared ?? false,
    endsWithEngine: endsWithEngine(guarantees),
    maxValueBytes: config.max_value_bytes,
    backend: store.backend,
    submit: (mutation) => store.submit(mutation),
    run: (context, mutation) => shard.write(context, (origin) => store.submit({ ...mutation, origin })),
    jobsFor: (key, event, headers) => store.rules.jobsForStream(key, event, headers),
    async hold(trigger, filter, plan) {
      if (!config.triggers_enabled) {
        throw new EngineError("UNSUPPORTED", "The iii-state entry that has the streams has triggers_enabled: false.");
      }
      const isSerial = plan.policy.type === "fifo";
      const rule = { ...filter, inbox: plan.inbox, isSync: false, isSerial, hasVersions: false };
      await bindings.hold(trigger, { ...plan, announce: () => store.announce(rule) });
    },
  };
}

/** The shards, as the stream worker uses them. */
export function streamStore(shards: ShardTable): StreamStore {
  const views = new Map<Shard, StreamShard>();
  return {
    shardOf(scope) {
      const shard = shards.ownerOf(scope);
      if (!shard) {
        throw new EngineError(
          "SCOPE_NOT_FOUND",
          `No iii-state entry takes the streams. Add "${STREAM_SCOPES}" to an entry's "scopes".`,
        );
      }
      if (!views.has(shard)) views.set(shard, streamShard(shard));
      return views.get(shard) as StreamShard;
    },
    async scopes() {
      const lists = shards
        .all()
        .map(async (shard) =>
          (await shard.store.scopes()).filter((scope) => isStreamScope(scope) && shards.ownerOf(scope) === shard),
        );
      return (await Promise.all(lists)).flat();
    },
    release(trigger, end) {
      for (const { bindings } of shards.all()) bindings.release(trigger, end);
    },
  };
}
