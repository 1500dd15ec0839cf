import "@iii-ts/adapter-file";
import "@iii-ts/adapter-rabbitmq";
import "@iii-ts/adapter-redis";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { registerWorker } from "@iii-ts/sdk";
import { afterAll, beforeAll } from "vitest";
import { buildEngine } from "../../test-support/embedded-engine.ts";
import "../../test-support/limited-adapters.ts";
import { shorthand } from "../../test-support/shorthand.ts";
import { startBackends } from "../formats/fixtures.ts";

const IN_PROCESS = ["memory", "limited"];

/** Two engines on the servers of a deployment, or one on a backend that cannot be shared. Gives their addresses. */
export function enginesForSuite(name) {
  const urls = [];
  const cleanups = [];
  beforeAll(async () => {
    const baseDir = mkdtempSync(join(tmpdir(), "iii-e2e-"));
    cleanups.push(() => rmSync(baseDir, { recursive: true, force: true }));
    const { state, queue, redis, stop } = IN_PROCESS.includes(name)
      ? { state: name, queue: name }
      : await startBackends(name);
    cleanups.push(() => stop?.());
    const workers = {
      "iii-worker-manager": { port: 0 },
      "iii-state": { adapter: state },
      "iii-queue": { adapter: queue },
    };
    while (urls.length < (redis ? 2 : 1)) {
      const engine = await buildEngine(workers, { baseDir });
      cleanups.push(() => engine.shutdown());
      urls.push(engine.addresses[0]);
    }
  });
  afterAll(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  });
  return urls;
}

/**
 * The workers of one function, with a scope and a topic of its own. Each worker connects to the next engine.
 * `runs` has what they all ran, as `key=value` for a change, and each worker has its own share in `runs` too.
 */
export function fleet(urls, onTestFinished) {
  const name = `n${randomUUID().slice(0, 8)}`;
  const runs = [];
  let started = 0;
  const connect = (url) => {
    const client = shorthand(registerWorker(url));
    onTestFinished(() => client.iii.shutdown());
    return client;
  };
  const writer = connect(urls[0]);

  const start = async (type, configs, handler) => {
    const worker = connect(urls[started++ % urls.length]);
    const own = [];
    worker.record(name, async (payload, metadata) => {
      await handler?.(payload, metadata);
      for (const list of [runs, own]) list.push(type === "state" ? `${payload.key}=${payload.new_value}` : payload);
    });
    for (const { when, ...config } of configs) {
      const condition_function_id = when && `${name}::${when.name}`;
      if (when) worker.record(condition_function_id, (payload) => when(type === "state" ? payload.new_value : payload));
      const source = type === "state" ? { scope: name } : { topic: name };
      worker.bind(type, name, { ...source, condition_function_id, ...config });
    }
    // Each of these waits for the triggers before it.
    await (type === "state" ? worker.call("state::delete", { scope: name, key: "none" }) : worker.publish("none", 0));
    return { runs: own, stop: () => worker.iii.shutdown() };
  };

  return {
    name,
    runs,
    call: writer.call,
    watch: (configs, handler) => start("state", [configs].flat(), handler),
    subscribe: (configs, handler) => start("durable:subscriber", [configs].flat(), handler),
    /** Takes changes in the form of `runs`, where the value `null` deletes. */
    async write(...changes) {
      for (const [key, text] of changes.map((change) => change.split("="))) {
        const value = JSON.parse(text);
        await (value === null ? writer.call("state::delete", { scope: name, key }) : writer.set(name, key, value));
      }
    },
    async publish(...messages) {
      for (const message of messages) await writer.publish(name, message);
    },
    /** The function's bindings. */
    async bindings() {
      const { inboxes } = await writer.call("engine::queue::overview", {});
      return inboxes.filter(({ function_id }) => function_id === name);
    },
  };
}

/** Keeps the order within each key, and sorts the keys. */
export function byKey(changes) {
  return changes.toSorted((a, b) => a.split("=")[0].localeCompare(b.split("=")[0]));
}
