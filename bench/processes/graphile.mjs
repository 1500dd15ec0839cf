import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { batchProducer, CONCURRENCY, consumer, producer } from "./workload.mjs";

const logger = new Logger(() => (level, message) => level === "error" && console.error(message));

export async function sender({ url, pool, isBatched }) {
  const utils = await makeWorkerUtils({ connectionString: url, maxPoolSize: pool, logger });
  return isBatched
    ? batchProducer((payloads) => utils.addJobs(payloads.map((payload) => ({ identifier: "handle", payload }))))
    : producer((payload) => utils.addJob("handle", payload));
}

export async function worker({ url, pool }) {
  const { handle, methods } = consumer();
  // It fetches jobs and stores their outcomes in batches, which it does not by default.
  const batching = { localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };
  await run({
    logger,
    taskList: { handle },
    // One connection only listens.
    preset: { worker: { connectionString: url, maxPoolSize: pool + 1, concurrentJobs: CONCURRENCY, ...batching } },
  });
  return methods;
}
