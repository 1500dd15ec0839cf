import { registerWorker } from "@iii-ts/core";
import { queueWorker } from "./worker.ts";

export type { QueueSettings, QueueWorkerConfig } from "./config.ts";
export { queueWorker };

registerWorker(queueWorker);
