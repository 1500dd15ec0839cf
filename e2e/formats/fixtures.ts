import { readFile, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { reservePort } from "../../test-support/ports.ts";
import { hasRabbitMq, startRabbitMq } from "../../test-support/rabbitmq.ts";
import { hasRedis, startRedis } from "../../test-support/redis.ts";

/** Each with whether its servers are installed. */
export const DEPLOYMENTS = {
  file: true,
  redis: hasRedis,
  "redis-cluster": hasRedis,
  rabbitmq: hasRedis && hasRabbitMq,
};

const fileOf = (name) => new URL(`format-1/${name}.json.gz`, import.meta.url);

export const readFixture = async (name) => JSON.parse(gunzipSync(await readFile(fileOf(name))).toString());
export const writeFixture = (name, fixture) => writeFile(fileOf(name), gzipSync(JSON.stringify(fixture), { level: 9 }));

/** One node with every slot, which is enough for the adapter to use its layout for clusters. */
async function startClusterOfOne() {
  const redis = await startRedis({ config: ["cluster-enabled yes", `cluster-port ${await reservePort()}`] });
  await redis.cli("cluster", "addslotsrange", 0, 16_383);
  await redis.cli("config", "set", "cluster-announce-ip", "127.0.0.1");
  while (!(await redis.cli("cluster", "info")).includes("cluster_state:ok")) await sleep(50);
  return redis;
}

/** Starts the empty servers of the deployment with this name, and gives them with its `state` and `queue` adapters. */
export async function startBackends(name) {
  const isCluster = name === "redis-cluster";
  const redis = name === "file" ? undefined : await (isCluster ? startClusterOfOne() : startRedis());
  const rabbitmq = name === "rabbitmq" ? await startRabbitMq() : undefined;
  const state = redis ? { name: "redis", config: { redis_url: redis.url, cluster: isCluster || undefined } } : { name };
  const queue = rabbitmq ? { name, config: { amqp_url: rabbitmq.url } } : state;
  return { redis, rabbitmq, state, queue, stop: () => Promise.all([redis?.stop(), rabbitmq?.stop()]) };
}

export function configOn(state, queue = state, queue_configs = {}) {
  const workers = [
    { name: "iii-state", config: { adapter: state } },
    { name: "iii-queue", config: { adapter: queue, queue_configs } },
    { name: "iii-cron" },
  ];
  return { workers };
}
