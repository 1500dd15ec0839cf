export { FULL_QUEUE, type QueueCapability, type StateCapability } from "./capabilities.ts";
export { describeQueueAdapter, describeStateAdapter } from "./describe.ts";
export type { Harness, OpenContext, QueueHarness, StateHarness } from "./harness.ts";
export { type Address, startProxy, type TcpProxy } from "./proxy.ts";
