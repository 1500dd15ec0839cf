import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { batchProducer, CONCURRENCY, consumer, producer } from "./workload.mjs";

export const QUEUE_OPTIONS = {
  defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  streams: { events: { maxLen: 10 } },
};

const connect = (url, enableAutoPipelining) => new Redis(url, { maxRetriesPerRequest: null, enableAutoPipelining });

export async function sender({ url, pipelinesSender, isBatched }) {
  const queue = new Queue("bench", { ...QUEUE_OPTIONS, connection: connect(url, pipelinesSender) });
  await queue.waitUntilReady();
  return producerOn(queue, isBatched);
}

export function producerOn(queue, isBatched) {
  return isBatched
    ? batchProducer((payloads) => queue.addBulk(payloads.map((data) => ({ name: "handle", data }))))
    : producer((payload) => queue.add("handle", payload));
}

export async function worker({ url, pipelinesWorker }) {
  const { handle, methods } = consumer();
  const options = { connection: connect(url, pipelinesWorker), concurrency: CONCURRENCY };
  await new Worker("bench", async ({ data }) => handle(data), options).waitUntilReady();
  return methods;
}
