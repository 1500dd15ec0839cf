import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import "@iii-ts/adapter-postgres";
import "@iii-ts/adapter-rabbitmq";
import "@iii-ts/adapter-redis";
import { EngineBuilder, silentLogger } from "@iii-ts/core";
import "@iii-ts/cron-worker";
import { RELAY_INBOX } from "@iii-ts/state-worker";
import { expect, onTestFinished } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { run } from "./in-process.ts";
import { iii, project } from "./project.ts";

export const onFile = (file_path = join(project(), "data")) => ({ name: "file", config: { file_path } });
export const onRedis = ({ url }) => ({ name: "redis", config: { redis_url: url, key_prefix: randomUUID() } });
export const onPostgres = ({ url }) => ({ name: "postgres", config: { postgres_url: url, schema: randomUUID() } });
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

/** Runs the real command, which kills itself with SIGKILL just after its `nth` write to a socket that holds `text`. */
export async function migrateAndDie(from, to, text, nth) {
  const trap = `
    import { Socket } from "node:net";
    const { write } = Socket.prototype;
    let seen = 0;
    Socket.prototype.write = function (data, ...rest) {
      const result = write.call(this, data, ...rest);
      if (String(data).includes(${JSON.stringify(text)}) && ++seen === ${nth}) process.kill(process.pid, "SIGKILL");
      return result;
    };`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(trap)}` };
  const { child, ended } = iii(["migrate", "--from", from.config, "--to", to.config], { env });
  const { stderr } = await ended;
  expect(child.signalCode, stderr).toBe("SIGKILL");
}

/** Leaves a job as a transaction does when its engine dies before the hand-over. */
export async function strandInRelay(selection, job) {
  const state = await (await engineWith({})).openAdapter("state", selection);
  const body = JSON.stringify([{ body: "{}", enqueuedAt: 1, ...job }]);
  await state.transactional.outbox.enqueue([{ to: RELAY_INBOX, id: "parcel", body, enqueuedAt: 1 }]);
  await state.destroy();
}

export const set = (engine, scope, key, value, more = {}) => engine.call("state::set", { scope, key, value, ...more });
export const get = (engine, scope, key) => engine.call("state::get", { scope, key });
export const range = (count) => Array.from({ length: count }, (_, index) => index);
