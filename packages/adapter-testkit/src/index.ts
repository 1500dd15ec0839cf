export { describeQueueAdapter, describeStateAdapter } from "./describe.ts";
export type { Harness } from "./harness.ts";
