export { type Declaration, declarationsOf, declareRecords, scopeOf } from "./declarations.ts";
export { DurableStore, type DurableStoreOptions } from "./durable-store.ts";
export { type Applied, type Draft, type Mutation, retractRecord } from "./mutation.ts";
export { type KeptStore, STORE_SERVICE } from "./service.ts";
export * from "./streams.ts";
export { changeFields, checkOpValues, updateOps } from "./updates.ts";
