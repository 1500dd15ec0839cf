import "@iii-ts/cron-worker";
import { randomUUID } from "node:crypto";
import { registerWorker } from "@iii-ts/sdk";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { engineWith } from "./embedded-engine.ts";
import { startRedis } from "./redis.ts";
import { shorthand } from "./shorthand.ts";

/** Long enough for a heartbeat or two on a loaded machine. */
export const SOON = { timeout: 15_000 };

/** One server for the tests of a suite. Its members are there once they run. */
export function sharedRedis() {
  const shared = {};
  beforeAll(async () => void Object.assign(shared, await startRedis()));
  afterAll(() => shared.stop());
  return shared;
}

/** Selects a new prefix of a private Redis. */
export function redisAdapter(redis, more = {}) {
  return { name: "redis", config: { redis_url: redis.url, key_prefix: `t${randomUUID().slice(0, 8)}`, ...more } };
}

/** An engine in this process with a listener. `worker` connects a client to it. Both end with the test. */
export async function member(state, queue = state, { queue_configs, ...options } = {}) {
  const engine = await engineWith(
    {
      "iii-state": { adapter: state },
      "iii-queue": { adapter: queue, queue_configs },
      "iii-cron": {},
      "iii-worker-manager": { port: 0 },
    },
    options,
  );
  const [url] = engine.addresses;
  const call = (id, payload = {}) => engine.call(id, payload);
  return {
    engine,
    url,
    call,
    engines: async () => (await call("engine::status")).engines,
    overview: () => call("engine::queue::overview"),
    inbox: async (name) => (await call("engine::queue::overview")).inboxes.find((inbox) => inbox.name === name),
    worker(settings = {}) {
      const client = registerWorker(url, { shutdownTimeoutMs: 0, onError() {}, ...settings });
      onTestFinished(() => client.shutdown());
      return shorthand(client);
    },
  };
}
