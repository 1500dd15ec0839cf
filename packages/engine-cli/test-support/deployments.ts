import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import "@iii-ts/adapter-rabbitmq";
import "@iii-ts/adapter-redis";
import { EngineBuilder, silentLogger } from "@iii-ts/core";
import "@iii-ts/cron-worker";
import { onTestFinished } from "vitest";
import "../../../test-support/embedded-engine.ts";
import { run } from "./in-process.ts";
import { project } from "./project.ts";

export const onFile = (file_path = join(project(), "data")) => ({ name: "file", config: { file_path } });
export const onRedis = ({ url }) => ({ name: "redis", config: { redis_url: url, key_prefix: randomUUID() } });
export const onRabbitMq = ({ url }) => ({ name: "rabbitmq", config: { amqp_url: url, prefix: randomUUID() } });

export const stateOn = (adapter, more = {}) => ({ name: "iii-state", config: { adapter, ...more } });
export const queuesOn = (adapter, more = {}) => ({ name: "iii-queue", config: { adapter, ...more } });

/** A config file with these entries, and a way to run it in this process. */
export function deployment(...workers) {
  const config = join(project(), "config.yaml");
  writeFileSync(config, JSON.stringify({ workers }));
  return {
    config,
    async start() {
      const builder = new EngineBuilder({ log: silentLogger, shutdownTimeoutMs: 200 });
      for (const { name, config } of workers) builder.addWorker(name, config);
      const engine = await builder.build();
      onTestFinished(() => engine.shutdown());
      return engine;
    },
    /** Runs an engine for the length of `work`. */
    async during(work) {
      const engine = await this.start();
      const result = await work(engine);
      await engine.shutdown();
      return result;
    },
  };
}

export function migrate(from, to, ...args) {
  return run(["migrate", "--from", from.config, "--to", to.config, ...args]);
}

export const set = (engine, scope, key, value, more = {}) => engine.call("state::set", { scope, key, value, ...more });
export const get = (engine, scope, key) => engine.call("state::get", { scope, key });
export const range = (count) => Array.from({ length: count }, (_, index) => index);
