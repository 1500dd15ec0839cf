import { createPostgresBackend, Queue, Worker } from "bullmq";
import { producerOn, QUEUE_OPTIONS } from "./bullmq.mjs";
import { CONCURRENCY, consumer } from "./workload.mjs";

const connectionOf = ({ url, pool }) => ({ connectionString: url, max: pool, migrate: true });

export async function sender(options) {
  const queue = new Queue("bench", { ...QUEUE_OPTIONS, connection: connectionOf(options) }, createPostgresBackend);
  await queue.waitUntilReady();
  return producerOn(queue, options.isBatched);
}

export async function worker(options) {
  const { handle, methods } = consumer();
  const settings = { connection: connectionOf(options), concurrency: CONCURRENCY };
  await new Worker("bench", async ({ data }) => handle(data), settings, createPostgresBackend).waitUntilReady();
  return methods;
}
