import { type FullQueueAdapter, registerAdapter } from "@iii-ts/core";
import type { ShardPlace } from "@iii-ts/core/adapter";
import { type RedisConfig, redisConfig } from "./config.ts";
import { type Host, openContext } from "./context.ts";
import { QUEUES_TAG } from "./layout.ts";
import { RedisJobStore } from "./queue/job-store.ts";
import { openState } from "./state/redis-state.ts";

export async function openRedisState(
  host: Host,
  config: RedisConfig,
  shard?: ShardPlace,
): ReturnType<typeof openState> {
  return openState(await openContext(host, config, "state", shard));
}

export async function openRedisQueue(host: Host, config: RedisConfig): Promise<FullQueueAdapter> {
  const context = await openContext(host, config, "queue");
  return new RedisJobStore(context, config.cluster ? undefined : QUEUES_TAG).open();
}

registerAdapter({
  kind: "state",
  name: "redis",
  schema: redisConfig,
  lacks: [],
  shardable: true,
  create: openRedisState,
});
registerAdapter({ kind: "queue", name: "redis", schema: redisConfig, lacks: [], create: openRedisQueue });

export { type RedisConfig, redisConfig };
