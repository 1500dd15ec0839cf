import { registerWorker } from "@iii-ts/core";
import { stateWorker } from "./worker.ts";

export type { StateWorkerConfig } from "./config.ts";
export { stateWorker };

registerWorker(stateWorker);
