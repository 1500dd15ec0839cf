import { type FullQueueAdapter, registerAdapter } from "@iii-ts/core";
import { type Host, openBackend } from "./backend.ts";
import { type RedisConfig, redisConfig } from "./config.ts";
import { QUEUES_TAG } from "./layout.ts";
import { RedisJobStore } from "./queue/job-store.ts";
import { openState } from "./state/redis-state.ts";

export async function openRedisState(host: Host, config: RedisConfig): ReturnType<typeof openState> {
  return openState(await openBackend(host, config, "state"));
}

export async function openRedisQueue(host: Host, config: RedisConfig): Promise<FullQueueAdapter> {
  const backend = await openBackend(host, config, "queue");
  return new RedisJobStore(backend, config.cluster ? undefined : QUEUES_TAG).open();
}

registerAdapter({ kind: "state", name: "redis", schema: redisConfig, lacks: [], create: openRedisState });
registerAdapter({ kind: "queue", name: "redis", schema: redisConfig, lacks: [], create: openRedisQueue });

export { type RedisConfig, redisConfig };
