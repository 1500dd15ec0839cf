export { type Declaration, declarationsOf, declareRecords, scopeOf, splitTag } from "./declarations.ts";
export { DurableStore, type DurableStoreOptions } from "./durable-store.ts";
export {
  type Applied,
  type AppliedWith,
  type Draft,
  type Mutation,
  type MutationWith,
  retractRecord,
  type Transact,
} from "./mutation.ts";
export { type KeptStore, type RecordPage, STORE_SERVICE, type StoreService } from "./service.ts";
export * from "./streams.ts";
export { changeFields, checkOpValues, updateOps } from "./updates.ts";
