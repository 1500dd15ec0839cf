import { randomUUID } from "node:crypto";
import "@iii-ts/adapter-redis";
import { EngineBuilder } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { CALL_ROUTER } from "@iii-ts/core/worker";
import { registerWorker } from "@iii-ts/sdk";
import { workerManager } from "@iii-ts/worker-manager";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startRedis } from "../../../test-support/redis.ts";
import { Router } from "../src/router.ts";

/** Starts a Redis for the suite. The function returned makes a deployment on it, which ends with the test. */
export function useDeployments() {
  let redis;
  beforeAll(async () => {
    redis = await startRedis();
  });
  afterAll(() => redis.stop());
  return async (count, options = {}) => {
    const config = { redis_url: redis.url, key_prefix: randomUUID() };
    const listed = [];
    for (let made = 0; made < count; made++) listed.push(await startEngine(config, listed, options));
    for (const { router } of listed) router.rosterChanged();
    return Object.assign([...listed], {
      /** Ends an engine's heartbeat. */
      unlist(gone) {
        listed.splice(listed.indexOf(gone), 1);
        for (const { router } of listed) router.rosterChanged();
      },
    });
  };
}

/** `loses` decides which of the engine's outgoing messages are lost, and `sent` has the others. */
async function startEngine(config, listed, { shutdownTimeoutMs = 200 }) {
  const node = { id: randomUUID(), warnings: [], sent: [], loses: () => false };
  const warn = (fields, message) => node.warnings.push({ ...fields, message });
  const routing = {
    name: "routing",
    async create(engine) {
      const adapter = await engine.openAdapter("state", { name: "redis", config });
      async function open(address, listener) {
        const mailbox = await adapter.messages.open(address, listener);
        function send(to, texts) {
          const kept = texts.filter((text) => !node.loses(text));
          node.sent.push(...kept);
          return mailbox.send(to, kept);
        }
        return { ...mailbox, send };
      }
      const roster = { id: node.id, others: () => listed.filter((other) => other !== node) };
      const router = new Router(engine, { maxBytes: 4000, open }, roster);
      node.router = router;
      engine.services.provide(CALL_ROUTER, router);
      return {
        start: () => router.start(),
        drain: () => router.drain(),
        finish: () => router.finish(),
        stop: () => router.stop().then(adapter.destroy),
      };
    },
  };
  node.engine = await new EngineBuilder({ log: { debug: ignore, info: ignore, warn, error: warn }, shutdownTimeoutMs })
    .registerWorker(routing)
    .addWorker("routing")
    .addWorker(workerManager.name, { port: 0 })
    .build();
  onTestFinished(() => node.engine.shutdown());
  node.call = (...args) => node.engine.call(...args);
  return node;
}

/** Resolves once the engine has the worker's functions. */
export async function workerOn({ engine }, handlers = {}) {
  const worker = registerWorker(engine.addresses[0], { shutdownTimeoutMs: 200, onError: ignore });
  onTestFinished(() => worker.shutdown());
  for (const [id, handler] of Object.entries(handlers)) worker.registerFunction(id, handler);
  await worker.trigger({ function_id: "engine::workers::list", payload: {} });
  return worker;
}

export const range = (length) => Array.from({ length }, (_, index) => index);
