import { registerWorker } from "@iii-ts/core";
import { stateWorker } from "./worker.ts";

export type { StateWorkerConfig } from "./config.ts";
export { mostDurable, stateHomes } from "./homes.ts";
export { RELAY_INBOX } from "./relay/parcel.ts";
export { RESERVED } from "./scopes.ts";
export { storedRuleKey } from "./stores/stored-rules.ts";
export type { Rule } from "./triggers/rule.ts";
export { TOPIC_PREFIX } from "./triggers/state-trigger.ts";
export { stateWorker };

registerWorker(stateWorker);
