import { openRedisQueue, openRedisState, redisConfig } from "@iii-ts/adapter-redis";
import { silentLogger, systemClock } from "@iii-ts/core";
import { newJobId, parseConfig } from "@iii-ts/core/worker";
import { onTestFinished } from "vitest";
import { startRedis } from "./redis.ts";
import { startProxy } from "./tcp-proxy.ts";

// Everything here ends with the test that made it.

export const QUEUE = { queue: "work" };
export const DONE = { type: "done" };

function opener(open) {
  return async (settings, host = {}) => {
    const defaults = { baseDir: process.cwd(), clock: systemClock, log: silentLogger };
    const adapter = await open({ ...defaults, ...host }, parseConfig(redisConfig, settings));
    onTestFinished(() => adapter.destroy());
    return adapter;
  };
}

export const openState = opener(openRedisState);
export const openQueue = opener(openRedisQueue);

export async function ownRedis(...config) {
  const redis = await startRedis({ config: typeof config[0] === "function" ? config[0] : config });
  onTestFinished(() => redis.stop());
  return redis;
}

export async function proxyTo({ port }) {
  const proxy = await startProxy(port);
  onTestFinished(() => proxy.close());
  return { ...proxy, url: `redis://127.0.0.1:${proxy.port}` };
}

export function job(id = newJobId(), details = {}) {
  return { to: QUEUE, id, body: "{}", enqueuedAt: Date.now(), functionId: "run", ...details };
}

export function increment(state, key = "count") {
  const ops = [{ type: "increment", path: "n", by: 1 }];
  return state.update("scope", key, ops, { skipFailed: false, maxValueBytes: 1000 });
}

/** Consumes an inbox. Without `outcome`, each delivery stays open until the test calls its `answer`. */
export async function consume(adapter, { inbox = QUEUE, outcome = undefined, jobs = 100 } = {}) {
  const deliveries = [];
  const consumer = await adapter.subscribe(
    inbox,
    (delivered, lease) =>
      new Promise((answer) => {
        const delivery = { ...delivered, answer, isLost: false };
        lease.onLost(() => Object.assign(delivery, { isLost: true }));
        deliveries.push(delivery);
        if (outcome) answer(outcome);
      }),
  );
  consumer.want({ jobs, bytes: 2 ** 24 });
  return { consumer, deliveries, ids: () => deliveries.map(({ id }) => id) };
}
