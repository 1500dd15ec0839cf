import { describeQueueAdapter, describeStateAdapter } from "@iii-ts/adapter-testkit";
import { parseConfig } from "@iii-ts/core/worker";
import { afterAll, beforeAll, describe } from "vitest";
import { hasRedis, startRedis } from "../../../test-support/redis.ts";
import { startCluster } from "../../../test-support/redis-deployments.ts";
import { openRedisQueue, openRedisState, redisConfig } from "./index.ts";

function harness(open, deployment) {
  return {
    open: ({ engine, namespace }) =>
      open(engine, parseConfig(redisConfig, { ...deployment().settings, key_prefix: namespace, lease_ms: 1500 })),
    async disconnect() {
      for (const server of deployment().masters) {
        await server.cli("client", "kill", "type", "normal");
        await server.cli("client", "kill", "type", "pubsub");
      }
    },
  };
}

describe.skipIf(!hasRedis)("one server", () => {
  let redis;
  beforeAll(async () => {
    redis = await startRedis();
  });
  afterAll(() => redis.stop());
  const deployment = () => ({ settings: { url: redis.url }, masters: [redis] });

  describeStateAdapter("redis", harness(openRedisState, deployment));
  describeQueueAdapter("redis", harness(openRedisQueue, deployment));
});

// State is one shard wherever it runs, so cluster.test.ts covers what differs for it.
describe.skipIf(!hasRedis)("a cluster", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster.stop());

  describeQueueAdapter(
    "redis",
    harness(openRedisQueue, () => cluster),
  );
});
