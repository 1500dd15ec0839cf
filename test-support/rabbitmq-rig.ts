import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import "../packages/adapter-rabbitmq/src/index.ts";
import { EngineBuilder, silentLogger } from "../packages/core/src/index.ts";

export const QUEUE = { queue: "orders" };
export const DONE = { type: "done" };
export const ERROR = '{"code":"BOOM","message":"It broke."}';

export function job(id, fields = {}) {
  const { to = QUEUE } = fields;
  return { to, id, body: "{}", enqueuedAt: Date.now(), functionId: "queue" in to ? "work" : undefined, ...fields };
}

export function newPrefix() {
  return `t-${randomUUID().slice(0, 8)}`;
}

/** Opens the adapter as one more engine would, until the test ends. */
export async function openRabbitMq(config, engineOptions = {}) {
  const engine = await new EngineBuilder({ log: silentLogger, ...engineOptions }).build();
  onTestFinished(() => engine.shutdown());
  const adapter = await engine.openAdapter("queue", { name: "rabbitmq", config });
  onTestFinished(() => adapter.destroy());
  return adapter;
}

/** Records deliveries. One for which `answer` gives nothing is held until its `resolve` is called. */
export async function receive(adapter, { inbox = QUEUE, answer = () => DONE, demand = {}, serial } = {}) {
  const jobs = [];
  const deliver = (delivered) =>
    new Promise((resolve) => {
      jobs.push({ ...delivered, resolve });
      const outcome = answer(delivered);
      if (outcome) resolve(outcome);
    });
  const consumer = await adapter.subscribe(inbox, deliver, { serial });
  const want = (changes) => consumer.want({ jobs: 10, bytes: 2 ** 25, ...changes });
  want(demand);
  return { jobs, ids: () => jobs.map(({ id }) => id), want, close: () => consumer.close() };
}
