import { registerWorker } from "@iii-ts/core";
import { queueWorker } from "@iii-ts/queue-worker";

// The standard queue worker, under a name of our own.
registerWorker({ ...queueWorker, name: "my::CustomQueueModule" });
