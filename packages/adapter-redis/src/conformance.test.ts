import { describeQueueAdapter, describeStateAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import { parseConfig } from "@iii-ts/core/worker";
import { afterAll, beforeAll, describe } from "vitest";
import { hasRedis, startRedis } from "../../../test-support/redis.ts";
import { startCluster } from "../../../test-support/redis-deployments.ts";
import { openRedisQueue, openRedisState, redisConfig } from "./index.ts";

const QUEUE = [...FULL_QUEUE, "records", "resumption", "transfer", "dump", "durable", "shared"] as const;

const configFor = (settings, namespace) =>
  parseConfig(redisConfig, { ...settings, key_prefix: namespace, lease_ms: 2000 });

describe.skipIf(!hasRedis)("one server", () => {
  let redis;
  beforeAll(async () => {
    redis = await startRedis();
  });
  afterAll(() => redis.stop());
  const harness = (open) => ({
    address: () => ({ host: "127.0.0.1", port: redis.port }),
    open: ({ engine, namespace, address: { host, port } }) =>
      open(engine, configFor({ url: `redis://${host}:${port}` }, namespace)),
  });

  describeStateAdapter("redis", {
    ...harness(openRedisState),
    capabilities: ["transactional", "durable", "shared", "messages"],
    outbox: QUEUE,
  });
  describeQueueAdapter("redis", { ...harness(openRedisQueue), capabilities: QUEUE });
});

// State is one shard wherever it runs, so cluster.test.ts covers what differs for it.
describe.skipIf(!hasRedis)("a cluster", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster.stop());

  describeQueueAdapter("redis", {
    capabilities: QUEUE,
    open: ({ engine, namespace }) => openRedisQueue(engine, configFor(cluster.settings, namespace)),
    async disconnect() {
      for (const server of cluster.masters) {
        await server.cli("client", "kill", "type", "normal");
        await server.cli("client", "kill", "type", "pubsub");
      }
    },
  });
});
