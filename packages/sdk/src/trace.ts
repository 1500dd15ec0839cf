import { AsyncLocalStorage } from "node:async_hooks";
import type { TraceContext } from "@iii-ts/protocol";

const storage = new AsyncLocalStorage<TraceContext | undefined>();

export function currentTrace(): TraceContext | undefined {
  return storage.getStore();
}

/** The storage slows every promise in the process from its first use, so untraced programs never enter it. */
export function withTrace<T>(trace: TraceContext | undefined, work: () => T): T {
  return trace === storage.getStore() ? work() : storage.run(trace, work);
}
