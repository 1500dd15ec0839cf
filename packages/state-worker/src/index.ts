import { registerWorker } from "@iii-ts/core";
import { stateWorker } from "./worker.ts";

export type { StateWorkerConfig } from "./config.ts";
export { RELAY_INBOX } from "./relay/parcel.ts";
export { stateWorker };

registerWorker(stateWorker);
