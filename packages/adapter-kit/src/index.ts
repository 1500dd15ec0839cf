export type { Broker, BrokerMessage, PulledMessage } from "./broker/broker.ts";
export { deriveQueueAdapter } from "./broker/derive.ts";
export { type BackendWithoutOutbox, withOutbox } from "./outbox/with-outbox.ts";
